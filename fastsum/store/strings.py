"""Copies rows of string columns. Arrow's `take` and `filter` would do, at four times the cost."""

import numpy as np
import pyarrow as pa

from fastsum.arrays import Ints, string_buffers, take_rows
from fastsum.jit import kernel, unsigned
from fastsum.text.vector import copy_bytes

BLANK = -1


@kernel
def _measure(offsets: Ints, rows: Ints, edges: Ints) -> None:
    for place, row in enumerate(rows):
        edges[place + 1] = edges[place] + (offsets[unsigned(row + 1)] - offsets[abs(row)]) * (row != BLANK)


@kernel
def _copy_rows(data: Ints, offsets: Ints, rows: Ints, edges: Ints, target: Ints) -> None:
    for place, row in enumerate(rows):
        copy_bytes(target, edges[place], data, offsets[abs(row)], edges[place + 1] - edges[place])


def gather(parts: list[tuple[pa.Array, Ints]]) -> pa.Array:
    """These rows of these columns, as one large_string column. The row BLANK is an empty string."""
    edges = np.zeros(sum(len(rows) for _, rows in parts) + 1, np.int64)
    sources, done = [], 0
    for values, rows in parts:
        if len(values) > (1 if pa.types.is_string_view(values.type) else 8) * len(rows):  # too costly to cast whole
            values, rows = take_rows(values, rows), np.arange(len(rows))
        data, offsets = string_buffers(values)
        _measure(offsets, rows, edges[done:])
        sources.append((data, offsets, rows, edges[done:]))
        done += len(rows)
    target = pa.allocate_buffer(edges[-1])
    for source in sources:
        _copy_rows(*source, np.frombuffer(target, np.uint8))
    return pa.Array.from_buffers(pa.large_string(), done, [None, pa.py_buffer(edges), target])
