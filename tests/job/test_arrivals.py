"""The order and the times at which a live run counts posts."""

import numpy as np
import pyarrow as pa
import pytest

from fastsum.clock import HOUR, MINUTE, SECOND
from fastsum.job.live.arrivals import Sequencer, join_arrivals
from fastsum.job.live.stream_clock import AHEAD, TIMELY
from fastsum.read import Batch
from tests.making import T0


def follow(times, size=10**9):
    """Each post's own time and its readings, in the order in which they count; and the notices."""
    parts, notices = np.split(times, range(size, len(times), size)), []
    batches = (Batch(part, pa.array(["a"] * len(part)), *np.zeros((2, len(part)), bool)) for part in parts)
    batch, readings = join_arrivals(list(Sequencer(notices.append).arrivals(batches)))
    assert sorted(batch.time) == sorted(times)
    assert (np.diff(readings.closed) >= 0).all()
    assert (readings.time[1:] >= readings.closed[:-1]).all()
    return batch.time, readings, notices


def steady(random, rate=200, minutes=120):
    return T0 + np.sort(random.integers(minutes * MINUTE, size=rate * minutes))


def untouched(own, readings):
    return (readings.verdict == TIMELY) & (readings.time - readings.shift == own)


@pytest.mark.parametrize("step", [1, SECOND, 61 * SECOND, HOUR])
@pytest.mark.parametrize("start", [0, T0])
def test_no_post_of_a_stream_in_order_is_lost_or_moved(step, start, random):
    gaps = random.lognormal(np.log(random.choice([50, 10 * MINUTE])), 2.5, 1000)
    times = (start + np.cumsum(gaps).astype(np.int64)) // step * step
    own, readings, notices = follow(times, 97)
    assert (own == times).all()
    assert (readings.time == times).all()
    assert (readings.verdict == TIMELY).all()
    assert not notices


def test_a_slow_stream_is_not_held_up(random):
    own, readings, _ = follow(steady(random, 1, 1000) * 20 - 19 * T0)
    assert np.median(own.searchsorted(readings.now) - np.arange(len(own))) <= 0


@pytest.mark.parametrize("period", [5 * SECOND, MINUTE, 5 * MINUTE, HOUR, 10**13])
def test_pages_newest_first_are_put_in_order(period, random):
    times = steady(random) // SECOND * SECOND + np.arange(24_000) % 2
    own, readings, notices = follow(times[np.lexsort((-times, times // period))], 1000)
    assert (own == np.sort(times)).all()
    assert untouched(own, readings).all()
    assert len(notices) == (period > 5 * SECOND)
    assert (readings.now[:-5000] // period >= own[:-5000] // period).mean() > 0.99


@pytest.mark.parametrize("period", [MINUTE, 5 * MINUTE])
def test_pages_in_no_order_count_at_their_own_times(period, random):
    times = steady(random)
    own, readings, notices = follow(times[np.lexsort((random.random(len(times)), times // period))])
    assert untouched(own, readings).mean() > 0.95
    assert any("out of order" in notice for notice in notices)


@pytest.mark.parametrize("rate", [10, 200, 2000])
@pytest.mark.parametrize("wrong", [1, 20, 400])
@pytest.mark.parametrize("error", [5 * MINUTE, 55 * MINUTE, 10**12, -HOUR])
def test_posts_with_wrong_dates_cost_the_others_next_to_nothing(rate, wrong, error):
    times = steady(np.random.default_rng(0), rate, 60)
    rows = 100 + 3 * rate + np.arange(wrong)
    times[rows] += error
    own, readings, notices = follow(times)
    assert np.count_nonzero(~untouched(own, readings) & ~np.isin(own, times[rows])) <= 2
    assert bool(notices) == (wrong > 1)


def test_twenty_posts_dated_ahead_do_not_move_the_clock(random):
    times = steady(random)
    times[5000:5020] += 55 * MINUTE
    own, readings, notices = follow(times)
    assert sorted(own[readings.verdict == AHEAD]) == list(times[5000:5020])
    assert np.diff(readings.closed).max() < MINUTE
    assert "20 posts were dated far ahead" in notices[0]


@pytest.mark.parametrize("setback", [90 * SECOND, 10 * MINUTE, HOUR])
def test_a_clock_that_steps_back_leaves_one_unbroken_stream(setback, random):
    true = steady(random)
    own, readings, notices = follow(true - setback * (np.arange(len(true)) >= 15_000))
    assert np.count_nonzero(~untouched(own, readings)) <= 2
    assert np.abs(readings.time - true)[16_000:].max() < 5 * SECOND
    assert [notice.startswith("the posts' times went back") for notice in notices] == [True]


def test_pages_from_a_clock_that_steps_back(random):
    true = steady(random)
    times = true - HOUR * (true >= T0 + 80 * MINUTE)
    own, _, notices = follow(times[np.lexsort((-true, true // MINUTE))], 150)
    assert (own == times).all()
    assert len(notices) == 2


def test_old_posts_among_the_others_do_not_keep_the_clock_from_starting(random):
    times = steady(random, minutes=10)
    times[2::3] -= 24 * HOUR
    own, readings, _ = follow(times)
    assert (untouched(own, readings) == (own >= T0)).all()


def test_batch_size_changes_no_reading(random):
    times = steady(random, 30) + random.integers(20 * SECOND, size=3600)
    times[700:720] += HOUR
    times[2000:] -= HOUR
    whole, parts = follow(times), follow(times, 7)
    assert (whole[0] == parts[0]).all()
    assert np.array_equal(whole[1], parts[1])
