import json
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest

import fastsum
from fastsum.clock import HOUR, MINUTE, to_datetime
from fastsum.job import method, offline
from fastsum.methods import Margins, Part
from tests.making import T0, joined, table


@pytest.fixture
def slices_of(monkeypatch):
    """What `look` makes of each slice, for a detector that counts in posts."""
    monkeypatch.setattr(method, "USERS_DETECTOR", Part("", sample_rate=250, repost_rate=20, margins=Margins(600, 300)))

    def run(posts, look, **options):
        seen = []
        fastsum.summarize(posts, detector=lambda part, _: seen.append(look(part)) or [], threads=1, **options)
        return seen

    return run


def steady(first, minutes, rate, text="what a save"):
    return table(T0 + first * MINUTE + np.arange(minutes * rate) * MINUTE // rate, [text] * (minutes * rate))


def minutes_of(part):
    return [(time - T0) // MINUTE for time in (part.start, *part.core, part.end)]


def test_margins_are_posts_and_cross_a_border_but_no_hard_silence(slices_of):
    posts = joined(steady(0, 300, 5), steady(300, 20, 500), steady(320, 200, 5), steady(2000, 100, 5))
    assert slices_of(posts, minutes_of) == [
        [0, 0, 300, 302],
        [180, 300, 320, 380],
        [317, 320, 520, 520],
        [2000, 2000, 2100, 2100],
    ]


def test_a_thin_story_over_years_is_one_slice(slices_of):
    times = T0 + np.arange(1000) * 50 * HOUR
    assert slices_of(table(times, ["more news"] * 1000), lambda part: part.posts.time.tolist()) == [times.tolist()]


@pytest.mark.parametrize(("max_rate", "rate"), [(10_000, 250), (100, 100)])
def test_a_sample_of_one_shout_is_fair_and_knows_its_weight(slices_of, max_rate, rate):
    posts = joined(steady(0, 20, 1000), steady(0, 20, 500, "RT @fan: goal"), steady(20, 5, 90))
    ((weights, reposts),) = slices_of(posts, lambda part: (part.stands_for, part.posts.reposts), max_rate=max_rate)
    assert weights[~reposts][:-450] == pytest.approx(1000 / rate)
    assert set(weights[-450:]) == set(weights[reposts]) == {1}
    assert weights[~reposts].sum() == pytest.approx(20_450, rel=0.08)
    assert reposts.sum() == pytest.approx(20 * 20, rel=0.2)


def test_withheld_posts_are_spread_over_their_minute(slices_of, tmp_path):
    lines = [
        {"created_at": str(to_datetime(T0 + n * 1000)), "text": "what a save", "id_str": str(n)} for n in range(180)
    ]
    lines[100:100] = [{"limit": {"track": track, "timestamp_ms": str(T0 + 100_000 + track)}} for track in (0, 120)]
    (tmp_path / "stream.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert slices_of(tmp_path, lambda part: part.stands_for.tolist()) == [[1] * 60 + [3] * 60 + [1] * 60]


def test_spans_of_time_have_the_same_sample(slices_of):
    spans = [(T0 + 130_000, T0 + 170_000), (T0 + 30_500, T0 + 70_000), (T0 + 60_000, T0 + 65_000)]
    ((sample, some),) = slices_of(steady(0, 5, 1000), lambda part: (part.posts.time, part.posts_in(spans).time))
    assert some.tolist() == [time for time in sample if any(start <= time < end for start, end in spans)]


def test_trimming_keeps_the_text_of_the_whole_sample(slices_of, shuffled, tmp_path, monkeypatch):
    monkeypatch.setattr(offline, "ROOMY_BYTES", -1)
    for number, first in enumerate(range(0, len(shuffled), 30_000)):
        pyarrow.csv.write_csv(shuffled[first : first + 33_000], tmp_path / f"{number}.csv")
    trimmed, whole = (slices_of(s, lambda part: part.posts.texts.copied(), max_rate=100) for s in (tmp_path, shuffled))
    assert trimmed == whole


def test_a_repost_is_credited_to_the_account_that_it_names():
    posts = steady(0, 2, 60, "RT @Orlo_FC: What a save by the keeper!").append_column(
        "author", pa.array(map(str, range(120)))
    )
    posts = posts.append_column("id", pa.array(range(120)))
    (moment,) = fastsum.summarize(
        posts, method="nichols", detector=lambda *_: [fastsum.Event(T0, T0, T0 + MINUTE)]
    ).moments
    assert [(quote.author, quote.id) for quote in moment.sentences] == [("Orlo_FC", None)]


def test_order_depends_on_content_alone_in_a_slice_of_centuries(slices_of, random):
    times = T0 + np.append(np.zeros(3000, int), np.arange(1, 3001) * 500 * HOUR)
    posts = table(times, [f"post {n}" for n in range(6000)])
    first, second = (
        slices_of(posts.take(random.permutation(6000)), lambda part: part.posts.fingerprint.tolist()) for _ in range(2)
    )
    assert first == second


@pytest.mark.parametrize("name", ["bursts", "nichols"])
def test_a_season_gives_each_match_the_moments_that_it_gets_alone(name):
    matches = [fastsum.simulate(12_000, n, to_datetime(T0 + n * 3 * HOUR)).posts for n in range(3)]
    alone = [replace(m, stretch=n) for n in range(3) for m in fastsum.summarize(matches[n], method=name).moments]
    assert list(fastsum.summarize(pa.concat_tables(matches), method=name).moments) == alone
