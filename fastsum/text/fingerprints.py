"""Hashes of whole strings: the same on every machine, for ordering, sampling and comparing posts."""

import numpy as np
import pyarrow as pa

from fastsum.arrays import Ints, string_buffers, to_numpy
from fastsum.jit import kernel, wide
from fastsum.text.vector import WIDTH, copy_bytes, key_at, scramble


@kernel
def _hash_strings(data: Ints, offsets: Ints, tail: Ints, hashes: Ints) -> None:
    for row in range(len(hashes)):
        position, end = offsets[row], offsets[row + 1]
        digest = wide(end - position)
        while position < end:
            length = min(WIDTH, end - position)
            if position + WIDTH <= len(data):
                low, high = key_at(data, position, length)
            else:  # a vector load would pass the end of the buffer
                copy_bytes(tail, 0, data, position, length)
                low, high = key_at(tail, 0, length)
            digest = scramble(low ^ digest, high)
            position += WIDTH
        hashes[row] = digest


def fingerprints(values: pa.Array) -> Ints:
    """A 64-bit hash of each value's text; 0 for an empty or missing one."""
    hashes = np.empty(len(values), np.int64)
    _hash_strings(*string_buffers(values), np.zeros(WIDTH, np.uint8), hashes)
    if values.null_count:  # there may be bytes under a null
        hashes[to_numpy(values.is_null().cast(pa.uint8()), np.bool_)] = 0
    return hashes
