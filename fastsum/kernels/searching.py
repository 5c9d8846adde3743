"""Looks for single bytes in text, BLOCK at a time. Blocks are aligned, so none reaches into another page of memory."""

from typing import Any

import numpy as np
import pyarrow as pa

from fastsum.kernels.arrays import Bools, Bytes, Int32s, Int64s, UInt32s, is_valid, offsets_of, view_of
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.kernels.strings import Strings, locate
from fastsum.kernels.vector import BLOCK, count_bits, eight_bytes, lowest_bit, mask_of

QUOTE, COLON, AFTER_BACKSLASH = b'":]'


@step
def _matching(block: int, start: int, end: int, lowest: int, kinds: int) -> int:
    """A bit for each byte of the block that lies from `start` to `end`, and is one of the `kinds` from `lowest` on."""
    inside = -1 << max(start - block, 0) & ~(-2 << min(end - block, BLOCK) - 1)
    return mask_of(block, 0, lowest, kinds) & inside


@kernel
def _count(addresses: Int64s, lengths: Int64s, lowest: int, kinds: int, counts: Int64s) -> None:
    for row, start in enumerate(addresses):
        end, count = start + lengths[row], wide(0)
        for block in range(start & -BLOCK, end if end > start else 0, BLOCK):
            count += count_bits(_matching(block, start, end, lowest, kinds))
        counts[row] = count


def _counts(texts: Strings, characters: str) -> Int64s:
    counts = np.empty(len(texts.lengths), np.int64)
    _count(texts.addresses, texts.lengths, ord(characters[0]), len(characters), counts)
    return counts


def counts_of(column: pa.Array, characters: str, among: Bools | None = None) -> Int64s:
    """How many of each row's bytes are these characters, whose codes follow each other; 0 if it is not `among` them."""
    if among is None and not column.null_count:
        return _counts(locate([column]), characters)
    counts, rows = np.zeros(len(column), np.int64), np.flatnonzero(is_valid(column) & (among is None or among))
    counts[rows] = _counts(locate([column], [rows]), characters)
    return counts


@kernel
def _first_bytes(data: Bytes, edges: Int32s | Int64s, heads: UInt32s) -> None:
    for row in range(len(heads)):
        start, length = wide(edges[row]), min(edges[row + 1] - edges[row], 4)
        if start + 8 <= len(data):
            heads[row] = eight_bytes(data, start) & (1 << 8 * length) - 1
        else:
            for place in range(length):
                heads[row] |= wide(data[start + place]) << 8 * place


def first_bytes(column: pa.Array) -> UInt32s:
    """Of each row of a column that is not of views: up to four, as a number."""
    heads, edges = np.zeros(len(column), np.uint32), offsets_of(column)
    _first_bytes(view_of(column.buffers()[2], np.uint8, 0, edges[-1]), edges, heads)
    return heads


def _span_of(data: Any) -> tuple[int, int]:
    buffer = pa.py_buffer(data)
    return buffer.address, buffer.address + buffer.size


@kernel
def _find(start: int, end: int, byte: int, found: Int64s) -> None:
    written = 0
    for block in range(start & -BLOCK, end, BLOCK):
        bits = _matching(block, start, end, byte, wide(1))
        # The first is written whether there is one or not, since a branch here cannot be predicted.
        found[unsigned(written)] = block - start + lowest_bit(bits | -1 << BLOCK - 1)
        written += bits != 0
        while bits := bits & bits - 1:
            found[unsigned(written)] = block - start + lowest_bit(bits)
            written += 1


def positions(data: Any, character: str) -> Int64s:
    start, end = _span_of(data)
    found = np.empty(_counts(Strings(np.array([start]), np.array([end - start]), ()), character).item() + 1, np.int64)
    if len(found) > 1:
        _find(start, end, ord(character), found)
    return found[:-1]


@kernel
def _count_keys(start: int, end: int) -> int:
    count = letters = quotes = wide(0)
    for block in range(start & -BLOCK, end, BLOCK):
        letter_before, quote_before = letters < 0, quotes < 0  # in the last byte of the previous block
        letters = _matching(block, start, end, wide(AFTER_BACKSLASH), wide(0x100 - AFTER_BACKSLASH))
        quotes = mask_of(block, 0, QUOTE, 1) & (letters << 1 | letter_before)
        count += count_bits(_matching(block, start, end, wide(COLON), wide(1)) & (quotes << 1 | quote_before))
    return count


def count_keys(json: Any) -> int:
    """Of the keys that end in a small letter. Counting their ends is far cheaper than listing them."""
    return _count_keys(*_span_of(json)) if len(json) else 0
