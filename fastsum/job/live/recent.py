"""The recent posts of a live stream, and the moments in them that have become sure."""

from collections import deque
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.job.live.stream_clock import UNSET
from fastsum.job.method import Method
from fastsum.job.plan import MARGIN_BEFORE, SLICE_POSTS
from fastsum.moments.papers.spikes import LIVE_WINDOW, LONGEST_SIDE
from fastsum.moments.stretches import QUIET_MINUTES, find_chains, find_episodes
from fastsum.sentences.repeats import Quotes
from fastsum.store import Store
from fastsum.store.runs import Run
from fastsum.summary import Moment

BACKGROUND = 12 * MINUTE  # what a moment's words are compared with, unless its detector has done so
STEP_MINUTES = 12 * 60  # of a backlog, at most, in one slice that counts in minutes
FIRST_SETTLED = 250  # posts
LANGUAGES_KEPT = 10_000
LAST_WORD = 5 * MINUTE  # after the last post, when every moment is sure
SMALL_RUN, MOST_SMALL_RUNS = 2000, 16  # each step adds a run, and each run has a fixed cost in every later step
NEVER = 2**40  # a minute


class _Reach(NamedTuple):
    """In minutes: where the slices for some steps begin, the last of those steps, and a time before all of them."""

    volume: int
    posts: int
    last: int
    settled: int


class Recent:
    """Each step opens a slice whose margin holds all that a verdict rests on, so no verdict depends on the steps."""

    def __init__(self, method: Method) -> None:
        self._method = method
        self._store = Store(np.inf)
        self._history = (method.settings.threshold_window or LIVE_WINDOW) + 2 * LONGEST_SIDE  # minutes of volume
        self._memory: dict[str, Any] = {}
        self._quotes = Quotes()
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
            reach = self._reach_in_posts(after) if self._method.margins else self._reach_in_minutes(after, int(ahead))
            end = min(until, reach.last * MINUTE)
            yield from self._tell(reach, after, end)
            after = end

    def _reach_in_minutes(self, after: int, ahead: int) -> _Reach:
        census, now = self._store.census, after // MINUTE
        firsts, lasts = find_chains(census.minutes)
        chain = lasts.searchsorted(ahead)
        first, last = census.minutes.item(firsts[chain]), census.minutes.item(lasts[chain])
        load = np.minimum(census.dense(now, now + STEP_MINUTES), self._method.settings.max_rate)
        full = now + 1 + int(np.cumsum(load).searchsorted(SLICE_POSTS))
        end = min(full, last + 1 + LAST_WORD // MINUTE)
        return _Reach(max(now - self._history, first), max(now - MARGIN_BEFORE, first), end, first)

    def _reach_in_posts(self, after: int) -> _Reach:
        """Slices begin at one minute until they hold two margins, and then one margin back from there.

        Each time their posts double, the kind of event and the language are settled anew. So all of that follows from
        the posts alone, and not from the batches in which they came.
        """
        assert self._method.margins
        episodes, now, margin = find_episodes(self._store.census), after // MINUTE, self._method.margins.before
        later = [episode.minutes.item(0) for episode in episodes if episode.minutes[0] > now]
        episode = episodes[max(len(episodes) - len(later) - 1, 0)]
        before = np.append(0, np.cumsum(self._method.sampling.sizes(episode)))
        first, size, start = 0, FIRST_SETTLED, episode.minutes.item(0)
        settled = start
        while (full := int(before.searchsorted(before[first] + size))) < len(before):
            if (last := episode.minutes.item(full - 1) + 1) > now:
                return _Reach(start, start, last, settled)
            if size < 2 * margin:
                size, settled = min(2 * size, 2 * margin), last
            else:
                first, size = (
                    max(int(before.searchsorted(before[full] - margin, "right")) - 1, first + 1),
                    FIRST_SETTLED,
                )
                start = settled = episode.minutes.item(min(first, len(episode.minutes) - 1))
        return _Reach(start, start, min(later, default=NEVER), settled)

    def _tell(self, reach: _Reach, after: int, end: int) -> Iterator[tuple[int, Moment]]:
        method = self._method
        steps: dict[str, Any] = {"after": after, "memory": self._memory, "settled": reach.settled * MINUTE}
        if reach.settled > reach.posts:
            steps["stretch_minutes"] = reach.posts, reach.settled
        part = method.slice(self._store, reach.volume, end // MINUTE, reach.posts * MINUTE, end, **steps)
        events = [event._replace(sure=event.sure or event.end) for event in method.events(part)]
        events = sorted((event for event in events if after < event.sure <= end), key=lambda event: event.sure)
        self.events += len(events)
        if not events:
            return
        self.languages.extend((event.time, part.language.code) for event in events)
        for event, size in zip(events, part.count(events)[0], strict=True):
            among = np.zeros(len(part.posts), bool)
            among[part.posts.between(min(event.sure - BACKGROUND, event.start), event.sure)] = True
            scene, _ = method.scene(part.posts, [event], among)
            scene.quotes = self._quotes
            for moment in method.moments(scene, [size]):
                yield event.sure, moment

    def forget(self, now: int) -> None:
        """Let go of what no later step needs."""
        if not len(self._store.census.minutes):
            return
        oldest = self._reach_in_posts(now).posts if self._method.margins else now // MINUTE - MARGIN_BEFORE - 1
        counted = oldest if self._method.margins else oldest - self._history - QUIET_MINUTES
        self._store = self._store.within(counted, self.newest // MINUTE + 1)
        runs = [run for run in self._store.runs if run.span[1] >= oldest]
        self._store.runs = []
        for (_, is_small), group in groupby(runs, lambda run: (run.kind, len(run.table()) < SMALL_RUN)):
            alike = list(group)
            if is_small and len(alike) > MOST_SMALL_RUNS:
                alike = [alike[0].with_rows_of([run.selection(np.arange(len(run.table()))) for run in alike])]
            self._store.runs += alike
