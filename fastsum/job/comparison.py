"""Several methods on one reading and one tokenizing of the same posts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from fastsum.job.method import Method
from fastsum.job.observer import Observer
from fastsum.job.offline import opened, over_slices, prepare
from fastsum.job.plan import Cut
from fastsum.job.request import Request
from fastsum.job.telling import Told, summary_of, tell
from fastsum.moments.slices import Slice
from fastsum.read import Batch, ReadLog
from fastsum.summary import Summary


@dataclass(frozen=True)
class Trial:
    name: str
    summary: Summary
    seconds: float  # of one thread, without reading and tokenizing


def compare(
    batches: Iterable[Batch],
    log: ReadLog,
    request: Request,
    variants: Mapping[str, Mapping[str, Any]],
    observer: Observer,
) -> list[Trial]:
    requests = [replace(request, settings=replace(request.settings, **options)) for options in variants.values()]
    methods = [prepare(one) for one in requests]

    def tell_all(part: Slice, cut: Cut) -> list[Told]:
        results = []
        _ = part.posts
        for method in methods:
            if cut.core == first:  # untimed, so that loading a kernel is not charged to the first method that uses it
                tell(method, part, cut)
            results.append(tell(method, part, cut))
        return results

    keeping_all = Method(request.settings)
    keeping_all.unloaded = 0
    with opened(batches, log, request, keeping_all) as (survey, supply):
        first = survey.cuts()[0].core if survey.stretches else None
        slices = over_slices(tell_all, survey, supply, observer)
    return [
        Trial(
            name,
            summary_of(replace(survey, request=one), method, (results[number] for results in slices)),
            sum(sum(results[number].seconds.values()) for results in slices),
        )
        for number, (name, one, method) in enumerate(zip(variants, requests, methods, strict=True))
    ]
