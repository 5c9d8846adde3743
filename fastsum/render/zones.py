"""The time zone that times are shown in."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from typing import Any

from fastsum.errors import InputError
from fastsum.summary import Moment, Sentence, Summary

Convert = Callable[[datetime], datetime]


def display_zone(name: str | None, settings: Mapping[str, Any]) -> tzinfo:
    """The zone of that name, or else the zone that the input's times were read in."""
    name = str(name or settings.get("timezone") or "UTC")
    if name == "UTC":
        return UTC
    from fastsum.read.zones import find_zone  # brings in Arrow, which the usual case can do without

    if zone := find_zone(name):
        return zone
    raise InputError(f"unknown time zone {name!r}; give --display-timezone a name such as Europe/London, or +05:30")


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
