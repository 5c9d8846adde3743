"""What both kinds of scoring share: how a time is written, and when two times mean the same moment."""

from datetime import datetime

from fastsum.errors import InputError

# How many seconds before and after an event a moment may be. People post after the fact, so later is likelier.
EARLY_S = 120
LATE_S = 150


def is_on_time(moment: datetime, event: datetime, early_s: float = EARLY_S, late_s: float = LATE_S) -> bool:
    return -early_s <= (moment - event).total_seconds() <= late_s


def parse_time(written: str, place: str) -> datetime:
    try:
        time = datetime.fromisoformat(written.strip().upper().replace(" UTC", "Z"))
    except ValueError:
        raise InputError(f"{place}: cannot read the time {written!r}; write it as 2024-03-16T19:05:00Z") from None
    if time.tzinfo is None:
        raise InputError(f"{place}: the time {written!r} names no zone; add Z for UTC, or an offset such as +02:00")
    if not 1000 <= time.year < 9000:
        raise InputError(f"{place}: the time {written!r} is out of range; check its year")
    return time


def f_measure(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision and recall else 0.0
