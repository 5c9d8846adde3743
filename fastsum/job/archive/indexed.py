"""All the posts of a source, with an index of their words."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa

from fastsum.job.intake import gathered, holds_keyword
from fastsum.job.observer import Observer
from fastsum.job.request import Request
from fastsum.kernels.arrays import Int64s, strings, to_arrow, to_numpy
from fastsum.kernels.strings import locate
from fastsum.read import Batch, ReadLog
from fastsum.store import Store
from fastsum.store.duplicates import mark_duplicates
from fastsum.store.runs import Run, Selection
from fastsum.store.spill import SpillFile
from fastsum.text.lexicon import Lexicon, shared_lexicon
from fastsum.text.word_index import BLOCKS, Query, index_of
from fastsum.threads import in_order

MEMORY_BUDGET = 512 << 20  # bytes of posts held; the rest, and their index, are mapped from a temporary file
SEARCHES_KEPT = 4  # so that turning a page does not search again

Needs = tuple[tuple[str, ...], ...]  # a post must hold one phrase of each


class IndexedPosts:
    """Nothing changes once it has been read, so threads may share it."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self.store, self._spill = Store(MEMORY_BUDGET if request.in_files else math.inf), SpillFile()
        self._index: dict[Run, Int64s | tuple[int, int]] = {}  # or where it is in the temporary file
        self._rows_with = lru_cache(SEARCHES_KEPT)(self._find)

    def read(self, batches: Iterable[Batch], observer: Observer) -> None:
        def run_of(batch: Batch) -> tuple[Run, tuple[tuple[int, int], ...]]:
            run = Run(batch)
            if self._request.in_files:
                run.compact()
            return run, batch.withheld

        threads = self._request.settings.threads
        for run, withheld in in_order(run_of, gathered(batches), threads, ahead=2):
            self.store.add(run)
            self.store.count_withheld(withheld)
        mark_duplicates(self.store)
        pa.default_memory_pool().release_unused()  # the readers' buffers
        lexicon, runs = self._lexicon(()), self.store.runs
        indexes = in_order(lambda run: index_of(locate([run.table()["text"]]), lexicon), runs, threads)
        for done, (run, index) in enumerate(zip(runs, indexes, strict=True), 1):
            table = pa.record_batch([to_arrow(index.ravel())], ["index"])
            self._index[run] = self._spill.write(table) if run.spilled else index
            observer.progress("Indexing", done, len(runs))

    def close(self) -> None:
        self._index = {}
        self._rows_with.cache_clear()
        self.store.close()
        self._spill.close()

    def replay(self, request: Request, log: ReadLog) -> Iterator[Batch]:
        """As if the source were read again. Most posts that the request rules out are only counted, in the log."""
        keywords, no = request.settings.keywords, np.empty(0, bool)
        queries = [Query(keywords, self._lexicon(()))] if keywords else []
        if withheld := tuple(map(tuple, self.store.withheld.tolist())):
            yield Batch(np.empty(0, np.int64), strings([]), no, no, withheld=withheld)
        log.skipped["time_range"] += self.store.read
        for some in self.store.between(request.since, request.until, with_duplicates=True):
            candidates = self._candidates(some, queries)
            log.skipped["time_range"] -= len(some.rows)
            log.skipped["keyword"] += len(some.rows) - len(candidates.rows)
            if len(candidates.rows):
                yield candidates.batch()

    def search(self, since: float, until: float, needs: Needs) -> Iterator[Selection]:
        """Without duplicates."""
        if not needs:
            return self.store.between(since, until)
        return (run.selection(rows) for run, rows in self._rows_with(since, until, needs))

    def _find(self, since: float, until: float, needs: Needs) -> list[tuple[Run, Int64s]]:
        lexicons = list(map(self._lexicon, needs))
        queries = [Query(phrases, lexicon) for phrases, lexicon in zip(needs, lexicons, strict=True)]

        def matching(some: Selection) -> tuple[Run, Int64s]:
            rows = self._candidates(some, queries).rows
            for lexicon in lexicons:
                rows = rows[holds_keyword(some.table["text"], rows, lexicon)] if len(rows) else rows
            return some.run, rows

        found = in_order(matching, self.store.between(since, until), self._request.settings.threads)
        return [(run, rows) for run, rows in found if len(rows)]

    def _candidates(self, some: Selection, queries: list[Query]) -> Selection:
        if not queries:
            return some
        index = self._index[some.run]
        if isinstance(index, tuple):
            index = to_numpy(self._spill.read(*index)[0], np.int64).reshape(BLOCKS, -1)
        passes = np.logical_and.reduce([query.candidates(index) for query in queries])
        return some._replace(rows=some.rows[passes[some.rows]])

    def _lexicon(self, keywords: Sequence[str]) -> Lexicon:
        return shared_lexicon(self._request.settings.language, (), tuple(keywords), (), ())
