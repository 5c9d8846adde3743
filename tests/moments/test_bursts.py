import string
from datetime import timedelta
from itertools import groupby

import numpy as np
import pyarrow as pa
import pytest

import fastsum
from fastsum.clock import HOUR, MINUTE, SECOND, from_datetime, to_datetime
from fastsum.simulator import simulate
from fastsum.simulator.phrases import CHATTER
from tests.making import T0, chatter, joined, minute_of, score, table, talk, times_of, with_times, without_stretch


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_tells_every_simulated_event_on_time(seed):
    match = simulate(seed=seed)
    result = score(fastsum.summarize(match.posts).moments, match)
    assert result.recall == 1
    assert result.precision >= 0.7
    assert result.time_error_s <= 15


@pytest.mark.parametrize("kind", ["thread", "story"])
def test_tells_other_kinds_of_event(kind):
    event = simulate(kind=kind)
    result = score(fastsum.summarize(event.posts).moments, event)
    assert result.f1 >= 0.8
    assert result.first_f1 >= 0.75


def test_a_storys_incident_is_its_strongest_moment():
    story = simulate(kind="story")
    assert score(fastsum.summarize(story.posts, moments=1).moments, story).told["incident"] == (1, 1)


@pytest.mark.parametrize("factor", [10, 60])
def test_the_same_posts_at_another_pace_are_the_same_story(factor):
    posts = simulate(kind="thread").posts[::2]  # so few that no minute is sampled
    slow = fastsum.summarize(with_times(posts, T0 + (times_of(posts) - T0) * factor))
    expected = [moment.sentences[0].text for moment in fastsum.summarize(posts).moments]
    assert len(expected) >= 5
    assert [moment.sentences[0].text for moment in slow.moments] == expected


def test_a_change_of_subject_at_flat_volume_is_a_moment(random):
    texts = talk(random, 6000)
    news = ["The Orlo bridge has collapsed.", "Orlo bridge collapsed, police say.", "Two dead at the Orlo bridge."]
    for post in 3000 + random.choice(200, 70, replace=False):
        texts[post] = f"{random.choice(news)} {texts[post]}"
    (moment,) = fastsum.summarize(table(T0 + np.arange(6000) * SECOND, texts)).moments
    assert minute_of(moment) == 50
    assert "Orlo bridge" in moment.sentences[0].text


def test_a_surge_of_one_word_shouts_is_a_moment(random):
    times = np.append(random.integers(HOUR, size=3000), 30 * MINUTE + random.integers(MINUTE, size=600))
    texts = [
        *random.choice(["lol", "hi", "ok", "😂", "gg", "nice"], 3000),
        *random.choice(["GOAL", "gooal", "⚽"], 600),
    ]
    assert list(map(minute_of, fastsum.summarize(table(T0 + times, texts)).moments)) == [30]


def test_a_crowd_that_arrives_after_quiet_hours_has_its_first_moment(match, summary):
    goal, times = from_datetime(summary.moments[1].time), times_of(match.posts)
    crowd = with_times(match.posts, times - goal + T0 + 3 * HOUR).filter((times >= goal) & (times < goal + 10 * MINUTE))
    quiet = table(T0 + np.arange(0, 6 * HOUR, 12 * SECOND), talk(np.random.default_rng(0), 1800))
    assert minute_of(fastsum.summarize(joined(quiet, crowd)).moments[0]) == 180


def test_a_daily_rhythm_is_no_event(random):
    hours = random.uniform(0, 10 * 24, 20_000)
    hours = hours[random.random(len(hours)) < 0.55 + 0.45 * np.sin(hours / 24 * 2 * np.pi)]
    assert fastsum.summarize(table(T0 + hours * HOUR, talk(random, len(hours)))).moments == ()


def test_no_post_is_quoted_under_two_moments(match):
    moments = fastsum.summarize(match.posts, sensitivity=10).moments
    quoted = [(sentence.time, sentence.author) for moment in moments for sentence in moment.sentences]
    assert len(moments) > len(match.events)
    assert len(set(quoted)) == len(quoted)


def test_sentences_are_clean_and_the_authors_own(summary, match):
    posts = {str(row["id"]): row for row in match.posts.to_pylist()}
    for sentence in (sentence for moment in summary.moments for sentence in moment.sentences):
        post = posts[sentence.id]
        assert sentence.text in post["text"]
        assert (sentence.time, sentence.author) == (post["created_at"], post["author"])
        assert not any(sign in sentence.text for sign in ("RT @", "http", "#"))


@pytest.mark.parametrize("posts", [2000, 60_000])
def test_posts_at_random_times_have_no_moments(posts):
    summary = fastsum.summarize(chatter(posts))
    assert (summary.moments, summary.note[:17]) == ((), "Nothing stood out")


def junk(random):
    return "".join(random.choice(list(string.ascii_lowercase), 7))


@pytest.mark.parametrize(
    "template",
    [
        "Vote Morlock for mayor of the town",
        "Morlock coin is going up {n} percent today so get yours with {junk} before midnight",
        "Hey @{junk} Morlock has {thing} deals for {thing} fans https://example.com/{junk}",
        "Morlock wins",
        "{word} Morlock is the best {word} drink for {junk} fans",
        "Morlock rocks {word}",
        "Morlock coin soars {n}",
        "{thing} news: Morlock coin soars {junk}",
    ],
)
def test_a_flood_of_one_template_makes_no_moment_and_wins_no_sentence(template, match, summary):
    random = np.random.default_rng(0)
    words = " ".join(CHATTER).split()
    things = ["great", "new", "hot", "top", "big", "cool"]
    texts = [
        template.format(
            n=random.integers(999), junk=junk(random), thing=random.choice(things), word=random.choice(words)
        )
        for _ in range(3000)
    ]
    alone, during_goal = T0 + 35 * MINUTE, from_datetime(summary.moments[4].time)
    times = random.choice([alone, during_goal], len(texts)) + random.integers(MINUTE, size=len(texts))
    flooded = fastsum.summarize(joined(match.posts, table(times, texts)))
    assert score(flooded.moments, match).recall == 1
    assert all(
        any(abs(new.time - old.time) < timedelta(minutes=2) for old in summary.moments) for new in flooded.moments
    )
    assert not any("Morlock" in sentence.text for moment in flooded.moments for sentence in moment.sentences)


