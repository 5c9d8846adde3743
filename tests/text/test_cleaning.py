import pytest

from fastsum.text.cleaning import readable


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("fish &amp; chips", "fish & chips"),
        ("JosÃ© donâ€™t", "José don't"),
        ("goal ðŸ˜\xad", "goal 😭"),
        ("**Quillo** is *out*, see [this](https://example.com) ![gif](giphy|x)", "Quillo is out, see this"),
        ("2 * 3 > 5, São Paulo,\n@fan__one__", "2 * 3 > 5, São Paulo, @fan__one__"),
        ("Quillo 75* and Okrelle 12*, 2^10 runs ^(maybe)", "Quillo 75* and Okrelle 12*, 2^10 runs (maybe)"),
        ("a ~~red~~ yellow card, f*** it", "a ~~red~~ yellow card, f*** it"),
        ("&gt; Quillo is out\n\nNo, he is not", "“Quillo is out” No, he is not"),
        (">90% of the ball", ">90% of the ball"),
    ],
)
def test_readable(stored, shown):
    assert readable(stored).replace("’", "'") == shown
