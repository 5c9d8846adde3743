"""The main job on Dask workers, which read the files themselves and send back counts and moments, never posts.

Every task is a pure function of its files, so the scheduler can run it again when a worker dies.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.errors import InputError
from fastsum.job.intake import Intake, Tally
from fastsum.job.method import Method
from fastsum.job.observer import Observer
from fastsum.job.offline import opened, prepare, survey_of
from fastsum.job.plan import Cut
from fastsum.job.request import Request
from fastsum.job.telling import Told, summary_of, tell
from fastsum.moments.stretches import Span
from fastsum.read import ReadLog, read_posts
from fastsum.read.reading import NamedError
from fastsum.sentences.narrowing import Corpus
from fastsum.store.census import Census, add_up, take_census
from fastsum.store.duplicates import shared_minutes
from fastsum.summary import Summary
from fastsum.threads import in_order

CONNECT_SECONDS = 15
FEW_FILES = 4  # a task may read so many, or twice as many as its neediest span


class Counted(NamedTuple):
    tally: Tally
    census: Census
    origins: int  # more than one in an archive of files
    skipped: Counter[str]
    notices: list[str]


def connect(address: str) -> Any:
    if not find_spec("distributed"):
        raise InputError("--scheduler needs Dask: install fastsum with its extra, as in pip install '.[dask]'")
    from distributed import Client

    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: check the address, and that it runs") from error


def summarize(client: Any, request: Request, observer: Observer) -> Summary:
    if not all(isinstance(file, Path) and file.is_file() for file in request.inputs):
        raise InputError("a cluster reads files that every worker can open: it cannot take a pipe or a table")
    method = prepare(request)
    files = [file.absolute() for file in request.inputs]
    workers = len(client.nthreads())
    if not workers:
        observer.notify("the scheduler has no workers yet; waiting for one")

    def run(stage: str, task: Callable[..., Any], jobs: list[tuple[Any, ...]]) -> list[Any]:
        futures = [client.submit(task, replace(request, inputs=job[0]), *job[1:], pure=False) for job in jobs]
        results = []
        for future in futures:
            results.append(future.result())
            observer.progress(stage, len(results), len(futures))
        return results

    outcomes = run("Reading", _count, [([file],) for file in files])
    counted = {file: one for file, one in zip(files, outcomes, strict=True) if isinstance(one, Counted)}
    if not counted:
        raise outcomes[0]
    tally, skipped = Tally(), Counter[str]()
    for one in outcomes:
        if isinstance(one, Counted):
            tally.add(one.tally)
            skipped += one.skipped
    for notice in dict.fromkeys(
        n for one in outcomes for n in (one.notices if isinstance(one, Counted) else [f"passed over {one}"])
    ):
        observer.notify(notice)
    if len(limited := [file for file, one in counted.items() if one.tally.withheld]) > 1:
        tally.withheld = run("Reading", _count, [(limited,)])[0].tally.withheld  # the count runs on from file to file

    censuses = {file: one.census for file, one in counted.items()}
    shared = shared_minutes(one.census for one in counted.values() for _ in range(min(one.origins, 2)))
    overlaps = [
        Span(*run[[0, -1]] + (0, 1)) for run in np.split(shared, np.flatnonzero(np.diff(shared) > 1) + 1) if len(run)
    ]
    groups = _group(overlaps, censuses, workers)
    census = add_up(censuses.values())
    unique = run(
        "Finding duplicates", _count_once, [(needed, overlaps[a].first, overlaps[b - 1].end) for needed, a, b in groups]
    )
    twice = [Census(shared, census.posts[census.minutes.searchsorted(shared)])]
    twice += [Census(part.minutes[held := np.isin(part.minutes, shared)], -part.posts[held]) for part in unique]
    survey = survey_of(request, tally, census, add_up(twice), skipped)

    cuts = survey.cuts()
    groups = _group([cut.reach for cut in cuts], censuses, workers)
    jobs = [(needed, cuts[a:b], survey.withheld, method.corpus) for needed, a, b in groups]
    return summary_of(survey, method, [told for part in run("Summarizing", _tell, jobs) for told in part])


def _group(spans: list[Span], censuses: dict[Path, Census], workers: int) -> list[tuple[list[Path], int, int]]:
    """Runs of spans that need much the same files, as (files, first span, end), so that few are read many times."""
    edges = np.array(spans, np.int64).reshape(-1, 2)
    needs: list[set[int]] = [set() for _ in spans]
    for number, census in enumerate(censuses.values()):
        for span in np.flatnonzero(np.diff(census.minutes.searchsorted(edges))).tolist():
            needs[span].add(number)
    groups: list[tuple[set[int], int, int]] = []
    longest = -(-len(spans) // max(workers, 1))
    for span, need in enumerate(needs):
        files, first, _ = groups[-1] if groups else (set(), 0, 0)
        if groups and span - first < longest and len(files | need) <= max(FEW_FILES, 2 * len(need)):
            groups[-1] = files | need, first, span + 1
        else:
            groups.append((need, span, span + 1))
    paths = list(censuses)
    return [([paths[number] for number in sorted(files)], first, end) for files, first, end in groups if files]


def _count(request: Request) -> Counted | InputError:
    intake, notices, origins = Intake(request, Method(request.settings)), list[str](), set()
    log, total, parts = ReadLog(notices.append), Tally(), []
    try:
        for batch in read_posts(request.source, request.reading, log):
            rows, tally = intake.wanted(batch)
            total.add(tally)
            origins.add(batch.origin)
            parts.append(take_census(batch.time[rows])[0])
    except InputError as error:
        if isinstance(error, NamedError) and not error.holds_no_posts:
            raise
        return error
    return Counted(total, add_up(parts), len(origins), log.skipped, notices)


def _opened(request: Request, method: Method, first: int, end: int) -> Any:
    within = replace(request, since=max(request.since, first * MINUTE), until=min(request.until, end * MINUTE))
    log = ReadLog()
    return opened(read_posts(request.source, request.reading, log), log, within, method)


def _count_once(request: Request, first: int, end: int) -> Census:
    with _opened(request, Method(request.settings), first, end) as (survey, _):
        return survey.census


def _tell(request: Request, cuts: list[Cut], withheld: Any, corpus: Corpus | None) -> list[Told]:
    method = Method(request.settings, corpus)
    with _opened(request, method, cuts[0].reach.first, cuts[-1].reach.end) as (_, supply):
        supply = supply._replace(withheld=withheld)
        return list(in_order(lambda cut: tell(method, cut.slice(supply), cut), cuts, request.settings.threads))
