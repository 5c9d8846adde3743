"""Tells the episodes that are over while later posts are still being read, and lets go of their posts.

Nothing before a hard silence depends on anything after it, so files in order of time need little memory. That is
faster too, as the system is slow to hand out memory for the first time. If a later row changes an episode that has
been told, the files are read again without a head start.
"""

from concurrent.futures import Future
from copy import copy
from functools import partial

from fastsum.clock import MINUTE
from fastsum.job.method import Method
from fastsum.job.plan import plan_slices
from fastsum.job.telling import SliceSummary, tell
from fastsum.moments.slices import Slice
from fastsum.moments.stretches import QUIET_MINUTES, Period, find_episodes
from fastsum.store import Store
from fastsum.store.duplicates import overlapping_minutes
from fastsum.store.runs import Run
from fastsum.threads import Tasks

MOST_RUNS = 200  # held without a silence, after which looking for one would cost more than it saves
MINUTES_A_PAUSE = 50_000  # a look goes over every minute so far, so it waits one run for each so many


class OutOfOrderError(Exception):
    """A post belongs to a time that has been told."""


def _extent(part: Slice) -> tuple[int, ...]:
    return part.first_minute, part.end_minute, part.start, part.end, *part.core


class HeadStart:
    def __init__(self, method: Method, store: Store) -> None:
        self._method, self._store = method, store
        self._tasks = Tasks(method.settings.threads)
        self._over = Period(0, 0)  # from the first minute told to the last, with the silence after it
        self._pause = 0  # runs before the next look for a silence
        self._told: dict[tuple[int, ...], Future[SliceSummary]] = {}

    def close(self) -> None:
        self._tasks.close()

    def tell(self, part: Slice) -> SliceSummary:
        """The result for any slice of the whole recording, whether it was told early or not."""
        if early := self._told.get(_extent(part)):
            return early.result().of_stretch(part.stretch)
        if part.start < self._over.end * MINUTE and part.end > self._over.first * MINUTE:
            raise OutOfOrderError
        return tell(self._method, part)

    def after(self, run: Run, withheld: list[tuple[int, int]]) -> None:
        """Call when a run, and the notices of withheld posts that came with it, have joined the store."""
        (first, end), store = self._over, self._store
        minutes = run.census.minutes
        notices = (time // MINUTE for time, _ in withheld)
        if minutes.searchsorted(first) < minutes.searchsorted(end) or any(first <= minute < end for minute in notices):
            raise OutOfOrderError
        if not len(minutes) or minutes[-1] < end or len(store.runs) > MOST_RUNS:
            return
        if all(held.span[0] + QUIET_MINUTES >= minutes[0] for held in store.runs):
            return  # nothing held is old enough to be over, as with rows in random order
        if self._pause:
            self._pause -= 1
            return
        untold, self._pause = store.within(end, minutes[-1] + 1), len(store.census.minutes) // MINUTES_A_PAUSE
        # Time is taken to have got as far as the run's first post: a few later ones may have wrong clocks.
        episodes = find_episodes(untold.volume().within(end, minutes[0] + 1))
        if len(episodes) < 2 or len(overlapping_minutes(store)):
            return
        end = episodes[-2].minutes.item(-1) + QUIET_MINUTES
        parts = plan_slices(untold.within(self._over.end, end), self._method)
        self._over = Period(first or parts[0].start // MINUTE, end)
        store.release(*self._over)
        for part in parts:
            self._told[_extent(part)] = self._tasks.submit(partial(tell, self._method), copy(part))
        while len(self._tasks.running) > self._tasks.threads + 1:
            self._tasks.running.popleft().result()
