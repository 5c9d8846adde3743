"""Following a stream: batches in as they arrive, each moment out once."""

from collections import Counter, deque
from collections.abc import Iterator
from contextlib import closing
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np

from fastsum.clock import MINUTE, SECOND, from_datetime, to_datetime
from fastsum.errors import InputError
from fastsum.job.intake import Intake, join, select
from fastsum.job.live.recent import LAST_WORD, Recent
from fastsum.job.live.stream_clock import UNSET, StreamClock, paced
from fastsum.job.observer import Observer
from fastsum.job.offline import prepare
from fastsum.job.request import Request
from fastsum.job.telling import SliceSummary, summary_of
from fastsum.kernels.arrays import Ints
from fastsum.kernels.jit import on_first_compile
from fastsum.moments.bins import FINE
from fastsum.moments.stretches import find_stretches
from fastsum.read import Batch, ReadLog, read_live
from fastsum.store import Store
from fastsum.summary import Moment, Summary
from fastsum.threads import Ahead

GRACE = 3 * SECOND  # a bin stays open this long past its end
LATEST = MINUTE  # a post later than its bin but within this counts in the oldest open one
SAME_MOMENT = 45 * SECOND  # as one that a silence closed early
BATCHES_AHEAD = 4
MOST_WAITING = 200_000  # posts gathered into one step while more are ready


class Follower:
    """An iterator of moments."""

    def __init__(self, request: Request, observer: Observer, *, tail: bool, speed: float | None, keep: bool) -> None:
        self._request, self._observer, self._keep = request, observer, keep
        self._log = ReadLog(observer.notify)
        batches = read_live(request.source, request.reading, self._log, tail=tail)
        self._batches = paced(batches, speed) if speed else batches
        with on_first_compile(observer.compiling):
            self._method = replace(prepare(request), live=True)
        self._intake, self._recent, self._clock = Intake(request, self._method), Recent(self._method), StreamClock()
        self._waiting: list[tuple[Batch, Ints]] = []
        self._withheld: list[tuple[int, int]] = []
        self._done = self._done_in_silence = UNSET  # moments sure by then have been reported
        self._early: deque[int] = deque(maxlen=16)
        self._read, self._counts = 0, Store()  # it holds no posts, and counts them only with `keep`
        self._kept: list[Moment] = []
        self._stopping = False
        self._moments = self._follow()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Moment:
        moment = next(self._moments)
        self._kept += [moment] * self._keep
        return moment

    def stop(self) -> None:
        """End as if the input had: open moments still come. Safe to call from a signal handler or another thread."""
        self._stopping = True

    @property
    def read(self) -> int:
        return self._read

    @property
    def late(self) -> int:
        """Posts that came too late to count."""
        return self._counts.dropped["late"]

    def summary(self) -> Summary:
        if not self._keep:
            raise InputError("a summary needs every moment kept: call follow with keep=True")
        counts, stretches = copy(self._counts), find_stretches(self._counts.volume())
        counts.dropped = counts.dropped + self._log.skipped
        ends = [span.end * MINUTE for span in stretches[:-1]]
        places = np.searchsorted(ends, [from_datetime(moment.time) for moment in self._kept], "right").tolist()
        moments = [replace(moment, stretch=place) for moment, place in zip(self._kept, places, strict=True)]
        told = [SliceSummary(0, sorted(moments, key=lambda moment: moment.time))] if stretches else []
        return summary_of(self._request, counts, self._method, told)

    def _follow(self) -> Iterator[Moment]:
        with closing(Ahead(self._batches, BATCHES_AHEAD)) as batches, on_first_compile(self._observer.compiling):
            for whole in self._until_stopped(batches):
                self._withheld += self._intake.withheld(whole)
                for batch, readings in self._clock.read(whole):
                    if self._waiting and readings[0] < self._waiting[-1][1][-1]:
                        yield from self._step()
                    if readings[0] < self._done:  # the clock was wrong
                        self._done = UNSET
                    self._waiting.append((batch, readings))
                    self._done_in_silence = UNSET
                full = sum(len(readings) for _, readings in self._waiting) >= MOST_WAITING
                if not len(whole.time) and not batches.has_more:
                    yield from self._close_early(self._clock.in_silence())
                elif full or (_closed(self._clock.now) > self._done and not batches.has_more):
                    yield from self._step()
            yield from self._close_early(self._clock.now + LAST_WORD + MINUTE, ended=True)

    def _until_stopped(self, batches: Ahead[Batch]) -> Iterator[Batch]:
        """What had been read by then still counts."""
        to_go = BATCHES_AHEAD
        for batch in batches:
            yield batch
            to_go -= self._stopping
            if self._stopping and (to_go < 0 or not batches.has_more):
                return

    def _step(self) -> Iterator[Moment]:
        if not self._waiting:
            return
        batch, readings = join([batch for batch, _ in self._waiting]), np.concatenate([r for _, r in self._waiting])
        self._waiting = []
        self._take_in(batch, readings)
        done, self._done = self._done, max(_closed(readings.item(-1)), self._done)
        for sure, moment in self._recent.moments(done, self._done):
            if self._is_new(moment):
                yield replace(moment, reported=to_datetime(readings[readings.searchsorted(sure + GRACE)]))
        if self._done:
            self._recent.forget(self._done)

    def _take_in(self, batch: Batch, readings: Ints) -> None:
        rows, dropped = self._intake.wanted(batch)
        timely = rows[batch.time[rows] >= readings[rows] - LATEST]
        self._read += len(batch.time)
        self._counts.dropped += dropped + Counter(late=len(rows) - len(timely))
        batch = select(batch, timely)
        run = self._intake.run(replace(batch, time=np.maximum(batch.time, readings[timely] - GRACE)), batch.time)
        self._recent.add(run, self._withheld)
        if self._keep:
            self._counts.count(run.census)
            self._counts.count_withheld(self._withheld)
        self._withheld = []

    def _close_early(self, now: int, *, ended: bool = False) -> Iterator[Moment]:
        """Go on as if no more posts will come up to `now`, without ruling out a backlog that fills the gap."""
        after = max(self._done, self._done_in_silence)
        if not ended and (now == self._clock.now or _closed(now) <= after):
            return
        yield from self._step()
        for sure, moment in self._recent.moments(max(self._done, after), _closed(now)):
            if self._is_new(moment):
                self._early.append(from_datetime(moment.time))
                latest = max(self._clock.now, from_datetime(moment.time))
                yield replace(moment, reported=to_datetime(latest if ended else max(latest, sure + GRACE)))
        self._done_in_silence = _closed(now)

    def _is_new(self, moment: Moment) -> bool:
        return all(abs(from_datetime(moment.time) - early) > SAME_MOMENT for early in self._early)


def _closed(now: int) -> int:
    """The end of the last bin that takes no more posts."""
    return (now - GRACE) // FINE * FINE
