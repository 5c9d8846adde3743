"""Whether every quoted cell in a block is closed where a cell ends.

Arrow's parser does not ask: after a quote that is never closed, it takes the following rows as part of that text.
"""

import sys

import numpy as np

from fastsum.read import arrays

_SAMPLE_BYTES = 1 << 19


def quotes_are_sound(block: memoryview, separator: str, backslash: bool) -> bool:
    if not backslash and "fastsum.kernels.vector" in sys.modules:  # reading does not wait for numba
        from fastsum.read.csv_pairs import quotes_pair_up

        if quotes_pair_up(block, separator):
            return True
    # The full grammar also allows a quote within an unquoted cell, and takes twenty times as long.
    edge = rf"\x{ord(separator):02x}\r\n"
    quoted = r'"(?:[^"\\]|""|\\(?s:.))*"' if backslash else r'"(?:[^"]|"")*"'
    cell = rf'(?:{quoted}|[^"{edge}][^{edge}]*)?'
    return bool(arrays.matches(arrays.cut_up(block, np.array([0, len(block)])), rf"^{cell}(?:[{edge}]{cell})*$")[0])


def quotes_nothing(block: memoryview, separator: str) -> bool:
    """Whether quotes are just part of the text, as many writers of tab-separated files leave them."""
    data = np.frombuffer(block, np.uint8)
    quotes = arrays.positions(data[1:_SAMPLE_BYTES], np.equal, ord('"')) + 1
    neighbours = data.take([quotes - 1, quotes + 1], mode="clip")
    bare = ~np.isin(neighbours, list(f'"\\\r\n{separator}'.encode())).any(axis=0)
    return bool(bare.sum() > (neighbours[1] == ord('"')).sum())
