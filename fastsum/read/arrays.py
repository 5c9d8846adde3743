"""The readers' operations on string columns, none of which makes pyarrow import pandas."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fastsum.kernels.arrays import bitmap, is_true, is_valid, offsets_of, take_rows, to_arrow, views_of
from fastsum.kernels.arrays import strings as large_strings

Mask = NDArray[np.bool_]
Integers = NDArray[np.int64]
TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view())


def cut_up(data: Any, edges: NDArray[Any], valid: Mask | None = None) -> pa.Array:
    """The bytes between each edge and the next, as a binary array, without a copy."""
    buffers = [None if valid is None else bitmap(valid), pa.py_buffer(edges.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(edges) - 1, buffers)


def strings(texts: Sequence[str]) -> pa.Array:
    return large_strings(texts).cast(pa.string())


def string_bytes(array: pa.Array) -> tuple[NDArray[np.uint8], NDArray[Any]]:
    """The bytes of a string or large_string array, and the edges of its rows in them."""
    edges = offsets_of(array)
    return np.frombuffer(array.buffers()[2] or b"", np.uint8)[edges[0] : edges[-1]], edges - edges[0]


def byte_lengths(array: pa.Array) -> NDArray[Any]:
    """Zero for a null."""
    lengths = views_of(array)[:, 0] if pa.types.is_string_view(array.type) else np.diff(string_bytes(array)[1])
    return lengths * is_valid(array) if array.null_count else lengths


def heads(array: pa.Array) -> NDArray[np.uint32]:
    """The first four bytes of each row, zero-padded, as a number."""
    if pa.types.is_string_view(array.type):
        return views_of(array)[:, 1]
    data, edges = string_bytes(array)
    data = data if len(data) >= 4 else np.append(data, np.zeros(4, np.uint8))
    fours = np.ndarray(len(data) - 3, "<u4", data, strides=1)
    starts = edges[:-1]
    found = fours[np.minimum(starts, len(fours) - 1)]  # `take` would first copy all of `fours`
    short = np.flatnonzero((lengths := np.diff(edges)) < 4)
    overhang = np.maximum(starts[short] - (len(fours) - 1), 0)
    found[short] = found[short] >> 8 * overhang & (1 << 8 * lengths[short]) - 1
    return found


def starts_with(heads: NDArray[np.uint32], prefix: str) -> Mask:
    return heads & (256 ** len(prefix) - 1) == int.from_bytes(prefix.encode(), "little")


def select(array: pa.Array, keep: Mask) -> pa.Array:
    if keep.all():
        return array
    if not pa.types.is_string_view(array.type):
        return array.filter(to_arrow(keep))
    return take_rows(array, np.flatnonzero(keep))


def only_where(array: pa.Array, keep: Mask) -> pa.Array:
    """The array with nulls in the other rows."""
    if keep.all():
        return array
    if array.offset or pa.types.is_null(array.type):
        return pc.if_else(to_arrow(keep), array, pa.nulls(len(array), array.type))
    return pa.Array.from_buffers(array.type, len(array), [bitmap(keep & is_valid(array)), *array.buffers()[1:]])


def matches(array: pa.Array, pattern: str) -> Mask:
    return is_true(pc.match_substring_regex(array, pattern=pattern))


def is_one_of(array: pa.Array, choices: Sequence[str]) -> Mask:
    return is_true(pc.is_in(as_string(array), value_set=strings(choices)))


def rewrite(array: pa.Array, pattern: str, change: Callable[[str], str]) -> pa.Array:
    """Apply a Python function to only the distinct strings that match a pattern."""
    affected = matches(array, pattern)
    if not affected.any():
        return array
    distinct = select(array, affected).dictionary_encode()
    changed = strings([change(text) for text in distinct.dictionary.to_pylist()])
    return pc.replace_with_mask(array, to_arrow(affected), changed.take(distinct.indices))


def as_string(array: pa.Array) -> pa.Array:
    """Any column as the type `string`, with null for a value that is not valid UTF-8."""
    try:
        return array.cast(pa.string())
    except pa.ArrowInvalid:
        return only_where(array, _is_utf8(array.cast(pa.binary()))).cast(pa.string())


def _is_utf8(array: pa.Array) -> Mask:
    # Arrow matches binary data byte by byte, so this is the grammar of RFC 3629.
    tail = r"[\x80-\xbf]"
    return matches(
        array,
        rf"^(?:[\x00-\x7f]|[\xc2-\xdf]{tail}|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef]{tail}|\xed[\x80-\x9f]){tail}"
        rf"|(?:\xf0[\x90-\xbf]|[\xf1-\xf3]{tail}|\xf4[\x80-\x8f]){tail}{tail})*$",
    )


def in_one_piece(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else pa.concat_arrays(column.chunks or [pa.nulls(0, column.type)])


def positions(data: NDArray[np.uint8], compare: np.ufunc, byte: int) -> Integers:
    """Where a comparison holds. Going in steps keeps the mask in the processor's cache."""
    step = 1 << 21
    found = [np.flatnonzero(compare(data[start : start + step], byte)) + start for start in range(0, len(data), step)]
    return np.concatenate(found or [np.zeros(0, np.int64)])
