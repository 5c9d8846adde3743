"""The main job in one process: read into a store, and tell its slices on threads."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import replace
from typing import TypeVar

import pyarrow as pa

from fastsum.errors import InputError
from fastsum.job.head_start import HeadStart
from fastsum.job.intake import Intake, gathered, select
from fastsum.job.method import Method
from fastsum.job.observer import Observer
from fastsum.job.offsets import with_offsets
from fastsum.job.plan import plan_slices
from fastsum.job.request import Request, make_request
from fastsum.job.telling import find_scene, summary_of
from fastsum.moments.slices import Slice
from fastsum.read import Batch, ReadLog, read_posts
from fastsum.sentences.narrowing import Corpus, corpus_of
from fastsum.store import Store
from fastsum.store.duplicates import mark_duplicates
from fastsum.store.runs import Run
from fastsum.summary import Summary
from fastsum.threads import in_order

Result = TypeVar("Result")
ROOMY_BYTES = 64 << 20  # while the store holds less, its text is not worth trimming


def _fill(
    store: Store, batches: Iterable[Batch], log: ReadLog, intake: Intake, head_start: HeadStart | None = None
) -> None:
    def take(batch: Batch) -> tuple[Run, Counter[str], list[tuple[int, int]]]:
        rows, dropped = intake.wanted(batch) if intake.filters else (None, Counter())
        run = intake.run(batch if rows is None else select(batch, rows))
        if intake.request.owns_text and store.size > ROOMY_BYTES:
            intake.trim(run)
        return run, dropped, intake.withheld(batch)

    for run, dropped, withheld in in_order(take, gathered(batches), intake.request.settings.threads, ahead=2):
        store.add(run)
        store.dropped += dropped
        store.count_withheld(withheld)
        if head_start:
            head_start.after(run, withheld)
    store.dropped += log.skipped
    mark_duplicates(store)


def _store_for(request: Request) -> Store:
    return Store(None if request.owns_text else math.inf)


@contextmanager
def stored(batches: Iterable[Batch], log: ReadLog, request: Request, method: Method) -> Iterator[Store]:
    with _store_for(request) as store:
        _fill(store, batches, log, Intake(request, method))
        yield store


def over_slices(work: Callable[[Slice], Result], store: Store, method: Method, observer: Observer) -> list[Result]:
    pa.default_memory_pool().release_unused()  # the readers' buffers, which the slices' arrays cannot reuse
    slices, results = plan_slices(store, method), []
    observer.progress("Summarizing", 0, len(slices))
    for result in in_order(work, map(copy, slices), method.settings.threads):  # a copy's tokens are freed with it
        results.append(result)
        observer.progress("Summarizing", len(results), len(slices))
    return results


def prepare(request: Request) -> Method:
    """The method, with the corpus of earlier events if it names any."""
    method = Method(request.settings)
    if paths := request.settings.keyword_corpus:
        earlier = replace(make_request(list(paths), {}), settings=request.settings, reading=request.reading)
        log = ReadLog()
        with stored(read_posts(earlier.source, earlier.reading, log), log, earlier, method) as store:
            parts = over_slices(lambda part: corpus_of(find_scene(method, part)[0]), store, method, Observer())
        method.corpus = Corpus(sum(part.documents for part in parts), sum((part.holding for part in parts), Counter()))
        if not method.corpus.documents:
            raise InputError("the keyword corpus has no moments: name the posts of an earlier event")
    return method


def summarize(
    batches: Iterable[Batch], log: ReadLog, request: Request, observer: Observer, *, assume_sorted: bool
) -> Summary:
    """With `assume_sorted`, slices are told while reading goes on, and a post out of order raises OutOfOrderError."""
    method = prepare(request)
    with _store_for(request) as store, closing(HeadStart(method, store)) as head_start:
        _fill(store, batches, log, Intake(request, method), head_start if assume_sorted else None)
        results = over_slices(head_start.tell, store, method, observer)
    for result in results:
        for stage, seconds in result.seconds.items():
            observer.spent(stage, seconds)
    return with_offsets(summary_of(request, store, method, results), log)
