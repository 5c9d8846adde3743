import ctypes
import mmap
import sys

import numpy as np
import pyarrow as pa
import pytest

from fastsum.kernels.fingerprints import skim
from fastsum.kernels.strings import locate
from fastsum.text.lexicon import shared_lexicon
from tests.making import located

KINDS = [pa.string(), pa.large_string(), pa.string_view()]


def test_rows_of_sliced_columns_of_any_kind_are_found(random):
    texts = ["é" * random.integers(20) + str(number) * (number % 3) for number in range(90)]
    columns = [pa.concat_arrays([pa.array(texts[:40], kind), pa.array(texts[40:], kind)])[7:] for kind in KINDS]
    rows = [random.integers(83, size=size) for size in (30, 0, 50)]
    found, expected = locate(columns, rows), [texts[7 + row] for some in rows for row in some]
    assert [found.encoded(row).decode() for row in range(80)] == found.copied().to_pylist() == expected


@pytest.mark.parametrize("kind", KINDS)
def test_the_text_is_not_copied(kind):
    column = pa.array(["long enough to lie in a buffer"], kind)
    assert locate([column]).addresses.tolist() == [column.buffers()[2].address]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs mprotect")
def test_nothing_past_the_end_of_a_text_is_needed():
    pages = mmap.mmap(-1, 2 * mmap.PAGESIZE)
    buffer = pa.py_buffer(pages)
    assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(buffer.address + mmap.PAGESIZE), mmap.PAGESIZE, 0) == 0
    for length in range(1, 70):
        text = ("some words at https://a.example/" * 3)[-length:]
        pages[mmap.PAGESIZE - length : mmap.PAGESIZE] = text.encode()
        edges = pa.py_buffer(np.array([mmap.PAGESIZE - length, mmap.PAGESIZE], np.int32))
        at_the_edge, ordinary = locate([pa.Array.from_buffers(pa.string(), 1, [None, edges, buffer])]), located([text])
        assert np.array_equal(skim(at_the_edge), skim(ordinary))
        assert np.array_equal(*(shared_lexicon("en").tokenize(texts)[0].ids for texts in (at_the_edge, ordinary)))
