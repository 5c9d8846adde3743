import pyarrow as pa
import pytest

from fastsum.read.strings import heads, starts_with


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view()])
@pytest.mark.parametrize("rows", [1, 2, 200])
def test_starts_with_agrees_with_python(random, kind, rows):
    texts = ["".join(random.choice(["RT", " ", "@"], random.integers(5))) for _ in range(rows + 1)]
    for prefix in ("@", "@ ", "RT @"):
        found = starts_with(heads(pa.array(texts, kind)[1:]), prefix)
        assert found.tolist() == [text.startswith(prefix) for text in texts[1:]]
