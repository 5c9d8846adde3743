"""The main job on Dask workers, which read the files themselves and send back counts and moments, never posts.

Every task is a pure function of its files, so the scheduler can run it again when a worker dies.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from copy import copy
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.errors import InputError
from fastsum.job.intake import Intake
from fastsum.job.method import Method
from fastsum.job.observer import Observer
from fastsum.job.offline import prepare, stored
from fastsum.job.offsets import with_offsets
from fastsum.job.plan import plan_slices
from fastsum.job.request import Request
from fastsum.job.telling import SliceSummary, summary_of, tell
from fastsum.languages import Language
from fastsum.moments.slices import Slice
from fastsum.moments.stretches import Period
from fastsum.read import NoPostsError, ReadLog, read_posts
from fastsum.sentences.narrowing import Corpus
from fastsum.store import Store
from fastsum.store.census import Census, add_up, take_census
from fastsum.store.duplicates import shared_minutes
from fastsum.store.flags import REPOST
from fastsum.summary import Summary
from fastsum.text.language.main_language import SAMPLE_SIZES
from fastsum.text.language.samples import sample_chances
from fastsum.text.terms import load_terms
from fastsum.threads import in_order

CONNECT_SECONDS = 15
FEW_FILES = 4  # a task may read so many, or twice as many as its neediest span


class Counted(NamedTuple):
    store: Store  # with counts, and no posts
    origins: int  # more than one in an archive of files
    notices: list[str]
    offsets: bool
    video_starts: dict[int, int]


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
    store = Store()
    for one in counted.values():
        store.count(one.store.census)
        store.dropped += one.store.dropped
    # A platform's count of withheld posts runs on from file to file, so those files are read together.
    if limited := [file for file, one in counted.items() if len(one.store.withheld)]:
        together = cluster.run("Reading", _count, [(limited,)])[0] if limited[1:] else counted[limited[0]]
        store.count_withheld(together.store.withheld)
    store.discount(_count_duplicates(cluster, counted, store.census), "duplicate")

    slices = plan_slices(store, method)
    groups = _group([Period(part.start // MINUTE, part.end // MINUTE) for part in slices], counted, cluster.workers)
    shared = {
        slices[first].stretch: first for _, first, _ in groups[1:] if slices[first - 1].stretch == slices[first].stretch
    }
    languages = _find_languages(
        cluster, counted, store, method, {number: slices[one] for number, one in shared.items()}
    )
    jobs = [(files, store, slice(first, end), method.corpus, languages) for files, first, end in groups]
    results = [one for some in cluster.run("Summarizing", _tell, jobs) for one in some]
    log = ReadLog(offsets=all(one.offsets for one in counted.values()))
    log.note_video_starts(start for one in counted.values() for start in one.video_starts.items())
    return with_offsets(summary_of(request, store, method, results), log)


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
    shared = shared_minutes(one.store.census for one in counted.values() for _ in range(min(one.origins, 2)))
    runs = np.split(shared, np.flatnonzero(np.diff(shared) > 1) + 1)
    overlaps = [Period(run.item(0), run.item(-1) + 1) for run in runs if len(run)]
    groups = _group(overlaps, counted, cluster.workers)
    jobs = [(files, overlaps[first].first, overlaps[end - 1].end) for files, first, end in groups]
    once = add_up(cluster.run("Finding duplicates", _count_once, jobs))
    before, after = (posts.take(posts.minutes.searchsorted(shared)) for posts in (census, once))
    return add_up([before, after.negated()])


def _find_languages(
    cluster: Cluster, counted: dict[Path, Counted], store: Store, method: Method, slices: dict[int, Slice]
) -> dict[int, Language]:
    """Of stretches that several workers share, each given by its number and one of its slices."""
    if method.settings.language in method.lexicon.languages_with_lists or not slices:
        return {}
    jobs = []
    for part in slices.values():
        census = store.census.within(*part.stretch_minutes or (0, 0))
        samples = (sample_chances(census, method.sampling, size).minutes for size in SAMPLE_SIZES)
        minutes = np.concatenate(list(samples))
        files = [file for file, one in counted.items() if np.isin(one.store.census.minutes, minutes).any()]
        jobs.append((files or list(counted)[:1], store, part.stretch_minutes))
    return dict(zip(slices, cluster.run("Finding the language", _find_language, jobs), strict=True))


def _group(spans: list[Period], counted: dict[Path, Counted], workers: int) -> list[tuple[list[Path], int, int]]:
    """Runs of spans that need much the same files, as (files, first span, end), so that few are read many times."""
    edges = np.array(spans, np.int64).reshape(-1, 2)
    needs: list[set[int]] = [set() for _ in spans]
    for number, one in enumerate(counted.values()):
        for span in np.flatnonzero(np.diff(one.store.census.minutes.searchsorted(edges))).tolist():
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
    log, store = ReadLog(notices.append), Store()
    try:
        for batch in read_posts(request.source, request.reading, log, request.since, request.until):
            rows, dropped = intake.wanted(batch)
            store.count(take_census(batch.time[rows], batch.repost[rows] * np.uint8(REPOST))[0])
            store.count_withheld(intake.withheld(batch))
            store.dropped += dropped
            origins.add(batch.origin)
    except NoPostsError as error:
        return error
    store.dropped += log.skipped
    return Counted(store, len(origins), notices, log.offsets, log.video_starts)


def _stored(request: Request, method: Method, start: int, end: int) -> AbstractContextManager[Store]:
    within, log = replace(request, since=max(request.since, start), until=min(request.until, end)), ReadLog()
    return stored(read_posts(request.source, request.reading, log, within.since, within.until), log, within, method)


def _count_once(request: Request, first: int, end: int) -> Census:
    with _stored(request, Method(request.settings), first * MINUTE, end * MINUTE) as store:
        return store.census


def _with_runs(whole: Store, store: Store) -> Store:
    view = copy(whole)
    view.runs = store.runs
    return view


def _find_language(request: Request, whole: Store, stretch: Period) -> Language:
    method, start, end = Method(request.settings), stretch.first * MINUTE, stretch.end * MINUTE
    with _stored(request, method, start, end) as store:
        return method.slice(_with_runs(whole, store), *stretch, start, end).language


def _tell(
    request: Request, whole: Store, which: slice, corpus: Corpus | None, languages: dict[int, Language]
) -> list[SliceSummary]:
    """`whole` has the counts of the whole recording, from which a worker plans the same slices as the client."""
    method = Method(request.settings, corpus)
    slices = plan_slices(whole, method)[which]
    with _stored(request, method, slices[0].start, slices[-1].end) as store:
        view = _with_runs(whole, store)
        parts = (replace(part, store=view, known_language=languages.get(part.stretch)) for part in slices)
        return list(in_order(lambda part: tell(method, part), parts, request.settings.threads))
