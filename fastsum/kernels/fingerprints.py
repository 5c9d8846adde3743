"""Hashes of whole strings: the same on every machine, for ordering, sampling and comparing posts."""

import numpy as np
import pyarrow as pa

from fastsum.kernels.arrays import Bools, Bytes, Int64s, is_valid
from fastsum.kernels.jit import kernel, step, wide
from fastsum.kernels.strings import Strings, locate
from fastsum.kernels.vector import WIDTH, copy_bytes, has_scheme, key_at, scramble

PAGE = 4096  # no system protects memory in smaller units
OVERREACH = WIDTH + 2  # bytes that `_mix` reads


@step
def _mix(data: Bytes | int, left: int, digest: int) -> tuple[int, bool]:
    low, high = key_at(data, 0, min(WIDTH, left))
    return scramble(low ^ digest, high), has_scheme(data, 0, min(WIDTH, left - 2))


@kernel
def _skim(addresses: Int64s, lengths: Int64s, tail: Bytes, hashes: Int64s, linked: Bools) -> None:
    for row in range(len(hashes)):
        position, end = addresses[row], addresses[row] + lengths[row]
        readable = (end + PAGE - 1) & -PAGE
        digest, link = wide(end - position), False
        while position < end:
            if position + OVERREACH <= readable:
                digest, found = _mix(position, end - position, digest)
            else:
                copy_bytes(tail, 0, position, 0, min(OVERREACH, end - position))
                digest, found = _mix(tail, end - position, digest)
            link |= found
            position += WIDTH
        hashes[row], linked[row] = digest, link


def skim(texts: Strings) -> tuple[Int64s, Bools]:
    """In one pass: each text's fingerprint, and whether it holds "://"."""
    hashes, linked = np.empty(len(texts.lengths), np.int64), np.empty(len(texts.lengths), bool)
    _skim(texts.addresses, texts.lengths, np.zeros(OVERREACH, np.uint8), hashes, linked)
    return hashes, linked


def fingerprints(values: pa.Array) -> Int64s:
    """A 64-bit hash of each value's text; 0 for an empty or missing one."""
    hashes = skim(locate([values]))[0]
    if values.null_count:  # there may be bytes under a null
        hashes[~is_valid(values)] = 0
    return hashes
