import re

import numpy as np
import pyarrow as pa
import pytest

from fastsum.kernels.fingerprints import fingerprints
from fastsum.kernels.strings import locate
from fastsum.text.lexicon import TRAIT_LISTS, shared_lexicon
from fastsum.text.tokenizer import marks
from fastsum.text.tokenizer.tokens import tokenize
from fastsum.text.tokenizer.vocabulary import Vocabulary
from fastsum.text.word_lists import word_list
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
        ("先制点決めた", "先制 制点 点決 決め た"),
        ("山川が神ゴーーールきたーーー", "山川 が 神 ゴール きた"),
        ("キーパー ｷｰﾊﾟｰ キーパーーーッ", "キーパ キーハ\u309a キーパ"),
        ("#青空サッカー代表 #青空#赢了", "青空サッカー代表 青空 赢了"),
        ("ได้ประตู", "ได้ป ประ ระตู"),
        ("골이 골을 골은 선수들이 선수가 선수에게 국가 속도", "골 골 골 선수 선수 선수 국가 속도"),
        ("勝ったwwww ｗｗｗ ww 대박ㅋㅋㅋㅋ ㅋㅋ kkkkk", "勝っ た ww ww ww 대박 ㅋㅋ ㅋㅋ kk"),
        ("jajajaj jaja HAHAHA хахаха 8888888 2020 101010", "jaja jaja haha хаха 8888 2020 101010"),
        ("nice:face-blue-smiling::_wave: at 3:pm", "nice :face-blue-smiling: :_wave: at 3 pm"),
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


@pytest.mark.parametrize(
    "account",
    [
        *("@Zorvath_Quill", "@zorvath__quill_", "@zorvath-quill.example.org", "@zorvath@quill.social", "@Зорват_Квил"),
        *("u/Zorvath-Quill", "/u/Zorvath_Quill", "U/-Zorvath--Quill"),
        *("zorvath.quill+x@mail.example.co.uk", "élise.quill@example.com", "zoé_quill@example.com"),
        *("zorvath-quill.bsky.social", "Zorvath.Bsky.Social", "did:plc:z7quill2", "Retweeted Zorvath J. Quill (@zq):"),
    ],
)
@pytest.mark.parametrize(
    ("before", "after"), [("", " "), ("so “", "” "), ("so ", ". "), ("so (", ") "), ("勝利", "勝利 ")]
)
def test_an_account_is_one_token(before, account, after):
    text = f"{before}{account}{after}goal"
    assert len(words(text, marks.MENTION)) == 1
    assert set(words(text)) - set(words(text, marks.MENTION)) <= {"so", "勝利", "goal"}


@pytest.mark.parametrize(
    ("text", "borrowed"),
    [
        ("> he is out. Truly\nno he is not", "he is out truly"),
        ("first\n&gt; he is out\n\nno", "he is out"),
        (">90% of it >.< a > b", ""),
        ('he said "We won. Easily" and "left"', "we won easily"),
        ("he said “We won. And then", "we won and then"),
        ("a ~~red~~ yellow card ~~ fun~~", "red"),
        ("lies RT @fan: he is out", "@fan he is out"),
        ("he is 6'2\" tall. Huge", ""),
    ],
)
def test_other_peoples_words_are_marked(text, borrowed):
    assert words(text, marks.QUOTED) == borrowed.split()


@pytest.mark.parametrize(
    ("text", "openers"),
    [
        ("勝った。本当？嘘‼次", "勝っ 本当 嘘 次"),
        ("هدف؟ نعم۔ جيد", "هدف نعم جيد"),
        ("กองหน้ายิงประตูให้ทีมนำ ดีมาก มา", "กอ ดีมา"),
    ],
)
def test_sentence_edges_in_other_scripts(text, openers):
    assert words(text, marks.OPENS) == openers.split()


def test_a_post_has_the_same_tokens_whatever_came_before(random):
    signs = [*"aAéÉжЖبगि  .'#_-ß\u200d\"~>\n猫の골이", "ooo", "жжж", "ha"]
    texts = ["".join(random.choice(signs, random.integers(12))) for _ in range(1500)]
    together = tokenize(located(texts * 2), vocabulary := Vocabulary())
    for post, text in enumerate(texts, len(texts)):
        alone = tokenize(located([text]), own := Vocabulary())
        tokens = slice(*together.firsts[post : post + 2])
        assert vocabulary.spell(together.ids[tokens]) == own.spell(alone.ids), text
        assert together.marks[tokens].tolist() == alone.marks.tolist(), text


@pytest.mark.parametrize("name", [*TRAIT_LISTS, "suspects"])
def test_each_listed_word_is_one_token(name):
    """Or each of its parts would get the mark."""
    listed = [word for word in word_list(name).split() if word[0] != "["]
    tokens, _ = shared_lexicon("en").tokenize(located(listed))
    assert [word for word, count in zip(listed, np.diff(tokens.firsts), strict=True) if count != 1] == []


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
    signs = [
        *"aZ9 .#@&;'’-/:](\0\n…Ã©âð€™😀\u200d\u0301İẞȺ",
        *'猫のーア골กเ่"~>',
        "(@",
        "u/",
        "Retweeted ",
        "http",
        "RT @",
        "www.",
        "&#",
        "ooo",
    ]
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
