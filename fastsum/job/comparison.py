"""Several methods on one reading of the same posts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from fastsum.job.method import Method
from fastsum.job.observer import Observer
from fastsum.job.offline import over_slices, prepare, stored
from fastsum.job.request import Request
from fastsum.job.telling import summary_of, tell
from fastsum.read import Batch, ReadLog
from fastsum.summary import Summary


@dataclass(frozen=True)
class Trial:
    name: str
    summary: Summary
    seconds: float  # of one thread, without reading


def compare(
    batches: Iterable[Batch],
    log: ReadLog,
    request: Request,
    variants: Mapping[str, Mapping[str, Any]],
    observer: Observer,
) -> list[Trial]:
    keeping_all, trials = Method(request.settings), []
    keeping_all.skipped_flags = 0
    with stored(batches, log, request, keeping_all) as store:
        for name, options in variants.items():
            method = prepare(one := replace(request, settings=replace(request.settings, **options)))
            results = over_slices(partial(tell, method), store, method, observer)
            seconds = sum(sum(result.seconds.values()) for result in results)
            trials.append(Trial(name, summary_of(one, store, method, results), seconds))
    return trials
