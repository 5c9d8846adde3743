"""What an open archive can be asked."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple, Self, Unpack

import numpy as np

from fastsum.clock import MINUTE, SECOND, to_datetime
from fastsum.errors import InputError
from fastsum.job import offline
from fastsum.job.archive.indexed import IndexedPosts
from fastsum.job.observer import Observer
from fastsum.job.request import Request
from fastsum.kernels.first_run import compiling_ahead
from fastsum.options import SummaryOptions, Time, Words
from fastsum.read import Batch, ReadLog
from fastsum.sentences.credits import whole_posts
from fastsum.store.rows import page_of
from fastsum.store.runs import Selection
from fastsum.summary import Sentence, Summary

MOST_STEPS = 1_000_000


class Page(NamedTuple):
    posts: tuple[Sentence, ...]  # whole, in order of time
    total: int  # on all pages


class Volume(NamedTuple):
    start: datetime
    step: timedelta
    counts: tuple[int, ...]


class Archive:
    """What `fastsum.open` returns. Its methods may be called from several threads at once."""

    def __init__(self, batches: Iterable[Batch], log: ReadLog, request: Request, observer: Observer) -> None:
        self._request, self._log, self._observer = replace(request, indexed=True), log, observer
        self._posts, self._closed = IndexedPosts(request), False
        try:
            self._posts.read(batches, observer)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free its memory and its temporary files."""
        self._closed = True
        self._posts.close()

    def summarize(self, *, observer: Observer | None = None, **options: Unpack[SummaryOptions]) -> Summary:
        """What `fastsum.summarize` would give. The options given to `open` are the defaults."""
        return self.answer(self.request(**options), observer or self._observer)

    def posts(
        self,
        *,
        since: Time | None = None,
        until: Time | None = None,
        keywords: Words | None = None,
        search: str | None = None,
        offset: int = 0,
        limit: int = 50,
    ) -> Page:
        """One page of the posts that hold any of the `keywords`, and every word of `search`. Reposts are among them."""
        if offset < 0 or limit < 0:
            raise InputError(f"offset ({offset}) and limit ({limit}) cannot be below 0")
        found = list(self._search(self.request(since=since, until=until, keywords=keywords), search or ""))
        return Page(tuple(whole_posts(*page_of(found, offset, limit))), sum(len(some.rows) for some in found))

    def volume(
        self,
        *,
        since: Time | None = None,
        until: Time | None = None,
        step: float | timedelta = 60,
        keywords: Words | None = None,
    ) -> Volume:
        """Posts in each `step` of seconds, from `since` or the first post's minute, up to `until` or the last's."""
        request, minutes = self.request(since=since, until=until, keywords=keywords), self._posts.store.census.minutes
        start = int(request.since if math.isfinite(request.since) else minutes[0] * MINUTE)
        end = int(request.until if math.isfinite(request.until) else (minutes[-1] + 1) * MINUTE)
        seconds = step.total_seconds() if isinstance(step, timedelta) else step
        if not max((end - start) / MOST_STEPS, 1) <= seconds * SECOND < 2**48:
            raise InputError(f"step cannot be {step}: give seconds that cut the span in 1 to {MOST_STEPS:,} steps")
        width = round(seconds * SECOND)
        counts = np.zeros(max(-((start - end) // width), 0), np.int64)
        for some in self._search(request):
            steps = (some.times() - start) // width
            counts[steps.min() : steps.max() + 1] += np.bincount(steps - steps.min())
        return Volume(to_datetime(start), timedelta(milliseconds=width), tuple(counts.tolist()))

    def request(self, **options: Any) -> Request:
        """The options, checked and joined to those given to `open`."""
        if self._closed:
            raise InputError("this archive is closed: ask within the `with` block of fastsum.open")
        return self._request.with_options(options)

    def answer(self, request: Request, observer: Observer) -> Summary:
        """The posts that may matter go the way of freshly read ones, which is why the summary is the same."""
        log = replace(self._log, skipped=self._log.skipped.copy())
        with compiling_ahead(observer.compiling, request.settings.method, request.settings.threads):
            return offline.summarize(self._posts.replay(request, log), log, request, observer, assume_sorted=False)

    def time_after(self, posts: int) -> int:
        """The end of the minute by which there are so many posts, or all."""
        minutes, counts, _ = self._posts.store.census
        return (minutes.item(counts[:-1].cumsum().searchsorted(posts)) + 1) * MINUTE

    def _search(self, request: Request, search: str = "") -> Iterator[Selection]:
        needs = (tuple(request.settings.keywords), *((word,) for word in sorted(set(search.split()))))
        return self._posts.search(request.since, request.until, tuple(filter(None, needs)))
