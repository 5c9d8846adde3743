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
from fastsum.moments.stretches import Period
from fastsum.read import ReadLog, read_posts
from fastsum.read.reading import NamedError
from fastsum.sentences.narrowing import Corpus
from fastsum.store.census import Census, add_up, take_census
from fastsum.store.duplicates import shared_minutes
from fastsum.summary import Summary
from fastsum.text.terms import load_terms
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


class Cluster:
    def __init__(self, client: Any, request: Request, observer: Observer) -> None:
        self._client, self._observer = client, observer
        self.workers = len(client.nthreads())
        terms: dict[str, list[str]] = {}  # the file is on this machine
        for kind, phrase in load_terms(request.settings.terms):
            terms.setdefault(kind, []).append(phrase)
        self._request = replace(request, settings=replace(request.settings, terms=terms or None))

    def run(self, stage: str, task: Callable[..., Any], jobs: list[tuple[Any, ...]]) -> list[Any]:
        """Each job is a list of files, and the task's other arguments."""
        futures = [
            self._client.submit(task, replace(self._request, inputs=files), *rest, pure=False) for files, *rest in jobs
        ]
        results = []
        for future in futures:
            if (error := future.exception()) and not isinstance(error, InputError):
                cause = f"{type(error).__name__}: {error}".splitlines()[0]
                raise InputError(
                    f"a worker failed ({cause}): check its memory, and that it has this fastsum"
                ) from error
            results.append(future.result())
            self._observer.progress(stage, len(results), len(futures))
        return results


def summarize(client: Any, request: Request, observer: Observer) -> Summary:
    if not request.on_disk:
        raise InputError("a cluster reads files that every worker can open: it cannot take a pipe or a table")
    method, cluster = prepare(request), Cluster(client, request, observer)
    if not cluster.workers:
        observer.notify("the scheduler has no workers yet; waiting for one")
    counted = _count_files(cluster, [file.absolute() for file in request.inputs], observer)
    tally, skipped = Tally(), Counter[str]()
    for one in counted.values():
        tally.add(one.tally)
        skipped += one.skipped
    if len(limited := [file for file, one in counted.items() if one.tally.withheld]) > 1:
        tally.withheld = cluster.run("Reading", _count, [(limited,)])[0].tally.withheld  # it runs on from file to file

    census = add_up(one.census for one in counted.values())
    survey = survey_of(request, tally, census, _count_duplicates(cluster, counted, census), skipped)
    cuts = survey.cuts()
    groups = _group([cut.reach for cut in cuts], counted, cluster.workers)
    jobs = [(files, cuts[first:end], survey.withheld, method.corpus) for files, first, end in groups]
    return summary_of(survey, method, [told for part in cluster.run("Summarizing", _tell, jobs) for told in part])


def _count_files(cluster: Cluster, files: list[Path], observer: Observer) -> dict[Path, Counted]:
    """Of those that hold posts."""
    outcomes = cluster.run("Reading", _count, [([file],) for file in files])
    counted = {file: one for file, one in zip(files, outcomes, strict=True) if isinstance(one, Counted)}
    if not counted:
        raise outcomes[0]
    notices: dict[str, str] = {}
    for file, one in zip(files, outcomes, strict=True):
        for notice in one.notices if file in counted else [f"passed over {one}"]:
            notices.setdefault(notice.removeprefix(str(file)), notice)  # a layout is told once, not for each file
    for notice in notices.values():
        observer.notify(notice)
    return counted


def _count_duplicates(cluster: Cluster, counted: dict[Path, Counted], census: Census) -> Census:
    shared = shared_minutes(one.census for one in counted.values() for _ in range(min(one.origins, 2)))
    runs = np.split(shared, np.flatnonzero(np.diff(shared) > 1) + 1)
    overlaps = [Period(run.item(0), run.item(-1) + 1) for run in runs if len(run)]
    groups = _group(overlaps, counted, cluster.workers)
    jobs = [(files, overlaps[first].first, overlaps[end - 1].end) for files, first, end in groups]
    once = add_up(cluster.run("Finding duplicates", _count_once, jobs))
    before, after = (posts.posts[posts.minutes.searchsorted(shared)] for posts in (census, once))
    return Census(shared, before - after)


def _group(spans: list[Period], counted: dict[Path, Counted], workers: int) -> list[tuple[list[Path], int, int]]:
    """Runs of spans that need much the same files, as (files, first span, end), so that few are read many times."""
    edges = np.array(spans, np.int64).reshape(-1, 2)
    needs: list[set[int]] = [set() for _ in spans]
    for number, one in enumerate(counted.values()):
        for span in np.flatnonzero(np.diff(one.census.minutes.searchsorted(edges))).tolist():
            needs[span].add(number)
    groups: list[tuple[set[int], int, int]] = []
    longest = -(-len(spans) // max(workers, 1))
    for span, need in enumerate(needs):
        files, first, _ = groups[-1] if groups else (set(), 0, 0)
        if groups and span - first < longest and len(files | need) <= max(FEW_FILES, 2 * len(need)):
            groups[-1] = files | need, first, span + 1
        else:
            groups.append((need, span, span + 1))
    paths = list(counted)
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
