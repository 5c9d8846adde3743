"""What the default method says of a moment, besides its time."""

import numpy as np
import pyarrow as pa
import pytest

import fastsum
from fastsum.clock import MINUTE, SECOND
from fastsum.sentences.naming.headings import headings
from fastsum.sentences.naming.variants import distinct
from tests.making import T0, joined, minute_of, table, talk


def told(lines, authors=None, **options):
    """The moment that these posts make, each followed by some talk, in the middle of more talk."""
    random = np.random.default_rng(0)
    texts, places = talk(random, 3000), 1500 + 2 * np.arange(len(lines))
    for place, line in zip(places, random.permutation(lines), strict=True):
        texts[place] = f"{line} {texts[place]}"
    people = [f"fan{place % authors if authors and place in places else place}" for place in range(3000)]
    posts = table(T0 + np.arange(3000) * SECOND, texts, author=pa.array(people))
    return fastsum.summarize(posts, moments=1, **options).moments[0]


def test_titles_are_a_few_of_the_crowds_words(match, summary):
    said = " ".join(match.posts["text"].to_pylist()).lower()
    for moment in summary.moments:
        assert 2 <= len(moment.title.split()) <= 6
        assert moment.title.lower() in said


@pytest.mark.parametrize("line", ["That should be a yellow card.", "There is no yellow card."])
def test_a_title_does_not_state_what_its_sentence_denies(line):
    assert told([line, f"{line[:-1]} for Halvic."] * 9, sensitivity=10).title.lower() not in (
        "yellow card",
        "yellow card for halvic",
    )


def test_a_name_stays_whole_and_is_given_once():
    moment = told(
        ["They announced the Zenpad 12 mini."] * 6 + ["Zenpad 12 mini is out."] * 6 + ["A ZenPads 12 mini!"] * 2
    )
    assert "Zenpad 12 mini" in moment.title
    assert [keyword for keyword in moment.keywords if "zenpad" in keyword.lower()] == ["Zenpad 12 mini"]


def test_the_collections_hashtag_is_no_keyword(summary):
    assert not any("bravsol" in keyword.lower() for moment in summary.moments for keyword in moment.keywords)


def test_spellings_of_one_name():
    assert distinct(["Ljubomir", "Ljubomyr", "goal", "#ljubomir", "Ibrenko scores", "Ibrénko", "goat's"]) == [
        0,
        2,
        4,
        6,
    ]


@pytest.mark.parametrize(
    ("topic", "title"),
    [
        ({"#SilverLanterns": 900, "Silver Lanterns": 500, "Silver": 20}, "Silver Lanterns"),
        ({"#SilverLanterns": 900, "wins": 300}, "Silver Lanterns"),
        ({"#BRAvSOL": 900, "Brackenford": 400, "Solvenna": 350}, "Brackenford – Solvenna"),
    ],
)
def test_a_heading_reads_like_a_name(topic, title):
    assert headings([topic])[0][0] == title


def test_support_counts_people():
    lines = ["Police arrested the mayor.", "The mayor was arrested by police.", "Mayor arrested, police say."] * 6
    assert told(lines).support == 18
    assert told(lines, authors=7).support == 7


def test_a_lone_claim_does_not_lead():
    lines = ["The Orlo bridge collapsed.", "Orlo bridge has collapsed.", "Bridge at Orlo collapsed."] * 5
    moment = told([*lines, "Police confirm 40 dead, 9 missing and Halvic arrested at Orlo."])
    assert "collapsed" in moment.sentences[0].text


def test_a_suspects_race_does_not_lead():
    lines = ["Police arrested a black male suspect at Orlo.", "Orlo suspect is a black male, police say."] * 6
    moment = told([*lines, *["Police arrested a suspect at Orlo."] * 3])
    assert "black" not in " ".join([moment.title, *moment.keywords, *(s.text for s in moment.sentences + moment.more)])


def test_a_report_leads_and_not_a_wish_or_a_question():
    others = ["I hope Quillo scores a goal.", "Did Quillo score a goal?", "If only Quillo scores lol.", "Quillo!"] * 5
    assert told([*others, *["Quillo scores a goal."] * 3]).sentences[0].text.startswith("Quillo scores a goal.")


def test_calls_for_a_card_get_no_label(match):
    random = np.random.default_rng(0)
    calls = [
        "That should be a red card!",
        "Why no red card?",
        "I want a red card for Halvic.",
        "How is that not a red card?",
    ]
    texts = [f"{call} {rest}" for call, rest in zip(random.choice(calls, 60), talk(random, 60), strict=True)]
    posts = joined(match.posts, table(T0 + 48 * MINUTE + np.arange(60) * SECOND, texts))
    moments = fastsum.summarize(posts, terms="football", sensitivity=10).moments
    assert {moment.label for moment in moments if minute_of(moment) == 48} == {None}
