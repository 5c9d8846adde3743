"""The recent posts of a live stream, and the moments in them that have become sure."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from fastsum.clock import MINUTE
from fastsum.job.live.stream_clock import UNSET
from fastsum.job.method import Method
from fastsum.job.plan import MARGIN_BEFORE, SLICE_POSTS
from fastsum.moments.papers.spikes import LIVE_WINDOW, LONGEST_SIDE
from fastsum.moments.stretches import QUIET_MINUTES, find_chains
from fastsum.store import Store
from fastsum.store.runs import Run
from fastsum.summary import Moment

BACKGROUND = 12 * MINUTE  # what a moment's words are compared with
STEP_MINUTES = 12 * 60  # of a backlog, at most, in one slice
LANGUAGES_KEPT = 10_000
LAST_WORD = 5 * MINUTE  # after the last post, when every moment is sure


class Recent:
    """Each step opens a slice whose margin holds all that a verdict rests on, so no verdict depends on the steps."""

    def __init__(self, method: Method) -> None:
        self._method = method
        self._store = Store(np.inf)
        self._history = (method.settings.threshold_window or LIVE_WINDOW) + 2 * LONGEST_SIDE  # minutes of volume
        self._strongest = 0.0
        self.newest = UNSET  # the end of the last minute that holds a post
        self.languages: deque[tuple[int, str]] = deque(maxlen=LANGUAGES_KEPT)  # the main one at each event's time
        self.events = 0  # found so far, told or not

    def add(self, run: Run, withheld: list[tuple[int, int]]) -> None:
        self._store.add(run)
        if len(run.census.minutes):
            self.newest = max(self.newest, (run.span[1] + 1) * MINUTE)
        self._store.count_withheld(withheld)

    def moments(self, after: int, until: int) -> Iterator[tuple[int, Moment]]:
        """Those that become sure between two times, each with that time."""
        minutes = self._store.census.minutes
        while after < until:
            ahead = minutes.searchsorted((after - LAST_WORD) // MINUTE)
            if ahead == len(minutes) or minutes[ahead] * MINUTE >= until:
                return
            after = max(after, minutes.item(ahead) * MINUTE)
            firsts, lasts = find_chains(minutes)
            chain = lasts.searchsorted(ahead)
            first, last = minutes.item(firsts[chain]), minutes.item(lasts[chain])
            load = np.minimum(
                self._store.census.dense(after // MINUTE, after // MINUTE + STEP_MINUTES),
                self._method.settings.max_rate,
            )
            full = (after // MINUTE + 1 + int(np.cumsum(load).searchsorted(SLICE_POSTS))) * MINUTE
            end = min(until, full, (last + 1) * MINUTE + LAST_WORD)
            if after == first * MINUTE:
                self._strongest = 0.0
            yield from self._tell(first, after, end)
            after = end

    def _tell(self, first: int, after: int, end: int) -> Iterator[tuple[int, Moment]]:
        method = self._method
        seen = max(after // MINUTE - self._history, first)
        start = max(after // MINUTE - MARGIN_BEFORE, first) * MINUTE
        part = method.slice(self._store, seen, end // MINUTE, start, end, after=after, strongest=self._strongest)
        events = [event._replace(sure=event.sure or event.end) for event in method.events(part)]
        events = sorted((event for event in events if after < event.sure <= end), key=lambda event: event.sure)
        self.events += len(events)
        if not events:
            return
        self.languages.extend((event.time, part.language.code) for event in events)
        for event, size in zip(events, part.count(events)[0], strict=True):
            self._strongest = max(self._strongest, event.strength)
            among = np.zeros(len(part.posts), bool)
            among[part.posts.between(min(event.sure - BACKGROUND, event.start), event.sure)] = True
            scene, _ = method.scene(part.posts, [event], among)
            for moment in method.moments(scene, [size]):
                yield event.sure, moment

    def forget(self, now: int) -> None:
        """Let go of what no later step needs."""
        oldest = now // MINUTE - MARGIN_BEFORE - 1
        self._store = self._store.within(oldest - self._history - QUIET_MINUTES, self.newest // MINUTE + 1)
        self._store.runs = [run for run in self._store.runs if run.span[1] >= oldest]
