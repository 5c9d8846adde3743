"""Names for numpy arrays, and moves between numpy and Arrow that do not make pyarrow import pandas."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def to_arrow(values: NDArray[Any]) -> pa.Array:
    if values.dtype == bool:
        return pa.Array.from_buffers(pa.bool_(), len(values), [None, pa.py_buffer(np.packbits(values, None, "little"))])
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def to_numpy(values: pa.Array, dtype: Any) -> NDArray[Any]:
    """A view of a column of numbers, whatever lies under its nulls included."""
    if not len(values):
        return np.empty(0, dtype)
    return np.frombuffer(values.buffers()[1], dtype, len(values), values.offset * np.dtype(dtype).itemsize)


def strings(texts: list[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def string_buffers(texts: pa.Array) -> tuple[Ints, Ints]:
    """A column's UTF-8 bytes and the offsets into them, always of one numba type so that kernels compile once."""
    _, offsets, data = (texts := texts.cast(pa.large_string())).buffers()
    views = (
        np.frombuffer(data or b"", np.uint8),
        np.frombuffer(offsets, np.int64, len(texts) + 1, texts.offset * 8) if len(texts) else np.zeros(1, np.int64),
    )
    for view in views:
        view.flags.writeable = False
    return views


def ranges(starts: Ints, ends: Ints) -> Ints:
    """The integers of several ranges, joined."""
    lengths = ends - starts
    return np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
