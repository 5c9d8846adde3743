"""What a live run has read and reported, from which a summary can be made at any time, on any thread."""

import threading
from bisect import bisect
from collections import Counter, deque
from dataclasses import replace

import numpy as np

from fastsum.clock import MINUTE, from_datetime
from fastsum.job.live.recent import Recent
from fastsum.job.method import Method
from fastsum.job.request import Request
from fastsum.job.telling import SliceSummary, summary_of
from fastsum.kernels.arrays import Bools, Int64s
from fastsum.moments.stretches import find_stretches
from fastsum.store import Store
from fastsum.store.census import take_census
from fastsum.store.flags import REPOST
from fastsum.summary import Moment, Summary

LATEST_MOMENTS = 200
LATEST_MINUTES = 3000  # of those that hold posts


class Record:
    """Unless it is to `keep` everything, it holds only the latest moments and minutes."""

    def __init__(self, request: Request, method: Method, *, keep: bool) -> None:
        self._request, self._method, self._keep = request, method, keep
        self._counts, self._lock = Store(), threading.Lock()  # the store holds no posts
        self._moments: deque[Moment] = deque(maxlen=None if keep else LATEST_MOMENTS)
        self.read = 0

    def count(self, times: Int64s, reposts: Bools, dropped: Counter[str], withheld: list[tuple[int, int]]) -> None:
        with self._lock:
            self.read += len(times) + dropped.total()
            self._counts.dropped += dropped
            self._counts.count(take_census(times, reposts * np.uint8(REPOST))[0])
            self._counts.count_withheld(withheld)
            if not self._keep and len(self._counts.census.minutes) > 2 * LATEST_MINUTES:
                self._counts = self._copy_counts(LATEST_MINUTES)

    def add(self, moment: Moment) -> None:
        with self._lock:
            self._moments.append(moment)

    def summary(self, skipped: Counter[str], recent: Recent, *, whole: bool) -> Summary:
        """`skipped` are the rows that gave no post."""
        with self._lock:
            counts, moments, read = self._copy_counts(0 if whole else LATEST_MINUTES), list(self._moments), self.read
        counts.dropped += skipped
        stretches = find_stretches(counts.volume())
        moments = sorted(moments if whole else moments[-LATEST_MOMENTS:], key=lambda moment: moment.time)
        ends = [stretch.end * MINUTE for stretch in stretches[:-1]]
        places = np.searchsorted(ends, [from_datetime(moment.time) for moment in moments], "right").tolist()
        moments = [replace(moment, stretch=place) for moment, place in zip(moments, places, strict=True)]
        told = [SliceSummary(0, moments, events=recent.events)] if stretches else []
        uses = Counter((bisect(ends, time), code) for time, code in recent.languages.copy())
        # Of a stretch's languages, that of most events comes last, and is the one that counts.
        told += [SliceSummary(place, language=code) for (place, code), _ in uses.most_common()[::-1] if stretches]
        summary = summary_of(self._request, counts, self._method, told)
        return replace(summary, counts=replace(summary.counts, read=read + skipped.total()))

    def _copy_counts(self, latest_minutes: int) -> Store:
        """All of them for 0."""
        census, withheld, copy = self._counts.census.take(slice(-latest_minutes, None)), self._counts.withheld, Store()
        copy.count(census)
        is_cut = len(census.minutes) < len(self._counts.census.minutes)
        copy.count_withheld(withheld[withheld[:, 0] >= census.minutes[0] * MINUTE] if is_cut else withheld)
        copy.dropped = self._counts.dropped.copy()
        return copy
