import re

import pyarrow as pa
import pytest

from fastsum.kernels.fingerprints import fingerprints
from fastsum.kernels.strings import locate
from fastsum.text.lexicon import shared_lexicon
from fastsum.text.tokenizer import marks
from fastsum.text.tokenizer.tokens import tokenize
from fastsum.text.tokenizer.vocabulary import Vocabulary
from tests.making import located


def words(text, mark=None):
    tokens, vocabulary = shared_lexicon("en").tokenize(located([text]))
    return vocabulary.spell(tokens.ids if mark is None else tokens.ids[tokens.marks & mark != 0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Théoval ÉLÉGANT Ωμέγα ПРИВЕТ İstanbul", "théoval élégant ωμέγα привет istanbul"),
        ("don't don’t DON`T don&#39;t", "don't don't don't don't"),
        ("Okrelle's l'arbitre O'Neill 'quoted'", "okrelle 's l arbitre o'neill quoted"),
        ("2-1 2–1 1:0 45/3 3.5 1,000 10000 half-time", "2-1 2-1 1:0 45/3 3.5 1,000 10000 half time"),
        ("gooooal GOOOAAALLL goood good god yelllow nooooo ", "goal goal good good god yellow no"),
        ("⚽️⚽ 👏🏽 🇫🇷🇩🇪 wow😭", "⚽ ⚽ 👏 🇫🇷 🇩🇪 wow 😭"),
        ("fish &amp; chips &lt;3", "fish chips 3"),
        ("RT @fan_1: what a save", "what a save"),
        ("JosÃ© theÂ\xa0match donâ€™t", "josé the match don't"),
        ("CAFÉ’S São", "café 's são"),
        ("गोल हुआ", "गोल हुआ"),
        ("進球了", "進球 球了"),
        ("", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


def test_hashtags_mentions_and_links_are_marked():
    text = "#Final @fan_1 @a.example.org mail@host #1 https://t.co/x www.a.b short.ly/x site.com [it](u) #Été"
    assert words(text, marks.HASHTAG) == ["final", "été"]
    assert words(text, marks.MENTION) == ["@fan_1", "@a.example.org"]
    assert len(words(text, marks.LINK)) == 5


def test_a_bare_scheme_is_a_word_whatever_came_before():
    assert words("see http:") == ["see", "http"]
    assert words("http or http:") == ["http", "or", "http"]


def test_sentence_edges():
    text = "U.S. vs. Solvenna is 2-1 after 3.5 minutes. J. Quillo scored!Really? Yes… ok\nnext"
    assert words(text, marks.OPENS) == ["u.s", "j", "really", "yes", "ok", "next"]
    assert words(text, marks.ASKS) == ["really"]


def test_agrees_with_a_naive_tokenizer(random):
    letters = list("abcXYZéÑλЖ")
    pool = ["".join(random.choice(letters, random.integers(1, 40))) for _ in range(3000)]
    pool = [word for word in pool if not re.search(r"(.)\1\1", word.lower())]
    gaps = [" ", "  ", ", ", "! ", "\n", " (", ") ", "-", ";", " #", "\xa0"]
    texts = ["".join(w + random.choice(gaps) for w in random.choice(pool, random.integers(20))) for _ in range(400)]
    vocabulary = Vocabulary()  # starts empty, so that it has to grow
    tokens = tokenize(locate([pa.array(["sliced off", *texts])[1:]]), vocabulary)
    found = [match for text in texts for match in re.finditer(r"\w+", text)]
    assert vocabulary.spell(tokens.ids) == [match[0].lower() for match in found]
    assert tokens.positions.tolist() == [len(match.string[: match.start()].encode()) for match in found]
    assert len(vocabulary) - 1 == len({match[0].lower() for match in found})


def test_words_that_differ_anywhere_have_different_ids():
    base = "abcdefghij" * 5
    spellings = {base[:n] for n in range(1, 50)} | {base[:n] + "z" + base[n + 1 :] for n in range(50)}
    tokens = tokenize(located(sorted(spellings)), Vocabulary())
    assert len(set(tokens.ids.tolist())) == len(spellings)


def test_any_characters_give_tokens_within_their_post(random):
    signs = [*"aZ9 .#@&;'’-/:](\0\n…Ã©âð€™😀\u200d\u0301İẞȺ", "http", "RT @", "www.", "&#", "ooo"]
    texts = ["".join(random.choice(signs, random.integers(30))) for _ in range(3000)]
    tokens, vocabulary = shared_lexicon("en").tokenize(located(texts))
    for post, text in enumerate(texts):
        positions = tokens.positions[tokens.firsts[post] : tokens.firsts[post + 1]].tolist()
        assert positions == sorted(set(positions))
        assert all(position < len(text.encode()) for position in positions)
    assert all(vocabulary.spell(list(range(1, len(vocabulary)))))


def test_fingerprints_depend_on_the_text_alone():
    texts = ["x" * n for n in range(40)]
    hashes = fingerprints(pa.array(texts))
    assert len(set(hashes.tolist())) == len(texts)
    assert [fingerprints(pa.array([text], pa.string_view()))[0] for text in texts] == hashes.tolist()
