"""Posts that were read and indexed once, to be asked many questions."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple, Self, Unpack

import numpy as np
import pyarrow as pa

from fastsum.clock import MINUTE, SECOND, to_datetime
from fastsum.errors import InputError
from fastsum.job import offline
from fastsum.job.intake import gathered, holds_keyword
from fastsum.job.observer import Observer
from fastsum.job.request import Request
from fastsum.kernels.arrays import Int64s, strings, to_arrow, to_numpy
from fastsum.kernels.jit import on_first_compile
from fastsum.kernels.strings import locate
from fastsum.options import SummaryOptions, Time, Words
from fastsum.read import Batch, ReadLog
from fastsum.sentences.credits import whole_posts
from fastsum.store import Store
from fastsum.store.duplicates import mark_duplicates
from fastsum.store.rows import page_of
from fastsum.store.runs import Run, Selection
from fastsum.store.spill import SpillFile
from fastsum.summary import Sentence, Summary
from fastsum.text.lexicon import Lexicon, shared_lexicon
from fastsum.text.word_index import BLOCKS, Query, index_of
from fastsum.threads import in_order

MEMORY_BUDGET = 512 << 20  # bytes of posts held; the rest, and their index, are mapped from a temporary file
SEARCHES_KEPT = 4  # so that turning a page does not search again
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
        self._store, self._spill = Store(MEMORY_BUDGET if request.in_files else math.inf), SpillFile()
        self._index: dict[Run, Int64s | tuple[int, int]] = {}  # or where it is in the temporary file
        self._matching = lru_cache(SEARCHES_KEPT)(self._find)
        self._closed = False
        try:
            self._read(batches)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free its memory and its temporary files."""
        self._closed, self._index = True, {}
        self._matching.cache_clear()
        self._store.close()
        self._spill.close()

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
        found = self._search(self.request(since=since, until=until, keywords=keywords), search or "")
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
        request, minutes = self.request(since=since, until=until, keywords=keywords), self._store.census.minutes
        start = int(request.since if math.isfinite(request.since) else minutes[0] * MINUTE)
        end = int(request.until if math.isfinite(request.until) else (minutes[-1] + 1) * MINUTE)
        seconds = step.total_seconds() if isinstance(step, timedelta) else step
        if not max((end - start) / MOST_STEPS, 1) <= seconds * SECOND < 2**48:
            raise InputError(f"step cannot be {step}: give seconds that cut the span in 1 to {MOST_STEPS:,} steps")
        width = round(seconds * SECOND)
        counts = np.zeros(max(-((start - end) // width), 0), np.int64)
        for some in self._search(request, ""):
            steps = (some.times() - start) // width
            counts[steps.min() : steps.max() + 1] += np.bincount(steps - steps.min())
        return Volume(to_datetime(start), timedelta(milliseconds=width), tuple(counts.tolist()))

    def request(self, **options: Any) -> Request:
        if self._closed:
            raise InputError("this archive is closed: ask within the `with` block of fastsum.open")
        return self._request.with_options(options)

    def answer(self, request: Request, observer: Observer) -> Summary:
        """The posts that may matter go the way of freshly read ones, which is why the summary is the same."""
        log = replace(self._log, skipped=self._log.skipped.copy())
        with on_first_compile(observer.compiling):
            return offline.summarize(self._replay(request, log), log, request, observer, assume_sorted=False)

    def time_after(self, posts: int) -> int:
        """The end of the minute by which there are so many posts, or all."""
        minutes, counts, _ = self._store.census
        return (minutes.item(counts[:-1].cumsum().searchsorted(posts)) + 1) * MINUTE

    def _read(self, batches: Iterable[Batch]) -> None:
        def run_of(batch: Batch) -> tuple[Run, tuple[tuple[int, int], ...]]:
            run = Run(batch)
            if self._request.in_files:
                run.compact()
            return run, batch.withheld

        threads = self._request.settings.threads
        for run, withheld in in_order(run_of, gathered(batches), threads, ahead=2):
            self._store.add(run)
            self._store.count_withheld(withheld)
        mark_duplicates(self._store)
        lexicon, runs = self._lexicon(()), self._store.runs
        indexes = in_order(lambda run: index_of(locate([run.table()["text"]]), lexicon), runs, threads)
        for done, (run, index) in enumerate(zip(runs, indexes, strict=True), 1):
            self._index[run] = (
                self._spill.write(pa.record_batch([to_arrow(index.ravel())], [""])) if run.spilled else index
            )
            self._observer.progress("Indexing", done, len(runs))
        pa.default_memory_pool().release_unused()

    def _lexicon(self, keywords: Sequence[str]) -> Lexicon:
        return shared_lexicon(self._request.settings.language, (), tuple(keywords), (), ())

    def _candidates(self, some: Selection, queries: list[Query]) -> Selection:
        if not queries:
            return some
        index = self._index[some.run]
        if isinstance(index, tuple):
            index = to_numpy(self._spill.read(*index)[0], np.int64).reshape(BLOCKS, -1)
        passes = np.logical_and.reduce([query.candidates(index) for query in queries])
        return some._replace(rows=some.rows[passes[some.rows]])

    def _replay(self, request: Request, log: ReadLog) -> Iterator[Batch]:
        """As if the source were read again, with the posts that the request rules out already counted as dropped."""
        keywords, no = request.settings.keywords, np.empty(0, bool)
        queries = [Query(keywords, self._lexicon(()))] if keywords else []
        if withheld := tuple(map(tuple, self._store.withheld.tolist())):
            yield Batch(np.empty(0, np.int64), strings([]), no, no, withheld=withheld)
        log.skipped["time_range"] += self._store.read
        for some in self._store.between(request.since, request.until, with_duplicates=True):
            candidates = self._candidates(some, queries)
            log.skipped["time_range"] -= len(some.rows)
            log.skipped["keyword"] += len(some.rows) - len(candidates.rows)
            if len(candidates.rows):
                yield candidates.batch()

    def _search(self, request: Request, search: str) -> list[Selection]:
        """Of the posts without duplicates."""
        needs = (request.settings.keywords, *((word,) for word in sorted(set(search.split()))))
        if needs := tuple(filter(None, needs)):
            return [run.selection(rows) for run, rows in self._matching(request.since, request.until, needs)]
        return list(self._store.between(request.since, request.until))

    def _find(self, since: float, until: float, needs: tuple[tuple[str, ...], ...]) -> list[tuple[Run, Int64s]]:
        """The rows that hold one phrase of each of the `needs`."""
        lexicons = list(map(self._lexicon, needs))
        queries = [Query(phrases, lexicon) for phrases, lexicon in zip(needs, lexicons, strict=True)]

        def matching(some: Selection) -> tuple[Run, Int64s]:
            rows = self._candidates(some, queries).rows
            for lexicon in lexicons:
                rows = rows[holds_keyword(some.table["text"], rows, lexicon)]
            return some.run, rows

        found = in_order(matching, self._store.between(since, until), self._request.settings.threads)
        return [(run, rows) for run, rows in found if len(rows)]
