import pytest

from fastsum.text.cleaning import readable
from tests.making import window_of


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("fish &amp; chips", "fish & chips"),
        ("JosÃ© donâ€™t", "José don't"),
        ("&gt; **Quillo** is *out*, see [this](https://example.com) ![gif](giphy|x)", "Quillo is out, see this"),
        ("2 * 3 > 5, São Paulo,\n@fan_one_", "2 * 3 > 5, São Paulo, @fan_one_"),
    ],
)
def test_readable(stored, shown):
    assert readable(stored).replace("’", "'") == shown


@pytest.mark.parametrize(
    ("post", "sentence"),
    [
        ("#final Wow. Quillo scores at last! #goal #final", "Quillo scores at last!"),
        ("RT @fan: A late goal for #Solvenna #final", "A late goal for #Solvenna"),
        ('Ha. "That was a fine save," he said', '"That was a fine save," he said'),
        ("Oh. ¿Cómo dejan solo a Quillo? ¡Ay!", "¿Cómo dejan solo a Quillo?"),
    ],
)
def test_longest_sentence_as_shown(post, sentence):
    window = window_of([post])
    assert [window.text(span) for span in window.sentences()] == [sentence]
