"""Whether every quoted cell in a block is closed where a cell ends.

Arrow's parser does not ask: after a quote that is never closed, it takes the following rows as part of that text.
"""

import numpy as np
from numpy.typing import NDArray

from fastsum.read import arrays

_STEP = 1 << 19  # fits in the processor's cache


def quotes_are_sound(block: memoryview, separator: str, backslash: bool) -> bool:
    if not backslash and _quotes_pair_up(np.frombuffer(block, np.uint8), ord(separator)):
        return True
    # The full grammar also allows a quote within an unquoted cell, and takes eight times as long.
    edge = rf"\x{ord(separator):02x}\r\n"
    quoted = r'"(?:[^"\\]|""|\\(?s:.))*"' if backslash else r'"(?:[^"]|"")*"'
    cell = rf'(?:{quoted}|[^"{edge}][^{edge}]*)?'
    return bool(arrays.matches(arrays.cut_up(block, np.array([0, len(block)])), rf"^{cell}(?:[{edge}]{cell})*$")[0])


def quotes_nothing(block: memoryview, separator: str) -> bool:
    """Whether quotes are just part of the text, as many writers of tab-separated files leave them."""
    data = np.frombuffer(block, np.uint8)
    quotes = arrays.positions(data[1 : _STEP - 1], np.equal, ord('"')) + 1
    neighbours = data.take([quotes - 1, quotes + 1], mode="clip")
    bare = ~np.isin(neighbours, list(f'"\\\r\n{separator}'.encode())).any(axis=0)
    return bool(bare.sum() > (neighbours[1] == ord('"')).sum())


def _quotes_pair_up(data: NDArray[np.uint8], separator: int) -> bool:
    """True if every second quote is followed by a quote, a separator or a line end. One bit stands for each byte."""
    quotes, closers = np.zeros((2, len(data) // 64 * 8 + 8), np.uint8)
    for start in range(0, len(data), _STEP):
        step, following = data[start : start + _STEP], data[start + 1 : start + _STEP + 1]
        ends_cell = (following == separator) | (following <= ord("\r"))
        for bits, mask in ((quotes, step == ord('"')), (closers, ends_cell)):
            bits[start // 8 : (start + len(mask) + 7) // 8] = np.packbits(mask, bitorder="little")
    quote, may_close = quotes.view("<u8"), closers.view("<u8")
    may_close |= quote >> 1
    may_close[:-1] |= quote[1:] << 63
    inside = quote.copy()
    for shift in (1, 2, 4, 8, 16, 32):
        inside ^= inside << shift
    open_after_word = np.bitwise_xor.accumulate(inside >> 63)
    inside[1:] ^= -open_after_word[:-1]
    return not open_after_word[-1] and not (quote & ~inside & ~may_close).any()
