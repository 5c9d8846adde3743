"""Posts as they arrive, put in order and read against the stream's clock."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastsum.clock import MINUTE, SECOND
from fastsum.job.intake import join, select
from fastsum.job.live.stream_clock import (
    AHEAD,
    LATE,
    MOST_HELD,
    SHIFT,
    SHORTEST_JUMP,
    UNSET,
    Readings,
    new_clock,
    read_clock,
)
from fastsum.kernels.arrays import Int64s
from fastsum.read import Batch

SILENCE_SECONDS = 2.0  # with no post, after which a page has surely ended
LONGEST_PAUSE_SECONDS = 3.0  # of a replay, however long the recording is silent
TICKS_A_SECOND = 10  # of a replay
FALLS_IN_A_PAGE = 10  # fewer steps back in a row may be chance
NOTABLE_LAG = 10 * SECOND
NOTABLE_LOSS = 10  # posts; it is said again at this many times as many
REASONS = {LATE: "late", AHEAD: "dated_ahead"}
_LOSSES = {
    LATE: "came too late to count, and were left out; `summarize` takes posts in any order",
    AHEAD: "were dated far ahead of the posts around them, and were left out",
}


class Arrival(NamedTuple):
    """Some posts; or none, when the source has had none for a while."""

    batch: Batch
    readings: Readings

    def take(self, rows: Int64s) -> "Arrival":
        return Arrival(select(self.batch, rows), Readings._make(column[rows] for column in self.readings))


def join_arrivals(arrivals: list[Arrival]) -> Arrival:
    batches, readings = zip(*arrivals, strict=True)
    return Arrival(join(list(batches)), Readings._make(map(np.concatenate, zip(*readings, strict=True))))


class Sequencer:
    """Holds back the posts that cannot be judged yet: a page that may go on, and a jump in time that may be false.

    A page is a run of posts whose times never rise, as collectors that poll print them. Each is turned round.
    """

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify, self._clock = notify, new_clock()
        self._held: list[Batch] = []  # those in doubt, in order, and then the open page as it came
        self._page_ends: Int64s = np.empty(0, np.int64)  # for each post in doubt, the row of the last of its page
        self._newest_of_last_page = UNSET
        self._lost, self._said = Counter[int](), set[str]()
        self._notable = dict.fromkeys(_LOSSES, NOTABLE_LOSS)

    def arrivals(self, batches: Iterable[Batch]) -> Iterator[Arrival]:
        heard = time.monotonic()
        for batch in batches:
            if len(batch.time):
                self._held.append(replace(batch, withheld=()))
                yield from self._judge(page_over=False)
                heard = time.monotonic()
            elif time.monotonic() - heard >= SILENCE_SECONDS and self._count_held() > len(self._page_ends):
                yield from self._judge(page_over=True)
            if batch.withheld or not len(batch.time):
                notices = tuple((when + self._clock.item(SHIFT), posts) for when, posts in batch.withheld)
                yield Arrival(replace(select(batch, np.arange(0)), withheld=notices), _blank_readings(0))
        if self._held:
            yield from self._judge(page_over=True, ended=True)

    def _count_held(self) -> int:
        return sum(len(batch.time) for batch in self._held)

    def _judge(self, *, page_over: bool, ended: bool = False) -> Iterator[Arrival]:
        batch = self._turn_pages(join(self._held), page_over)
        ready, shift = len(self._page_ends), self._clock.item(SHIFT)
        readings = _blank_readings(ready)
        done = read_clock(np.array(batch.time[:ready]), ended, self._clock, readings)
        # No post of a page was known before its newest.
        readings.now[:done] = readings.now[np.minimum(self._page_ends[:done], done - 1)]
        self._held = [select(batch, np.arange(done, len(batch.time)))] if done < len(batch.time) else []
        self._page_ends = self._page_ends[done:] - done
        if done:
            arrival = Arrival(batch, readings).take(np.arange(done))
            self._report(arrival.readings, shift)
            yield arrival

    def _turn_pages(self, batch: Batch, page_over: bool) -> Batch:
        first = len(self._page_ends)
        edges = np.append(first, first + 1 + np.flatnonzero(np.diff(batch.time[first:]) > 0))
        if (page_over or len(batch.time) - edges[-1] >= MOST_HELD) and first < len(batch.time):
            edges = np.append(edges, len(batch.time))
        edges = self._cut_at_setbacks(batch.time, edges)
        ends = np.repeat(edges[1:] - 1, np.diff(edges))
        self._page_ends = np.append(self._page_ends, ends)
        if (batch.time[edges[:-1]] == batch.time[edges[1:] - 1]).all():
            return batch
        falls = np.add.reduceat(np.diff(batch.time[: edges[-1]], append=batch.time[edges[-1] - 1]) < 0, edges[:-1])
        if falls.max() >= FALLS_IN_A_PAGE:
            self._say_once("pages", "posts come in pages, newest first; each page is put in order")
        order = np.arange(len(batch.time))
        order[first : edges[-1]] = first + np.lexsort((batch.time[first : edges[-1]], ends))
        return select(batch, order)

    def _cut_at_setbacks(self, times: Int64s, edges: Int64s) -> Int64s:
        """A long fall to well before the page before is the clock stepping back, and begins a page of its own."""
        newest = np.append(self._newest_of_last_page, times[edges[:-1]])
        self._newest_of_last_page = newest.item(-1)
        falls = edges[0] + 1 + np.flatnonzero(np.diff(times[edges[0] : edges[-1]]) < -SHORTEST_JUMP)
        before = newest[edges.searchsorted(falls, "right") - 1]
        return np.union1d(edges, cuts) if len(cuts := falls[times[falls] < before - SHORTEST_JUMP]) else edges

    def _report(self, readings: Readings, shift: int) -> None:
        for change in (changes := np.diff(readings.shift, prepend=shift))[changes != 0]:
            way = "back" if change > 0 else "forward again"
            self._notify(f"the posts' times went {way} by {_duration(abs(change))}; following them from there")
        if readings.lag.max() > NOTABLE_LAG:
            self._say_once("lag", "many posts come out of order; moments are reported later, so that they count")
        for verdict, loss in _LOSSES.items():
            self._lost[verdict] += int(np.count_nonzero(readings.verdict == verdict))
            if (lost := self._lost[verdict]) >= self._notable[verdict]:
                self._notable[verdict] = lost * NOTABLE_LOSS
                self._notify(f"so far {lost:,} posts {loss}")

    def _say_once(self, topic: str, message: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            self._notify(message)


def _blank_readings(posts: int) -> Readings:
    return Readings._make(np.empty(posts, np.int64) for _ in Readings._fields)


def _duration(length: int) -> str:
    return f"{length / MINUTE:,.0f} minutes" if length >= 2 * MINUTE else f"{length / SECOND:.0f} seconds"


def paced(arrivals: Iterable[Arrival], speed: float) -> Iterator[Arrival]:
    """The same posts, at `speed` times their own pace."""
    tick = max(SECOND, int(speed * SECOND / TICKS_A_SECOND))
    previous, due = None, time.monotonic()
    for arrival in arrivals:
        if not len(times := arrival.readings.closed):
            yield arrival
            continue
        for first, end in pairwise([0, *(np.flatnonzero(np.diff(times // tick)) + 1), len(times)]):
            now = times.item(end - 1)
            if previous is not None:
                due += min((now - previous) / SECOND / speed, LONGEST_PAUSE_SECONDS / min(speed, 1))
            time.sleep(max(due - time.monotonic(), 0))
            previous = now
            yield arrival.take(np.arange(first, end))
