"""The time zone that times are shown in."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Any

from fastsum.errors import InputError
from fastsum.summary import Moment, Sentence, Summary

Convert = Callable[[datetime], datetime]


def display_zone(name: str | None, settings: Mapping[str, Any]) -> tzinfo:
    """The zone of that name, or else the zone that the input's times were read in."""
    name = str(name or settings.get("timezone") or "UTC")
    if name.upper() in ("UTC", "Z"):
        return UTC
    if offset := re.fullmatch(r"(?:UTC|GMT)?([+-])([01]?\d)(?::?([0-5]\d))?", name):
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(
            f"unknown time zone {name!r}; give --display-timezone a name such as Europe/London, or an offset: +05:30"
        ) from None


def convert_times(summary: Summary, convert: Convert) -> Summary:
    return replace(
        summary,
        moments=tuple(convert_moment_times(moment, convert) for moment in summary.moments),
        stretches=tuple(replace(s, start=convert(s.start), end=convert(s.end)) for s in summary.stretches),
    )


def convert_moment_times(moment: Moment, convert: Convert) -> Moment:
    def converted(posts: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
        return tuple(replace(post, time=convert(post.time)) for post in posts)

    return replace(
        moment,
        time=convert(moment.time),
        start=convert(moment.start),
        end=convert(moment.end),
        reported=moment.reported and convert(moment.reported),
        sentences=converted(moment.sentences),
        more=converted(moment.more),
    )
