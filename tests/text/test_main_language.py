import sys

import numpy as np
import pyarrow as pa
import pytest

import fastsum
from fastsum.clock import HOUR, MINUTE
from fastsum.languages import CODES
from fastsum.moments.stream import WAY_BITS, index_of
from fastsum.text.tokenizer import marks
from fastsum.text.word_lists import sections
from tests.making import T0, table, window_of

TALK = {
    "en": "we have been waiting for this all day and it is not what they said",
    "es": "no puedo creer lo que está pasando con el equipo en este partido",
    "pt": "eu não acredito que o time vai perder mais uma vez em casa",
    "de": "ich kann nicht glauben dass die Mannschaft schon wieder so spielt",
    "ru": "я не могу поверить что они так играют в этом матче",
    "uk": "я не можу повірити що вони так грають у цьому матчі",
    "ar": "لا أصدق ما يحدث في هذه المباراة من الفريق",
    "ja": "今日の試合は本当に信じられない展開だ",
    "zh": "我真的不敢相信他们这场比赛的表现",
    "ko": "오늘 경기는 정말 믿을 수 없는 전개다",
    "th": "ไม่อยากจะเชื่อเลยว่าทีมเล่นแบบนี้",
    "ka": "არ მჯერა რომ გუნდი ასე თამაშობს",
}
SWAHILI = [
    "timu yetu inacheza vizuri sana leo na mashabiki wa nyumbani wamefurahi",
    "kipa wa timu ya wageni ameokoa mpira kwa mikono na miguu",
    "mwamuzi ni mbaya sana kwa sababu ya kadi za njano na nyekundu",
]


def languages(posts, **options):
    return [stretch.language for stretch in fastsum.summarize(posts, **options).stretches]


def stream(texts, start=T0, **columns):
    return table(start + np.arange(len(texts)) * 2000, texts, **columns)


@pytest.mark.parametrize("detector", [True, False])
@pytest.mark.parametrize("code", TALK)
def test_finds_the_language_that_most_posts_are_in(code, detector, monkeypatch):
    if not detector:
        monkeypatch.setitem(sys.modules, "pycld2", None)
    other = TALK["es" if code == "en" else "en"]
    assert languages(stream([TALK[code], TALK[code], other, "Quillo!!"] * 150)) == [code]


def test_each_stretch_has_its_own():
    posts = pa.concat_tables(stream([TALK[code]] * 600, T0 + day * 720 * HOUR) for day, code in enumerate(["ja", "pt"]))
    assert languages(posts) == ["ja", "pt"]
    assert languages(posts, language="en") == ["en", "en"]


def test_each_post_has_its_own_language_and_stop_words():
    posts = window_of([*TALK.values(), "Quillo!!"], language="es").scene.posts
    assert [CODES[number] for number in posts.languages] == [*TALK, ""]
    assert posts.foreign.tolist() == [*(code != "es" for code in TALK), False]
    firsts, entries, *_ = index_of(posts, np.arange(5))
    content = [posts.vocabulary.spell(entries[firsts[post] : firsts[post + 1]] >> WAY_BITS) for post in range(5)]
    assert content[0] == ["waiting", "day", "said"]
    assert content[4] == ["могу", "поверить", "играют", "этом", "матче"]
    assert not window_of(list(TALK.values()), language="any").scene.posts.foreign.any()


def test_the_vote_agrees_with_a_naive_one(random):
    usual = {code: set(words.split()) for code, words in sections("stop-words").items()}
    usual["pt"] |= set(sections("look-alikes")["pt"].split())
    pool = [word for code in ("en", "es", "pt", "de", "ru", "uk") for word in sorted(usual[code]) if word.isalpha()]
    texts = [[*random.choice(pool, random.integers(1, 7)), "quillo"] for _ in range(400)]
    posts = window_of([" ".join(words) for words in texts], language="pt").scene.posts
    for words, foreign, number in zip(texts, posts.foreign, posts.languages, strict=True):
        votes = {code: sum(word in usual[code] for word in words) for code in usual}
        assert foreign == (max(votes.values()) > votes["pt"]), words
        assert not foreign or votes[CODES[number]] == max(votes.values())


def test_a_word_that_is_another_languages_stop_word_is_content():
    window = window_of(["they die in the war", "die Tore und der Krieg"], language="en")
    assert [sorted(window.scene.posts.vocabulary.spell(list(window.content(span)))) for span in window.posts()] == [
        ["die", "war"],
        ["krieg", "tore"],
    ]


def test_a_language_with_no_list_takes_the_streams_commonest_words():
    pytest.importorskip("pycld2")
    posts = window_of(SWAHILI * 40 + [TALK["en"]] * 20, language="auto").scene.posts
    assert (posts.language, posts.foreign.tolist()) == ("sw", [False] * 120 + [True] * 20)
    tokens = slice(posts.tokens.firsts[3])
    stop_words = set(posts.vocabulary.spell(posts.tokens.ids[tokens][posts.tokens.marks[tokens] & marks.STOP != 0]))
    assert {"na", "wa", "ya", "kwa"} <= stop_words
    assert "mpira" not in stop_words


def test_the_platforms_label_decides_where_nothing_else_can(monkeypatch):
    monkeypatch.setitem(sys.modules, "pycld2", None)
    assert languages(stream(SWAHILI * 200, lang=["sw"] * 600)) == ["sw"]


def test_a_stream_without_words_has_no_language():
    assert languages(stream(["😀 2-1"] * 600)) == [None]


def test_an_even_mix_gives_one_answer_in_any_row_order(random):
    posts = stream([f"{TALK[code]} {number}" for number in range(1500) for code in ("es", "de")])
    assert len({languages(posts.take(random.permutation(len(posts))))[0] for _ in range(4)}) == 1


def test_a_burst_is_told_in_the_streams_language_offline_and_live(random):
    times = np.concatenate([random.integers(40 * MINUTE, size=1200), 25 * MINUTE + random.integers(40_000, size=600)])
    texts = [f"眠い{number}" for number in range(1200)] + ["山川が先制ゴールを決めた", "what a goal"] * 300
    posts = table(T0 + times, texts).sort_by("created_at")
    follower = fastsum.follow(posts, method="nichols", keep=True)
    list(follower)
    for summary in fastsum.summarize(posts, method="nichols"), follower.summary():
        assert summary.stretches[0].language == "ja"
        told = [sentence.text for moment in summary.moments for sentence in moment.sentences]
        assert "山川が先制ゴールを決めた" in told
        assert "what a goal" not in told
