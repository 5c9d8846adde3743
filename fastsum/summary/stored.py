"""The JSON form of a summary, which loads again. `fastsum/render/summary.schema.json` describes it."""

from collections.abc import Callable
from dataclasses import is_dataclass, replace
from datetime import UTC, datetime, tzinfo
from typing import Any, TypeVar

import msgspec

from fastsum.errors import InputError
from fastsum.escaping import escape_json, one_line
from fastsum.summary.documents import Location, check_version, convert, parse_json, read_text
from fastsum.summary.parts import Moment
from fastsum.summary.whole import Summary

Value = TypeVar("Value")

_ADVICE = "give a summary saved with `fastsum summarize POSTS -o summary.json`"
_LARGEST_COUNT = 2**53
_LONGEST_STRETCH_S = 200 * 365 * 86400


def render(summary: Summary, zone: tzinfo) -> bytes:
    # A file's name need not be valid Unicode.
    summary = replace(summary, sources=tuple(map(one_line, summary.sources)))
    return msgspec.json.format(_encoded(summary, zone), indent=1) + b"\n"


def render_moment(moment: Moment, zone: tzinfo) -> str:
    return _encoded(moment, zone).decode() + "\n"


def load(path: Location) -> Summary:
    """Load a summary that was saved as JSON."""
    document = parse_json(read_text(path), path, _ADVICE)
    check_version(document, path)
    summary = convert(document, Summary, path, _ADVICE)
    try:
        _check_numbers(summary)
        return in_utc(summary)
    except ValueError as error:
        raise InputError(f"{path}: {error}; {_ADVICE}") from None


def in_utc(value: Value) -> Value:
    """A loaded summary, or part of one, with its times in UTC. Raises ValueError for one that cannot be placed."""
    return _with_times(value, _checked_time)


def _encoded(value: Summary | Moment, zone: tzinfo) -> bytes:
    if zone is not UTC:
        value = _with_times(value, lambda time: time.astimezone(zone))
    return escape_json(msgspec.json.encode(value))


def _with_times(value: Any, change: Callable[[datetime], datetime]) -> Any:
    if isinstance(value, datetime):
        return change(value)
    if isinstance(value, tuple) and value and is_dataclass(value[0]):
        return tuple(_with_times(item, change) for item in value)
    if is_dataclass(value):
        return value.__class__(**{name: _with_times(item, change) for name, item in vars(value).items()})
    return value


def _checked_time(time: datetime) -> datetime:
    if time.tzinfo is None:
        raise ValueError(f"the time {time.isoformat()} has no offset, such as Z or +02:00")
    if not 1000 <= time.year < 9000:
        raise ValueError(f"the time {time.isoformat()} is out of range")
    return time.astimezone(UTC)


def _check_numbers(summary: Summary) -> None:
    for number, moment in enumerate(summary.moments):
        if not 0 <= moment.stretch < len(summary.stretches):
            raise ValueError(f"moment {number} is in stretch {moment.stretch}, which is not listed")
    for number, stretch in enumerate(summary.stretches):
        if not 1 <= stretch.step <= _LONGEST_STRETCH_S / max(len(stretch.volume), 1):
            raise ValueError(f"stretch {number} has an impossible step of {stretch.step} seconds")
        if not all(0 <= posts <= _LARGEST_COUNT for posts in stretch.volume):
            raise ValueError(f"stretch {number} has a volume that is no count of posts")
