"""A quick test that a block's quotes pair up, 64 bytes at a time. The only part of `read` to need numba."""

import numpy as np

from fastsum.kernels.arrays import Ints, view_of
from fastsum.kernels.jit import kernel, step, wide
from fastsum.kernels.vector import BLOCK, copy_bytes, mask_of

QUOTE, CARRIAGE_RETURN, LINE_FEED = b'"\r\n'


@step
def _masks(data: Ints, position: int, separator: int) -> tuple[int, int]:
    """A bit for each quote, and for each byte that may follow a closing one."""
    quotes = mask_of(data, position, QUOTE)
    line_ends = mask_of(data, position, CARRIAGE_RETURN) | mask_of(data, position, LINE_FEED)
    return quotes, quotes | line_ends | mask_of(data, position, separator)


@kernel
def _pair_up(data: Ints, separator: int, tail: Ints) -> bool:
    whole = len(data) // BLOCK * BLOCK
    copy_bytes(tail, 0, data, whole, len(data) - whole)
    inside = closed = faults = 0  # the first two carry the last byte's state into the next turn
    for position in range(0, whole + 1, BLOCK):
        quotes, edges = _masks(data, position, separator) if position < whole else _masks(tail, wide(0), separator)
        odd = quotes
        for shift in (1, 2, 4, 8, 16, 32):
            odd ^= odd << shift
        odd ^= inside
        closing = quotes & ~odd
        faults |= (closing << 1 | closed) & ~edges
        inside, closed = odd >> BLOCK - 1, closing >> BLOCK - 1 & 1
    return faults == 0 and inside == 0


def quotes_pair_up(block: memoryview, separator: str) -> bool:
    """True if every second quote is followed by a quote, a separator or a line end."""
    return _pair_up(view_of(block, np.uint8, 0, len(block)), ord(separator), np.full(BLOCK, LINE_FEED, np.uint8))
