"""Hashes of whole strings: the same on every machine, for ordering, sampling and comparing posts."""

import numpy as np
import pyarrow as pa

from fastsum.arrays import Bools, Ints, is_valid, string_buffers
from fastsum.jit import kernel, step, wide
from fastsum.text.vector import WIDTH, copy_bytes, has_scheme, key_at, scramble


@step
def _mix(data: Ints, position: int, left: int, digest: int) -> tuple[int, bool]:
    low, high = key_at(data, position, min(WIDTH, left))
    return scramble(low ^ digest, high), has_scheme(data, position, min(WIDTH, left - 2))


@kernel
def _skim(data: Ints, offsets: Ints, tail: Ints, hashes: Ints, linked: Bools) -> None:
    for row in range(len(hashes)):
        position, end = offsets[row], offsets[row + 1]
        digest, link = wide(end - position), False
        while position < end:
            if position + len(tail) <= len(data):
                digest, found = _mix(data, position, end - position, digest)
            else:  # a vector load would pass the end of the buffer
                copy_bytes(tail, 0, data, position, min(len(tail), end - position))
                digest, found = _mix(tail, wide(0), end - position, digest)
            link |= found
            position += WIDTH
        hashes[row], linked[row] = digest, link


def skim(values: pa.Array) -> tuple[Ints, Bools]:
    """In one pass: each value's fingerprint, and whether it holds "://"."""
    hashes, linked = np.empty(len(values), np.int64), np.empty(len(values), bool)
    tail = np.zeros(WIDTH + 2, np.uint8)
    _skim(*string_buffers(values), tail, hashes, linked)
    return hashes, linked


def fingerprints(values: pa.Array) -> Ints:
    """A 64-bit hash of each value's text; 0 for an empty or missing one."""
    hashes = skim(values)[0]
    if values.null_count:  # there may be bytes under a null
        hashes[~is_valid(values)] = 0
    return hashes
