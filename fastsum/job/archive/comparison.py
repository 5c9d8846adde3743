"""Several methods on one reading of the same posts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fastsum.job.archive.questions import Archive
from fastsum.job.observer import Observer
from fastsum.job.request import Request
from fastsum.job.telling import TOKENIZING
from fastsum.summary import Summary

WARM_UP_POSTS = 20_000


@dataclass(frozen=True)
class Trial:
    name: str
    summary: Summary
    seconds: float  # of one thread, without reading and tokenizing


class _Stopwatch(Observer):
    seconds = 0.0

    def spent(self, stage: str, seconds: float) -> None:
        self.seconds += 0 if stage == TOKENIZING else seconds


def compare(archive: Archive, requests: Mapping[str, Request], observer: Observer) -> list[Trial]:
    trials = []
    for name, request in requests.items():
        # Untimed, so that loading a kernel is not charged to the first method that uses it.
        archive.answer(replace(request, until=min(request.until, archive.time_after(WARM_UP_POSTS))), Observer())
        summary = archive.answer(request, watch := _Stopwatch())
        trials.append(Trial(name, summary, watch.seconds))
        observer.progress("Comparing", len(trials), len(requests))
    return trials
