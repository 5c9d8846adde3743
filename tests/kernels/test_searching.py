import re

import numpy as np
import pyarrow as pa
import pytest

from fastsum.kernels.searching import count_keys, counts_of, positions


def some_text(random, longest):
    return "".join(random.choice(list('ab9 0\n<":\\é'), random.integers(longest)))


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view(), pa.binary()])
def test_counts_agree_with_python(random, kind):
    texts = [some_text(random, 200) if random.random() < 0.9 else None for _ in range(300)]
    column, among = pa.array(texts, kind)[3:], random.random(297) < 0.5
    for characters in ("\n", "0123456789"):
        expected = np.array([sum(map((text or "").count, characters)) for text in texts[3:]])
        assert counts_of(column, characters).tolist() == expected.tolist()
        assert counts_of(column, characters, among).tolist() == (expected * among).tolist()


def test_searches_see_only_their_own_bytes_wherever_these_begin(random):
    whole = memoryview((some_text(random, 2000) + 'a":\n' * 100).encode())
    for _ in range(500):
        part = whole[slice(*sorted(random.integers(len(whole), size=2)))]
        assert positions(part, "\n").tolist() == [found.start() for found in re.finditer(b"\n", part)]
        assert count_keys(part) == len(re.findall(rb'[]-\xff]":', part))
