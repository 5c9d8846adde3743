"""Which column of a sample holds the time of the post."""

import re
from collections.abc import Callable

from fastsum.read import names
from fastsum.read.arrays import strings
from fastsum.read.sample import NotPostsError, Sample, best, filled, listing, mostly, well_filled
from fastsum.read.shape import Joined, Value, fields_of
from fastsum.read.spellings import CLOCK, match_spelling
from fastsum.read.times import Clock
from fastsum.read.zones import find_zone

_EPOCH = re.compile(r"\s*([6-9]\d{8}|[1-7]\d{9})(\d{3}){0,3}([.,]\d*)?\s*|1[.,]\d{9,}[eE]\+?(0?9|12|15|18)")
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}[.,]\d{4,}")
_MIDNIGHT = r"[ T]0?0:00(:00)?[.0]*Z?$"  # how a date looks once it has been through a date-and-time type
_ROUNDED = re.compile(r"\d[.,]\d{0,8}[eE]\+?\d+")


def is_time(cell: str) -> bool:
    return bool(_EPOCH.fullmatch(cell)) or _has_clock(cell) is True


def is_date(cell: str) -> bool:
    return _has_clock(cell) is False


def _has_clock(cell: str) -> bool | None:
    match = match_spelling(cell.encode(errors="replace"))
    return match and bool(match["hour"])


def _is_clock(cell: str) -> bool:
    return len(cell) < 40 and bool(re.fullmatch(rf"{CLOCK} ?(z|utc|[+-][\d:]+)?", cell.strip(), re.I)) and ":" in cell


def find_time(sample: Sample, chosen: str | None) -> Value | None:
    """A column of times, or a column of dates joined to one of times of day."""
    candidates = [chosen] if chosen else [name for name in sample if _rank(name) is not None]
    whole = [name for name in candidates if _holds_times(name, sample[name], bool(chosen))]
    split = _date_and_clock(sample, chosen)
    whole = well_filled(sample, [name for name in whole if not (split and name in fields_of(split))])
    has_zone = split and len(split.parts) > 2
    if split and (has_zone or not any(names.tier_of(name, names.TIME) is not None for name in whole)):
        return split
    if whole:
        return best({name: _rank(name) or 0 for name in whole}, "time", lambda a, b: _agree(sample[a], sample[b]))
    for name in candidates:
        if chosen or names.tier_of(name, names.TIME) is not None:
            _refuse_unusable(name, filled(sample[name]))
    return chosen


def _rank(name: str) -> int | None:
    if (tier := names.tier_of(name, names.TIME)) is not None:
        return tier
    words = set(names.snake_case(name).split("_"))
    if names.is_about_others(name) or names.tier_of(name, names.ID) is not None:
        return None
    return len(names.TIME) + (not words & names.TIME_WORDS)


def _holds_times(name: str, cells: list[str], chosen: bool) -> bool:
    if chosen or (_rank(name) or 0) <= len(names.TIME):
        return mostly(cells, lambda cell: is_time(cell) or bool(_SPREADSHEET_DAYS.fullmatch(cell)), share=0.2)
    # Without a name to go by, a long number is more likely an id than nanoseconds.
    return mostly(cells, lambda cell: is_time(cell) and not (cell.isdigit() and len(cell) > 16))


def _date_and_clock(sample: Sample, chosen: str | None) -> Joined | None:
    def holding(test: Callable[[str], bool]) -> dict[str, int]:
        ranks = {name: 0 if name == chosen else _rank(name) for name in sample}
        return {name: rank for name, rank in ranks.items() if rank is not None and mostly(sample[name], test)}

    clocks = holding(_is_clock)
    dates = holding(lambda cell: is_date(re.sub(_MIDNIGHT, "", cell))) if clocks else {}
    if not dates or (chosen and chosen not in dates | clocks):
        return None
    date, clock = (chosen if chosen and chosen in found else best(found, "time") for found in (dates, clocks))
    zones = [name for name in sample if names.tier_of(name, names.ZONE) == 0 and mostly(sample[name], find_zone, 1)]
    parts = (("", date), (" ", clock), *((" ", zone) for zone in zones[:1] if all(sample[zone])))
    return Joined(parts, "" if mostly(sample[date], is_date, 1) else _MIDNIGHT)


def _agree(first: list[str], second: list[str]) -> bool:
    """Whether two columns spell the same times, so that the choice between them does not matter."""

    a, b = (Clock(order="dmy").read(strings(cells)) for cells in (first, second))
    return bool((abs(a - b) < 1000)[(a > 0) & (b > 0)].all())


def _refuse_unusable(name: str, cells: list[str]) -> None:
    for test, fault in (
        (is_date, "dates without a time of day"),
        (_is_clock, "times of day without a date"),
        (_ROUNDED.fullmatch, "times that a spreadsheet has rounded"),
        (lambda cell: not is_time(cell), "nothing that reads as a time"),
    ):
        if mostly(cells, test):
            raise NotPostsError(
                f'the column "{name}" holds {fault}, such as {listing([next(filter(test, cells))])}. '
                "Export full times, such as 2024-03-16 19:55:04, or name another column with --time-column."
            )
