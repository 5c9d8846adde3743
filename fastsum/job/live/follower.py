"""Following a stream: posts in as they arrive, each moment out once."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise, takewhile
from typing import Self

import numpy as np

from fastsum.clock import MINUTE, SECOND, from_datetime, to_datetime
from fastsum.errors import InputError
from fastsum.job.intake import Intake
from fastsum.job.live import arrivals
from fastsum.job.live.arrivals import REASONS, Arrival, Sequencer, join_arrivals, paced
from fastsum.job.live.recent import LAST_WORD, Recent
from fastsum.job.live.record import Record
from fastsum.job.live.stream_clock import GRACE, TIMELY, UNSET
from fastsum.job.observer import Observer
from fastsum.job.offline import prepare
from fastsum.job.offsets import with_offset
from fastsum.job.request import Request
from fastsum.kernels.first_run import compiling_ahead
from fastsum.read import Batch, ReadLog, read_live
from fastsum.summary import Moment, Summary
from fastsum.threads import Ahead

STEP = 5 * SECOND  # of the stream's time, between two looks for moments
SAME_MOMENT = 45 * SECOND  # two reports this close may be of one event
MAIN_KEYWORDS = 3  # which they are, if they share a word of these
REMEMBERED = 64  # reports, setbacks of the clock, and arrivals
BATCHES_AHEAD = 4
MOST_WAITING = 200_000  # posts gathered into one step while more are ready


class Follower:
    """An iterator of moments."""

    def __init__(self, request: Request, observer: Observer, *, tail: bool, speed: float | None, keep: bool) -> None:
        self._observer, self._keep, self._speed = observer, keep, speed
        self._log = ReadLog(observer.notify)
        self._batches = read_live(request.source, request.reading, self._log, tail=tail)
        self._compiling = partial(compiling_ahead, cache(observer.compiling), request.settings.method, None)
        with self._compiling():
            method = replace(prepare(request), live=True)
        self._intake, self._recent = Intake(request, method), Recent(method)
        self._record, self._pace = Record(request, method, keep=keep), _Pace()
        self._waiting: list[Arrival] = []
        self._withheld: list[tuple[int, int]] = []
        self._now = self._closed = UNSET  # the clock's last readings
        self._done = self._done_in_silence = UNSET  # moments sure by then have been reported
        self._shifts = deque([(UNSET, 0)], REMEMBERED)  # each shift of the clock, with the time when it began
        self._reports: deque[tuple[Moment, int, bool]] = deque(maxlen=REMEMBERED)  # with its shift, and if early
        self._stopping = False
        self._moments = self._follow()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Moment:
        moment = with_offset(next(self._moments), self._log)
        self._record.add(moment)
        return moment

    def stop(self) -> None:
        """End as if the input had: open moments still come. Safe to call from a signal handler or another thread."""
        self._stopping = True

    @property
    def read(self) -> int:
        return self._record.read

    def summary(self) -> Summary:
        """Every moment so far."""
        if not self._keep:
            raise InputError("a summary needs every moment kept: call follow with keep=True")
        return self._summary(whole=True)

    def latest(self) -> Summary:
        """The last 200 moments, with the recent volume and all counts so far. Safe to call from another thread."""
        return self._summary(whole=False)

    def _summary(self, *, whole: bool) -> Summary:
        summary = self._record.summary(self._log.skipped.copy(), self._recent, whole=whole)
        return replace(summary, offsets=self._log.offsets)

    def _follow(self) -> Iterator[Moment]:
        source: Iterable[Arrival] = Sequencer(self._observer.notify).arrivals(self._until_stopped())
        if self._speed:
            source = takewhile(lambda _: not self._stopping, paced(source, self._speed))
        with self._compiling(), closing(Ahead(source, BATCHES_AHEAD)) as ahead:
            for arrival in ahead:
                self._withheld += self._intake.withheld(arrival.batch)
                if has_posts := len(arrival.batch.time) > 0:
                    self._waiting.append(arrival)
                    self._now, self._closed = arrival.readings.now.item(-1), arrival.readings.closed.item(-1)
                    self._done_in_silence = UNSET
                    self._pace.note(self._closed)
                is_full = sum(len(waiting.batch.time) for waiting in self._waiting) >= MOST_WAITING
                if is_full or (not ahead.has_more and (not has_posts or _last_step(self._closed) > self._done)):
                    yield from self._step()
                if not has_posts and not ahead.has_more and (passed := self._pace.time_in_silence()):
                    yield from self._close_early(self._closed + passed)
            yield from self._step()
            yield from self._close_early(max(self._now, self._recent.newest) + LAST_WORD + MINUTE, ended=True)

    def _until_stopped(self) -> Iterator[Batch]:
        """What had arrived by then still counts."""
        to_go = BATCHES_AHEAD
        for batch in self._batches:
            yield batch
            to_go -= self._stopping
            if self._stopping and (to_go <= 0 or not len(batch.time)):
                return

    def _step(self) -> Iterator[Moment]:
        if not self._waiting:
            return
        arrival, self._waiting = join_arrivals(self._waiting), []
        self._take_in(arrival)
        readings = arrival.readings
        done, self._done = self._done, _last_step(self._closed)
        for sure, moment in self._recent.moments(done, self._done):
            yield from self._report(moment, readings.now.item(readings.closed.searchsorted(sure)), early=False)
        self._recent.forget(self._done)

    def _take_in(self, arrival: Arrival) -> None:
        shifts = arrival.readings.shift
        for row in np.flatnonzero(np.diff(shifts, prepend=self._shifts[-1][1])):
            self._shifts.append((arrival.readings.time.item(row), shifts.item(row)))
        rows, dropped = self._intake.wanted(arrival.batch)
        verdicts = arrival.readings.verdict[rows]
        dropped.update({reason: int(np.count_nonzero(verdicts == verdict)) for verdict, reason in REASONS.items()})
        batch, readings = arrival.take(rows[verdicts == TIMELY])
        self._recent.add(self._intake.run(replace(batch, time=readings.time), batch.time), self._withheld)
        withheld = [(when - self._shifts[-1][1], posts) for when, posts in self._withheld]
        self._record.count(readings.time - readings.shift, batch.repost, dropped, withheld)
        self._withheld = []

    def _close_early(self, until: int, *, ended: bool = False) -> Iterator[Moment]:
        """Go on as if no more posts will come up to that time, without ruling out a backlog that fills the gap."""
        after = max(self._done, self._done_in_silence)
        for sure, moment in self._recent.moments(after, _last_step(until)):
            latest = max(self._now, from_datetime(moment.time))
            yield from self._report(moment, latest if ended else max(latest, sure + GRACE), early=True)
        self._done_in_silence = max(after, _last_step(until))

    def _report(self, moment: Moment, now: int, *, early: bool) -> Iterator[Moment]:
        """The moment at its posts' own times, unless it has just been reported in other words, or by a silence."""
        began = from_datetime(moment.time)
        shift = next((shift for since, shift in reversed(self._shifts) if since <= began), 0)
        time, start, end = (to_datetime(from_datetime(t) - shift) for t in (moment.time, moment.start, moment.end))
        for other, its_shift, was_early in self._reports:
            is_repeat = (was_early and its_shift == shift) or not _main_words(other).isdisjoint(_main_words(moment))
            if is_repeat and abs(from_datetime(other.time) - from_datetime(time)) <= SAME_MOMENT:
                return
        moment = replace(moment, time=time, start=start, end=end, reported=to_datetime(now - shift))
        self._reports.append((moment, shift, early))
        yield moment


class _Pace:
    """How fast the stream's time has been passing by the wall clock."""

    def __init__(self) -> None:
        self._arrivals: deque[tuple[float, int]] = deque(maxlen=REMEMBERED)  # (wall time, stream time)

    def note(self, stream_time: int) -> None:
        self._arrivals.append((time.monotonic(), stream_time))

    def time_in_silence(self) -> int:
        """The stream time that must have passed since the last post; 0 while the wait is an ordinary one."""
        if not self._arrivals:
            return 0
        (wall_then, then), (wall, now) = self._arrivals[0], self._arrivals[-1]
        waits = sorted(later - earlier for (earlier, _), (later, _) in pairwise(self._arrivals))
        usual = waits[-2] if len(waits) > 1 else 0  # a collector that polls is silent again and again
        if (silence := time.monotonic() - wall) < arrivals.SILENCE_SECONDS + usual:
            return 0
        return int(silence * max((now - then) / (wall - wall_then + arrivals.SILENCE_SECONDS), SECOND))


def _main_words(moment: Moment) -> set[str]:
    return set(" ".join(moment.keywords[:MAIN_KEYWORDS]).casefold().split())


def _last_step(closed: int) -> int:
    return closed // STEP * STEP
