"""Names for numpy arrays, and moves between numpy and Arrow that do not make pyarrow import pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Int32s = NDArray[np.int32]
UInt32s = NDArray[np.uint32]
Int64s = NDArray[np.int64]
Float32s = NDArray[np.float32]
Float64s = NDArray[np.float64]


def bitmap(mask: Bools) -> pa.Buffer:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))


def to_arrow(values: NDArray[Any]) -> pa.Array:
    if values.dtype == bool:
        return pa.Array.from_buffers(pa.bool_(), len(values), [None, bitmap(values)])
    buffer = pa.py_buffer(np.ascontiguousarray(values).view(np.uint8))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def view_of(buffer: pa.Buffer | memoryview | None, dtype: Any, start: int, count: int) -> NDArray[Any]:
    """Always read-only, since numba would compile for each kind."""
    return np.frombuffer(memoryview(buffer or b"").toreadonly(), dtype, start + count)[start:]


def to_numpy(values: pa.Array, dtype: Any) -> NDArray[Any]:
    """A view of a column of fixed width, whatever lies under its nulls included."""
    return view_of(values.buffers()[1], dtype, values.offset, len(values))


def offsets_of(texts: pa.Array) -> Int32s | Int64s:
    """Where each row of a string or binary column begins in its bytes, and where the last ends."""
    width = np.int64 if pa.types.is_large_string(texts.type) else np.int32
    return view_of(texts.buffers()[1], width, texts.offset, len(texts) + 1)


def views_of(texts: pa.Array) -> UInt32s:
    """For each row of a string_view column: its length, its first four bytes, and two words that locate the rest."""
    return to_numpy(texts, "V16").view(np.uint32).reshape(-1, 4)


def is_true(flags: pa.Array) -> Bools:
    bits = np.unpackbits(np.frombuffer(flags.buffers()[1] or b"", np.uint8), bitorder="little")
    mask = bits[flags.offset : flags.offset + len(flags)].view(np.bool_)
    return mask & is_valid(flags) if flags.null_count else mask


def is_valid(values: pa.Array) -> Bools:
    return is_true(values.is_valid()) if values.null_count else np.ones(len(values), np.bool_)


def adjoin(rows: Int64s) -> bool:
    return bool(len(rows) and rows[-1] - rows[0] == len(rows) - 1 and (np.diff(rows) == 1).all())


def take_rows(values: pa.Array, rows: Int64s) -> pa.Array:
    if adjoin(rows):
        return values.slice(rows[0], len(rows))
    if pa.types.is_string_view(values.type):  # Arrow has no `take` for these, but the views are 16 plain bytes each
        valid = bitmap(is_valid(values)[rows]) if values.null_count else None
        buffers = [valid, pa.py_buffer(to_numpy(values, "V16")[rows]), *values.buffers()[2:]]
        return pa.Array.from_buffers(values.type, len(rows), buffers)
    return values.take(to_arrow(rows))


def strings(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def ranges(starts: Int64s, ends: Int64s) -> Int64s:
    """The integers of several ranges, joined."""
    if len(starts) == 1:
        return np.arange(starts[0], ends[0])
    lengths = ends - starts
    return np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
