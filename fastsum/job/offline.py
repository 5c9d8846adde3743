"""The main job in one process: read into an archive, and tell its slices on threads."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import TypeVar

import pyarrow as pa

from fastsum.errors import InputError
from fastsum.job.head_start import HeadStart
from fastsum.job.intake import Intake, Tally, select
from fastsum.job.method import Method
from fastsum.job.observer import Observer
from fastsum.job.plan import Cut, Survey
from fastsum.job.request import Request, make_request
from fastsum.job.telling import Told, find_scene, summary_of, tell
from fastsum.moments.slices import Slice, Supply
from fastsum.read import Batch, ReadLog, read_posts
from fastsum.sentences.narrowing import Corpus, corpus_of
from fastsum.store.archive import Archive
from fastsum.store.census import Census, add_up
from fastsum.store.duplicates import mark_duplicates
from fastsum.store.runs import Run
from fastsum.summary import Summary
from fastsum.threads import in_order

Result = TypeVar("Result")
ROOMY_BYTES = 64 << 20  # while the archive holds less, its text is not worth trimming


def _take_in(
    batches: Iterable[Batch],
    log: ReadLog,
    request: Request,
    method: Method,
    archive: Archive,
    head_start: HeadStart | None = None,
) -> Survey:
    intake = Intake(request, method)

    def take(batch: Batch) -> tuple[Run, Tally]:
        rows, tally = intake.wanted(batch)
        # A frame's text is the caller's memory: there is nothing to gain from leaving any of it out.
        return intake.run(select(batch, rows), blank=request.in_files and archive.size > ROOMY_BYTES), tally

    total = Tally()
    for run, tally in in_order(take, batches, request.settings.threads, ahead=2):
        archive.add(run)
        total.add(tally)
        if head_start:
            head_start.after(run, tally, total)
    return survey_of(request, total, archive.census(), mark_duplicates(archive), log.skipped)


def survey_of(request: Request, tally: Tally, census: Census, duplicates: Census, skipped: Counter[str]) -> Survey:
    tally.add(Tally(skipped.total(), skipped + Counter(duplicate=int(duplicates.posts.sum()))))
    return Survey(request, tally, add_up([census, Census(duplicates.minutes, -duplicates.posts)]))


def _archive_for(request: Request) -> Archive:
    return Archive(None if request.in_files else math.inf)


@contextmanager
def opened(batches: Iterable[Batch], log: ReadLog, request: Request, method: Method) -> Iterator[tuple[Survey, Supply]]:
    with _archive_for(request) as archive:
        survey = _take_in(batches, log, request, method, archive)
        yield survey, survey.supply(archive, method)


def over_slices(
    work: Callable[[Slice, Cut], Result], survey: Survey, supply: Supply, observer: Observer
) -> list[Result]:
    pa.default_memory_pool().release_unused()  # the readers' buffers, which the slices' arrays cannot reuse
    cuts, results = survey.cuts(), []
    observer.progress("Summarizing", 0, len(cuts))
    for result in in_order(lambda cut: work(cut.slice(supply), cut), cuts, survey.request.settings.threads):
        results.append(result)
        observer.progress("Summarizing", len(results), len(cuts))
    return results


def prepare(request: Request) -> Method:
    """The method, with the corpus of earlier events if it names any."""
    method = Method(request.settings)
    if paths := request.settings.keyword_corpus:
        earlier = replace(make_request(list(paths), {}), settings=request.settings, reading=request.reading)
        log = ReadLog()
        with opened(read_posts(earlier.source, earlier.reading, log), log, earlier, method) as (survey, supply):
            parts = over_slices(
                lambda part, cut: corpus_of(find_scene(method, part, cut)[0]), survey, supply, Observer()
            )
        method.corpus = Corpus(sum(part.documents for part in parts), sum((part.holding for part in parts), Counter()))
        if not method.corpus.documents:
            raise InputError("the keyword corpus has no moments: name the posts of an earlier event")
    return method


def summarize(
    batches: Iterable[Batch], log: ReadLog, request: Request, observer: Observer, *, hopeful: bool
) -> Summary:
    """If `hopeful` that the posts come in order of time, may raise OutOfOrderError."""
    method = prepare(request)
    with _archive_for(request) as archive, closing(HeadStart(request, method, archive)) as head_start:
        survey = _take_in(batches, log, request, method, archive, head_start if hopeful else None)

        def work(part: Slice, cut: Cut) -> Told:
            early = head_start.told.get(cut.core)
            return (early.result() if early else tell(method, part, cut)).of_stretch(cut.stretch)

        results = over_slices(work, survey, survey.supply(archive, method), observer)
    for told in results:
        for stage, seconds in told.seconds.items():
            observer.spent(stage, seconds)
    return summary_of(survey, method, results)
