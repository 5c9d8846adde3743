"""Operations on Arrow columns of strings, none of which makes pyarrow import pandas."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fastsum.kernels import arrays
from fastsum.kernels.arrays import Bools, Bytes, bitmap, is_true, is_valid, to_arrow

TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view())
_CACHE_BYTES = 1 << 20  # a pass over bytes goes in such steps, which keeps its mask in the processor's cache
_GLANCE_BYTES = 4096


def cut_up(data: Any, edges: NDArray[Any], valid: Bools | None = None) -> pa.Array:
    """The bytes between each edge and the next, as a binary column, without a copy."""
    buffers = [None if valid is None else bitmap(valid), pa.py_buffer(edges.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(edges) - 1, buffers)


def from_bytes(values: Sequence[Any]) -> pa.Array:
    return cut_up(b"".join(values), np.cumsum([0, *map(len, values)]))


def from_texts(texts: Sequence[str]) -> pa.Array:
    return arrays.strings(texts).cast(pa.string())


def bytes_of(column: pa.Array) -> tuple[Bytes, NDArray[Any]]:
    """The bytes of a column that is not of views, and the edges of its rows in them."""
    edges = arrays.offsets_of(column)
    data = np.frombuffer(column.buffers()[2] or b"", np.uint8)[edges[0] : edges[-1]]
    return data, edges - edges[0] if edges[0] else edges


def byte_lengths(column: pa.Array) -> NDArray[Any]:
    """Zero for a null."""
    is_views = pa.types.is_string_view(column.type)
    lengths = arrays.views_of(column)[:, 0] if is_views else np.diff(arrays.offsets_of(column))
    return lengths * is_valid(column) if column.null_count else lengths


def count(data: Any, byte: str) -> int:
    """In numpy, unlike the searches of `kernels.searching`, since it runs before numba has loaded."""
    data, step = np.frombuffer(data, np.uint8), _CACHE_BYTES
    return sum(int(np.count_nonzero(data[at : at + step] == ord(byte))) for at in range(0, len(data), step))


def heads(column: pa.Array) -> NDArray[np.uint32]:
    """The first four bytes of each row, padded with zeros, as a number."""
    if pa.types.is_string_view(column.type):
        return arrays.views_of(column)[:, 1]
    from fastsum.kernels.searching import first_bytes

    return first_bytes(column)


def starts_with(heads: NDArray[np.uint32], prefix: str) -> Bools:
    return heads & (256 ** len(prefix) - 1) == int.from_bytes(prefix.encode(), "little")


def select(column: pa.Array, keep: Bools) -> pa.Array:
    return column if keep.all() else arrays.take_rows(column, np.flatnonzero(keep))


def only_where(column: pa.Array, keep: Bools) -> pa.Array:
    """The column with nulls in the other rows."""
    if keep.all():
        return column
    if column.offset or pa.types.is_null(column.type):
        return pc.if_else(to_arrow(keep), column, pa.nulls(len(column), column.type))
    return pa.Array.from_buffers(column.type, len(column), [bitmap(keep & is_valid(column)), *column.buffers()[1:]])


def without_empty(column: pa.Array) -> pa.Array:
    column = as_string(column)
    return only_where(column, byte_lengths(column) > 0)


def matches(column: pa.Array, pattern: str, among: Bools | None = None) -> Bools:
    """A pattern costs about 100 ns a row, so `among` narrows the rows down by a cheaper test."""
    if among is None:
        return is_true(pc.match_substring_regex(column, pattern=pattern))
    found = among.copy()
    if among.any():
        chosen = select(column, among)
        found[among] = matches(as_string(chosen) if pa.types.is_string_view(column.type) else chosen, pattern)
    return found


def is_one_of(column: pa.Array, choices: Iterable[str]) -> Bools:
    return is_true(pc.is_in(as_string(column), value_set=from_texts(list(choices))))


def rewrite(column: pa.Array, rows: Bools, change: Callable[[str], str]) -> pa.Array:
    """Apply a Python function to the distinct strings in some rows."""
    if not (rows := rows & is_valid(column)).any():
        return column
    distinct = select(column := as_string(column), rows).dictionary_encode()
    changed = from_texts([change(text) for text in distinct.dictionary.to_pylist()])
    return pc.replace_with_mask(column, to_arrow(rows), changed.take(distinct.indices))


def _is_ascii(data: Bytes) -> bool:
    """Which takes a fraction of the time that checking UTF-8 does."""
    return all(part.max(initial=0) < 0x80 for part in (data[:_GLANCE_BYTES], data))


def as_string(column: pa.Array) -> pa.Array:
    """Any column as the type `string`, with null for a value that is not valid UTF-8."""
    if column.type == pa.binary() and _is_ascii(bytes_of(column)[0]):
        return column.view(pa.string())
    try:
        return column.cast(pa.string())
    except pa.ArrowInvalid:
        # Arrow matches binary data byte by byte, so this is the grammar of RFC 3629.
        tail = r"[\x80-\xbf]"
        three = rf"(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef]{tail}|\xed[\x80-\x9f]){tail}"
        four = rf"(?:\xf0[\x90-\xbf]|[\xf1-\xf3]{tail}|\xf4[\x80-\x8f]){tail}{tail}"
        valid = matches(column.cast(pa.binary()), rf"^(?:[\x00-\x7f]|[\xc2-\xdf]{tail}|{three}|{four})*$")
        return only_where(column, valid).cast(pa.string())


def in_one_piece(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else pa.concat_arrays(column.chunks or [pa.nulls(0, column.type)])
