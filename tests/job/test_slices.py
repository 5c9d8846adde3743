from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

import fastsum
from fastsum.clock import HOUR, MINUTE, to_datetime
from fastsum.job import method
from fastsum.methods import Margins, Part
from tests.making import T0, joined, table


@pytest.fixture
def slices_of(monkeypatch):
    """What `look` makes of each slice, for a detector that counts in posts."""
    monkeypatch.setattr(method, "USERS_DETECTOR", Part("", sample_rate=250, margins=Margins(600, 300)))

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
    ((found, loaded),) = slices_of(table(times, ["more news"] * 1000), lambda part: (part.times, part.posts.time))
    assert found.tolist() == loaded.tolist() == times.tolist()


def test_times_are_those_of_all_posts_but_reposts(slices_of, random):
    own, reposts = steady(0, 10, 900), steady(0, 10, 700, "RT @fan: what a save")
    posts = joined(own, reposts)
    (times,) = slices_of(posts.take(random.permutation(len(posts))), lambda part: part.times)
    assert times.tolist() == own["created_at"].cast(pa.int64()).to_pylist()


@pytest.mark.parametrize(("max_rate", "rate"), [(10_000, 250), (100, 100)])
def test_a_sample_of_one_shout_is_fair_and_knows_its_weight(slices_of, max_rate, rate):
    posts = joined(steady(0, 20, 1000), steady(0, 20, 500, "RT @fan: goal"), steady(20, 5, 90))
    (weights,) = slices_of(posts, lambda part: part.weights(part.posts), max_rate=max_rate)
    assert set(weights[:-450]) == {1000 / rate}
    assert set(weights[-450:]) == {1}
    assert weights.sum() == pytest.approx(20_450, rel=0.08)


def test_spans_are_loaded_in_full_with_or_without_the_sample(slices_of):
    spans = [(T0 + 130_000, T0 + 170_000), (T0 + 30_500, T0 + 70_000), (T0 + 60_000, T0 + 80_000)]

    def look(part):
        both = part.posts_in(spans, with_sample=True)
        return part.times, part.posts.time, part.posts_in(spans).time, both.time, part.weights(both)

    ((times, sample, full, both, weights),) = slices_of(steady(0, 5, 1000), look)
    assert full.tolist() == [time for time in times if any(start <= time < end for start, end in spans)]
    assert both.tolist() == sorted({*sample, *full})
    assert weights.tolist() == np.where(np.isin(both, full), 1, 4).tolist()


def test_order_depends_on_content_alone_in_a_slice_of_centuries(slices_of, random):
    times = T0 + np.append(np.zeros(3000, int), np.arange(1, 3001) * 500 * HOUR)
    posts = table(times, [f"post {n}" for n in range(6000)])
    first, second = (
        slices_of(posts.take(random.permutation(6000)), lambda part: part.posts_in([(0, 2**50)]).fingerprint.tolist())
        for _ in range(2)
    )
    assert first == second


@pytest.mark.parametrize("name", ["bursts", "nichols"])
def test_a_season_gives_each_match_the_moments_that_it_gets_alone(name):
    matches = [fastsum.simulate(12_000, n, to_datetime(T0 + n * 3 * HOUR)).posts for n in range(3)]
    alone = [replace(m, stretch=n) for n in range(3) for m in fastsum.summarize(matches[n], method=name).moments]
    assert list(fastsum.summarize(pa.concat_tables(matches), method=name).moments) == alone
