"""The order that a timeline is read in: stretches, and their moments."""

from datetime import tzinfo
from typing import NamedTuple

from fastsum.render import wording
from fastsum.summary import Moment, Stretch, Summary


class Entry(NamedTuple):
    number: int  # its place in Summary.moments
    moment: Moment
    new_day: str | None  # the date, where the stretch has run past midnight


def outline(summary: Summary, zone: tzinfo) -> list[tuple[Stretch, list[Entry]]]:
    chapters: list[tuple[Stretch, list[Entry]]] = [(stretch, []) for stretch in summary.stretches]
    dates = [stretch.start.astimezone(zone).date() for stretch in summary.stretches]
    for number, moment in enumerate(summary.moments):
        date = moment.time.astimezone(zone).date()
        new_day = wording.day(moment.time, zone) if date != dates[moment.stretch] else None
        dates[moment.stretch] = date
        chapters[moment.stretch][1].append(Entry(number, moment, new_day))
    return chapters
