"""Copies rows of string columns. Arrow's `take` and `filter` would do, at four times the cost."""

import numpy as np
import pyarrow as pa

from fastsum.arrays import Bools, Ints, string_buffers, to_arrow
from fastsum.jit import kernel
from fastsum.text.vector import copy_bytes


@kernel
def _copy_rows(data: Ints, offsets: Ints, rows: Ints, target: Ints, edges: Ints) -> None:
    for place in range(len(rows)):
        copy_bytes(target, edges[place], data, offsets[rows[place]], edges[place + 1] - edges[place])


def gather(parts: list[tuple[pa.Array, Ints]], blank: Bools | None = None) -> pa.Array:
    """These rows of these columns, as one large_string column. Nulls, and the rows to `blank`, are empty."""
    sources = []
    for values, rows in parts:
        if pa.types.is_string_view(values.type) or len(values) > 8 * len(rows):  # widening it all would cost more
            values, rows = take_rows(values, rows), np.arange(len(rows))
        sources.append((*string_buffers(values), rows.astype(np.int64, copy=False)))
    edges = np.concatenate([[0], *(offsets[rows + 1] - offsets[rows] for _, offsets, rows in sources)])
    if blank is not None:
        edges[1:] *= ~blank
    np.cumsum(edges, out=edges)
    target, done = pa.allocate_buffer(edges[-1]), 0
    for data, offsets, rows in sources:
        _copy_rows(data, offsets, rows, np.frombuffer(target, np.uint8), edges[done:])
        done += len(rows)
    return pa.Array.from_buffers(pa.large_string(), done, [None, pa.py_buffer(edges), target])


def take_rows(values: pa.Array, rows: Ints) -> pa.Array:
    if len(rows) and (np.diff(rows) == 1).all():
        return values.slice(rows[0], len(rows))
    if pa.types.is_string_view(values.type):  # Arrow has no `take` for these, but the views are 16 plain bytes each
        views = np.frombuffer(values.buffers()[1], "V16")[rows + values.offset]
        buffers = [None, pa.py_buffer(views), *values.buffers()[2:]]
        return pa.Array.from_buffers(values.type, len(rows), buffers)
    return values.take(to_arrow(rows))
