"""The order that a timeline is read in: stretches, and their moments."""

from itertools import groupby
from typing import NamedTuple

from fastsum.render.times import Times, is_long
from fastsum.summary import Moment, Stretch, Summary

_FEW_STRETCHES = 3  # that a summary without moments still shows in full, for their volume


class Entry(NamedTuple):
    number: int  # its place in Summary.moments
    moment: Moment
    new_day: str | None  # its date, where that is not the date of the entry before, or of the stretch's start


class Chapter(NamedTuple):
    number: int  # its place in Summary.stretches
    stretch: Stretch
    entries: list[Entry]
    is_quiet: bool = False  # stands for a run of stretches without moments, and takes one line

    @property
    def is_dated(self) -> bool:
        return is_long(self.stretch)


def outline(summary: Summary, times: Times) -> list[Chapter]:
    chapters = [Chapter(number, stretch, []) for number, stretch in enumerate(summary.stretches)]
    days = [times.day(stretch.start) for stretch in summary.stretches]
    for number, moment in enumerate(summary.moments):
        day = times.day(moment.time)
        chapters[moment.stretch].entries.append(Entry(number, moment, day if day != days[moment.stretch] else None))
        days[moment.stretch] = day
    if not summary.moments and len(chapters) <= _FEW_STRETCHES:
        return chapters
    runs = groupby(chapters, lambda chapter: bool(chapter.entries))
    return [chapter for is_eventful, run in runs for chapter in (run if is_eventful else [_quiet(list(run))])]


def _quiet(run: list[Chapter]) -> Chapter:
    first, last = run[0].stretch, run[-1].stretch
    if len(run) > 1:
        first = Stretch(first.start, last.end, sum(chapter.stretch.posts for chapter in run), first.step, ())
    return Chapter(run[0].number, first, [], is_quiet=True)
