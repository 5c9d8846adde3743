"""Tells the stretches that are over while later posts are still being read, and lets go of their posts.

Nothing before a long silence depends on anything after it, so files in order of time need little memory. That is
faster too, as the system is slow to hand out memory for the first time. If a post from before such a silence turns up
after all, the files are read again without a head start.
"""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

from fastsum.clock import MINUTE
from fastsum.job.method import Method
from fastsum.job.plan import plan_slices
from fastsum.job.telling import SliceSummary, tell
from fastsum.moments.slices import Slice
from fastsum.moments.stretches import QUIET_MINUTES, Period, find_chains
from fastsum.store import Store
from fastsum.store.duplicates import overlapping_minutes
from fastsum.store.runs import Run
from fastsum.threads import default_threads

MOST_RUNS = 200  # held without a silence, after which looking for one would cost more than it saves


class OutOfOrderError(Exception):
    """A post belongs to a time that has been told."""


class HeadStart:
    def __init__(self, method: Method, store: Store) -> None:
        self._method, self._store = method, store
        self._threads = method.settings.threads or default_threads()
        self._pool = ThreadPoolExecutor(self._threads)
        self._running: deque[Future[SliceSummary]] = deque()
        self._over = Period(0, 0)  # from the first minute told to the last, with the silences around them
        self._told: dict[tuple[int, int], Future[SliceSummary]] = {}  # by the slice's core

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def tell(self, part: Slice) -> SliceSummary:
        """The result for any slice of the whole recording, whether it was told early or not."""
        early = self._told.get(part.core)
        return early.result().of_stretch(part.stretch) if early else tell(self._method, part)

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
        untold = store.within(end, minutes[-1] + 1)
        busy = untold.volume().minutes
        lasts = busy[find_chains(busy)[1]]
        if not len(over := lasts[lasts + QUIET_MINUTES < minutes[0]]) or len(overlapping_minutes(store)):
            return
        self._over = Period(first or busy.item(0) - QUIET_MINUTES, over.item(-1) + QUIET_MINUTES + 1)
        store.release(*self._over)
        for part in plan_slices(untold.within(*self._over), self._method):
            self._told[part.core] = self._pool.submit(tell, self._method, part)
            self._running.append(self._told[part.core])
        while len(self._running) > 2 * self._threads:
            self._running.popleft().result()
