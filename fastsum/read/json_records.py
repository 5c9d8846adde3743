"""Cutting JSON text into records without parsing it, so that a damaged record costs only itself."""

import re

import numpy as np
import pyarrow as pa

from fastsum.read import arrays
from fastsum.read.arrays import Integers
from fastsum.read.blocks import after_last


class Lines:
    """One record on each line. Blank lines are null."""

    unit = "line"

    def __init__(self, head: bytes) -> None:
        self._line_end = b"\r" if b"\r" in head.rstrip() and b"\n" not in head else b"\n"

    def whole_records(self, data: memoryview) -> int:
        return after_last(self._line_end, data)

    def split(self, block: memoryview) -> pa.Array:
        ends = arrays.positions(np.frombuffer(block, np.uint8), np.equal, ord(self._line_end)) + 1
        unfinished = [len(block)] if block and block[-1:] != self._line_end else []
        edges = np.concatenate([[0], ends, np.array(unfinished, np.int64)])
        return arrays.cut_up(block, edges, np.diff(edges) > 2)


class Objects:
    """The outermost objects, however they are laid out: in an array, indented, or after a JavaScript assignment."""

    unit = "record"

    def whole_records(self, data: memoryview) -> int:
        return int(_outermost(data)[1].max(initial=0))

    def split(self, block: memoryview) -> pa.Array:
        starts, ends = _outermost(block)
        ends = np.append(ends, len(block))[: len(starts)]  # the last may be cut off
        with_gaps = arrays.cut_up(block, np.append(0, np.column_stack([starts, ends])))
        return with_gaps.take(arrays.to_arrow(np.arange(1, len(with_gaps), 2)))


def _outermost(block: memoryview) -> tuple[Integers, Integers]:
    data = np.frombuffer(block, np.uint8)
    quotes, backslashes = (arrays.positions(data, np.equal, ord(byte)) for byte in '"\\')
    # In a run of backslashes, the first, third and so on escape the byte after them.
    run_starts = np.maximum.accumulate(np.where(np.diff(backslashes, prepend=-2) > 1, backslashes, 0))
    escaped = np.zeros(len(data) + 1, np.bool_)
    escaped[backslashes[(backslashes - run_starts) % 2 == 0] + 1] = True
    quotes = quotes[~escaped[quotes]]
    braces = np.flatnonzero((data == ord("{")) | (data == ord("}")))
    braces = braces[np.searchsorted(quotes, braces) % 2 == 0]
    opens = data[braces] == ord("{")
    depth = np.cumsum(np.where(opens, np.int32(1), np.int32(-1)), dtype=np.int32)
    floor = np.minimum.accumulate(np.minimum(depth, 0))  # a stray closing brace must not hide what follows
    closes = ~opens & (depth == floor) & (np.diff(floor, prepend=0) == 0)
    return braces[opens & (depth == floor + 1)], braces[closes] + 1


def find_records(head: bytes) -> Lines | Objects | None:
    """How the records of this text are laid out, or None if it is not JSON."""
    if re.match(
        rb'\s*(?:(?:var |const )?[\w.]+ *= *)?\[\s*[{\]]|\s*\{[ \t]*[\r\n]\s*"|\s*\{[^\n]*?\}\{"', head[:100_000]
    ):
        return Objects()
    if re.match(rb'\s*\{\s*["}\']', head) or (
        re.search(rb'[\r\n][ \t]*\{ ?"[^"\r\n]+" ?:', head[:100_000]) and _mostly_objects(head)
    ):
        return Lines(head)
    return None


def _mostly_objects(head: bytes) -> bool:
    """A stream may open with a collector's messages; a table may hold a post that quotes some JSON."""
    lines = [line.strip() for line in head.splitlines()[:200] if line.strip()]
    objects = [line.startswith(b"{") for line in lines]
    return True in objects and 2 * sum(objects) > len(objects) - objects.index(True)
