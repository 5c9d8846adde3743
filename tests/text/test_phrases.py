import pytest

from fastsum import InputError
from fastsum.text.lexicon import Lexicon
from fastsum.text.terms import load_terms
from tests.making import located, random_texts


def tokenized(lexicon, texts):
    texts = located(texts)
    return lexicon.tokenize(texts)[0], texts


def test_agrees_with_a_naive_search(random):
    texts = random_texts(random, 300)
    phrases = sorted({" ".join(text.split()[: random.integers(1, 4)]) for text in random_texts(random, 8)})
    phrases = list(dict.fromkeys(phrase.lower().replace("#", "") for phrase in phrases))
    lexicon = Lexicon("en", keywords=phrases)
    plain = [f" {text.lower().replace('#', '')} " for text in texts]
    naive = [max((n for n, phrase in enumerate(phrases) if f" {phrase} " in text), default=-1) for text in plain]
    assert lexicon.keywords.last_in(*tokenized(lexicon, texts)).tolist() == naive


def test_spam_is_whole_words_within_one_post():
    lexicon = Lexicon("en", spam=["Cheap Pies"])
    texts = ["please FOLLOW me", "follow men", "we follow", "me too", "cheap #pies!"]
    assert lexicon.spam.any_in(*tokenized(lexicon, texts)).tolist() == [True, False, False, False, True]


@pytest.mark.parametrize(
    ("keyword", "holding", "lacking"),
    [
        ("ゴール", "ナイスゴールだ", "ゴルフだ"),
        ("雨", "大雨警報", "晴れ"),
        ("先制点", "#先制点が入った", "先制した点"),
        ("VAR判定", "var判定だ", "判定だ"),
        ("ประตู", "เขายิงประตูได้", "ประเทศ"),
        ("골", "골을 넣었다", "골키퍼가 막았다"),
    ],
)
def test_keywords_in_scripts_without_spaces_and_korean(keyword, holding, lacking):
    lexicon = Lexicon("auto", keywords=[keyword])
    assert lexicon.keywords.any_in(*tokenized(lexicon, [holding, lacking])).tolist() == [True, False]


def test_a_keyword_without_words_is_refused():
    with pytest.raises(InputError, match="cannot match '!!'"):
        Lexicon("en", keywords=["!!"])


@pytest.mark.parametrize(
    "saved",
    [
        "goal: goal, scores\ncard: red card\n",
        "\ufeff# mine\r\ngoal;goal;scores\r\n;;\r\ncard\tred card",
        'goal,goal\ngoal,scores\ncard,"red card"',
    ],
)
def test_terms_as_people_save_them(saved, tmp_path):
    (tmp_path / "terms").write_bytes(saved.encode())
    assert load_terms(tmp_path / "terms") == (("goal", "goal"), ("goal", "scores"), ("card", "red card"))


def test_the_longer_term_names_the_kind():
    lexicon = Lexicon("en", terms=load_terms("football"))
    kinds = lexicon.kinds_in(*tokenized(lexicon, ["goal!", "no goal", "nice weather"]))
    assert [lexicon.kinds[kind] if kind >= 0 else None for kind in kinds] == ["goal", "disallowed goal", None]
