"""Tells the stretches that are over while later posts are still being read, and lets go of their posts.

Nothing before a long silence depends on anything after it. So files in order of time never need much memory, whose
first use is slow. If a post from before such a silence turns up after all, the files are read again without this.
"""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

from fastsum.clock import MINUTE
from fastsum.job.intake import Tally
from fastsum.job.method import Method
from fastsum.job.plan import Survey
from fastsum.job.request import Request
from fastsum.job.telling import Told, tell
from fastsum.moments.stretches import QUIET_MINUTES, Period, find_chains
from fastsum.store.archive import Archive
from fastsum.store.census import add_up
from fastsum.store.duplicates import overlapping_minutes
from fastsum.store.runs import Run
from fastsum.threads import default_threads

MOST_RUNS = 200  # held without a silence, after which looking for one would cost more than it saves


class OutOfOrderError(Exception):
    """A post belongs to a time that has been told."""


class HeadStart:
    def __init__(self, request: Request, method: Method, archive: Archive) -> None:
        self._request, self._method, self._archive = request, method, archive
        self._threads = request.settings.threads or default_threads()
        self._pool = ThreadPoolExecutor(self._threads)
        self._running: deque[Future[Told]] = deque()
        self._over = Period(0, 0)  # from the first minute told to the last, with the silences around them
        self.told: dict[Period, Future[Told]] = {}  # by the core of the cut

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def after(self, run: Run, tally: Tally, total: Tally) -> None:
        """Call when a run has joined the archive, with its tally and that of all runs."""
        first, end = self._over
        minutes = run.census.minutes
        notices = (time // MINUTE for time, _ in tally.withheld)
        if minutes.searchsorted(first) < minutes.searchsorted(end) or any(first <= minute < end for minute in notices):
            raise OutOfOrderError
        if not len(minutes) or minutes[-1] < end or len(self._archive.runs) > MOST_RUNS:
            return
        if all(held.span[0] + QUIET_MINUTES >= minutes[0] for held in self._archive.runs):
            return  # nothing held is old enough to be over, as with rows in random order
        survey = Survey(self._request, total, add_up(run.census for run in self._archive.runs)).within(
            end, minutes[-1] + 1
        )
        busy = survey.volume.minutes
        lasts = busy[find_chains(busy)[1]]
        if not len(over := lasts[lasts + QUIET_MINUTES < minutes[0]]) or len(overlapping_minutes(self._archive)):
            return
        self._over = Period(first or busy.item(0) - QUIET_MINUTES, over.item(-1) + QUIET_MINUTES + 1)
        supply = survey.supply(self._archive.release(*self._over), self._method)
        for cut in survey.within(*self._over).cuts():
            self.told[cut.core] = self._pool.submit(lambda cut: tell(self._method, cut.slice(supply), cut), cut)
            self._running.append(self.told[cut.core])
        while len(self._running) > 2 * self._threads:
            self._running.popleft().result()
