"""The JSON form of a summary, which loads again. `summary.schema.json` describes it."""

import re
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from typing import Any

import msgspec

from fastsum.errors import InputError
from fastsum.render.documents import Location, check_version, convert, parse_json, read_text
from fastsum.render.safe import UNSAFE, one_line
from fastsum.render.zones import convert_moment_times, convert_times
from fastsum.summary import Moment, Summary

_ADVICE = "give a summary saved with `fastsum summarize POSTS -o summary.json`"
_ASCII = bytes(range(0x7F))
_LARGEST_COUNT = 2**53
_LONGEST_STRETCH_S = 200 * 365 * 86400


def render(summary: Summary, zone: tzinfo) -> bytes:
    if zone is not UTC:
        summary = convert_times(summary, lambda time: time.astimezone(zone))
    # A file's name need not be valid Unicode.
    summary = replace(summary, sources=tuple(map(one_line, summary.sources)))
    return msgspec.json.format(_encoded(summary), indent=1) + b"\n"


def render_moment(moment: Moment, zone: tzinfo) -> str:
    return _encoded(convert_moment_times(moment, lambda time: time.astimezone(zone))).decode() + "\n"


def to_builtins(value: Summary | Moment) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(value))


def load(path: Location) -> Summary:
    """Load a summary that was saved as JSON."""
    document = parse_json(read_text(path), path, _ADVICE)
    check_version(document, path)
    summary = convert(document, Summary, path, _ADVICE)
    try:
        _check_numbers(summary)
        return convert_times(summary, _in_utc)
    except ValueError as error:
        raise InputError(f"{path}: {error}; {_ADVICE}") from None


def _encoded(value: Summary | Moment) -> bytes:
    """Also escapes what JSON allows but a terminal obeys. Dropping ASCII first keeps the search short."""
    data = msgspec.json.encode(value)
    if unsafe := set(UNSAFE.findall(data.translate(None, _ASCII).decode())):
        return re.sub("|".join(unsafe).encode(), lambda found: b"\\u%04x" % ord(found[0].decode()), data)
    return data


def _in_utc(time: datetime) -> datetime:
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
