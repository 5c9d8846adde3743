"""Several methods on one reading and one tokenizing of the same posts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from fastsum.job.method import Method
from fastsum.job.observer import Observer
from fastsum.job.offline import over_slices, prepare, stored
from fastsum.job.plan import plan_slices
from fastsum.job.request import Request
from fastsum.job.telling import SliceSummary, summary_of, tell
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

    def tell_all(part: Slice) -> list[SliceSummary]:
        results = []
        _ = part.posts
        for method in methods:
            if part.core == first:  # untimed, so that loading a kernel is not charged to the first method that uses it
                tell(method, part)
            results.append(tell(method, part))
        return results

    keeping_all = Method(request.settings)
    keeping_all.skipped_flags = 0
    with stored(batches, log, request, keeping_all) as store:
        first = next((part.core for part in plan_slices(store, keeping_all)), None)
        slices = over_slices(tell_all, store, keeping_all, observer)
    return [
        Trial(
            name,
            summary_of(one, store, method, (results[number] for results in slices)),
            sum(sum(results[number].seconds.values()) for results in slices),
        )
        for number, (name, one, method) in enumerate(zip(variants, requests, methods, strict=True))
    ]
