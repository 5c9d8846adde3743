"""Where strings lie in memory, so that kernels read any rows of any Arrow columns without a copy."""

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from fastsum.kernels.arrays import Bytes, Int32s, Int64s, UInt32s, offsets_of, views_of
from fastsum.kernels.jit import kernel, unsigned
from fastsum.kernels.vector import copy_bytes

INLINE_BYTES = 12  # a string view holds so short a string itself


class Strings(NamedTuple):
    addresses: Int64s
    lengths: Int64s
    owners: Sequence[pa.Array]  # the addresses are good while these live

    def take(self, rows: Int64s) -> "Strings":
        return Strings(self.addresses[rows], self.lengths[rows], self.owners)

    def encoded(self, row: int) -> bytes:
        return ctypes.string_at(self.addresses.item(row), self.lengths.item(row))

    def copied(self) -> pa.Array:
        """As a column. Arrow's `take` and `filter` would do, at four times the cost."""
        edges, data = np.empty(len(self.lengths) + 1, np.int64), pa.allocate_buffer(self.lengths.sum())
        _join(self.addresses, self.lengths, edges, np.frombuffer(data, np.uint8))
        return pa.Array.from_buffers(pa.large_string(), len(self.lengths), [None, pa.py_buffer(edges), data])


@kernel
def _join(addresses: Int64s, lengths: Int64s, edges: Int64s, data: Bytes) -> None:
    edges[0] = 0
    for row, length in enumerate(lengths):
        if length:
            copy_bytes(data, edges[row], addresses[row], 0, length)
        edges[row + 1] = edges[row] + length


@kernel
def _follow_offsets(offsets: Int32s | Int64s, data: int, rows: Int64s, addresses: Int64s, lengths: Int64s) -> None:
    for place, row in enumerate(rows):
        start = offsets[unsigned(row)]
        addresses[place], lengths[place] = data + start, offsets[unsigned(row + 1)] - start


@kernel
def _follow_views(views: UInt32s, buffers: Int64s, rows: Int64s, addresses: Int64s, lengths: Int64s) -> None:
    """`buffers` are the addresses of the views, and then of the data."""
    for place, row in enumerate(rows):
        lengths[place] = views[row, 0]
        inline = lengths[place] <= INLINE_BYTES
        addresses[place] = buffers[0] + 16 * row + 4 if inline else buffers[views[row, 2] + 1] + views[row, 3]


def locate(columns: Sequence[pa.Array], rows: Sequence[Int64s] | None = None) -> Strings:
    """Some rows of each string column, or all, one column after another. Views must have no nulls."""
    rows = [np.arange(len(column)) for column in columns] if rows is None else rows
    addresses, lengths = np.empty((2, sum(map(len, rows))), np.int64)
    done = 0
    for column, wanted in zip(columns, rows, strict=True):
        if not len(wanted):
            continue
        _, index, *data = column.buffers()
        starts = [buffer.address if buffer else 0 for buffer in data]
        if pa.types.is_string_view(column.type):
            buffers = np.array([index.address + 16 * column.offset, *starts])
            _follow_views(views_of(column), buffers, wanted, addresses[done:], lengths[done:])
        else:
            _follow_offsets(offsets_of(column), starts[0], wanted, addresses[done:], lengths[done:])
        done += len(wanted)
    return Strings(addresses, lengths, columns)