def test_one_busy_author_makes_no_moment(match, summary):
    random = np.random.default_rng(0)
    texts = [f"{junk(random)} Morlock {junk(random)} {junk(random)} rules" for _ in range(600)]
    bot = table(
        T0 + 35 * MINUTE + random.integers(2 * MINUTE, size=600),
        texts,
        author=pa.array(["bot"] * 600, pa.large_string()),
    )
    posts = pa.concat_tables([match.posts.select(bot.column_names), bot])
    assert list(map(minute_of, fastsum.summarize(posts).moments)) == list(map(minute_of, summary.moments))


def test_two_goals_a_minute_apart_are_two(match, summary):
    first, second = (from_datetime(summary.moments[n].time) for n in (1, 4))
    times = times_of(match.posts)
    of_second = (times >= second) & (times < second + 3 * MINUTE)
    moved = with_times(match.posts, times - second + first + MINUTE).filter(of_second)
    near = [
        m
        for m in fastsum.summarize(joined(match.posts, moved)).moments
        if abs(from_datetime(m.time) - first) < 5 * MINUTE
    ]
    assert [moment.sentences[0].text for moment in near] == [summary.moments[n].sentences[0].text for n in (1, 4)]


@pytest.mark.parametrize("silence", [40 * SECOND, 7 * MINUTE])
def test_a_gap_and_its_end_are_no_moment(silence, match, summary):
    since = times_of(match.posts) - (T0 + 45 * MINUTE + 17 * SECOND)
    moments = fastsum.summarize(match.posts.filter((since < 0) | (since > silence))).moments
    assert list(map(minute_of, moments)) == list(map(minute_of, summary.moments))


def test_whole_minute_times(match):
    moments = fastsum.summarize(with_times(match.posts, times_of(match.posts) // MINUTE * MINUTE)).moments
    result = score(moments, match)
    assert (result.told["goal"], result.told["yellow_card"]) == ((3, 3), (1, 1))
    assert result.precision >= 0.8


def test_each_match_of_a_season_gets_the_moments_it_would_alone():
    events = [simulate(size, n, to_datetime(T0 + n * 24 * HOUR)) for n, size in enumerate([40_000, 8000, 20_000])]
    matches = [match.posts for match in events]
    nights = table(T0 + np.arange(0, 72 * HOUR, 3 * MINUTE), ["still awake"] * 1440)
    quiet = nights.filter((times_of(nights) - T0) % (24 * HOUR) > 3 * HOUR)
    apart = fastsum.summarize(joined(*matches))
    season = fastsum.summarize(joined(*matches, quiet))
    assert len(season.stretches) == 6  # each match, and the night after it
    for number, match in enumerate(events):
        alone = fastsum.summarize(joined(match.posts)).moments
        assert without_stretch(moment for moment in apart.moments if moment.stretch == number) == list(alone)
        # The night before a match is its past, so the arrival of its crowd may be a moment too.
        own = [moment for moment in season.moments if moment.stretch == 2 * number]
        assert score(own, match).recall == 1
    assert all(moment.stretch % 2 == 0 for moment in season.moments)


def test_a_sampled_crowd_gives_the_same_events(match):
    assert score(fastsum.summarize(match.posts, max_rate=100).moments, match).f1 >= 0.9


def test_terms_label_moments(match):
    labels = [
        label
        for label, _ in groupby(moment.label for moment in fastsum.summarize(match.posts, terms="football").moments)
    ]
    assert labels == ["kick-off", "goal", "yellow card", "half time", "goal", "red card", "goal", "full time"]


def test_terms_find_a_quiet_event():
    match = simulate(12_000)  # so few that no minute is sampled
    texts = [
        "Halvic goes down with cramp.",
        "Play stops for a hamstring problem.",
        "The defender takes a knock.",
        "A stretcher arrives for him.",
        "Number five leaves limping.",
        "Brackenford's back gets injured.",
        "Medics treat a torn muscle.",
        "The doctor checks for concussion.",
    ]
    posts = joined(match.posts, table(T0 + 48 * MINUTE + np.arange(8) * 3 * SECOND, texts))
    terms = {"injury": ["cramp", "hamstring", "knock", "stretcher", "limping", "injured", "muscle", "concussion"]}
    assert 48 not in map(minute_of, fastsum.summarize(posts).moments)
    assert [m.label for m in fastsum.summarize(posts, terms=terms).moments if minute_of(m) in (47, 48)] == ["injury"]


def test_a_crowd_of_catchphrases_is_counted_whole():
    random = np.random.default_rng(0)
    calm = random.choice(
        ["we go again and again", "come on lads we need more of this", "it is so slow here today"], 12_000
    )
    loud = random.choice(["GOAL", "Quillo scores the first goal of the night", "Quillo!!"], 600)
    times = np.append(
        random.integers(60 * MINUTE, size=len(calm)), 30 * MINUTE + random.integers(MINUTE, size=len(loud))
    )
    (moment,) = fastsum.summarize(table(T0 + times, [*calm, *loud])).moments
    assert (minute_of(moment), moment.sentences[0].text) == (30, "Quillo scores the first goal of the night")
