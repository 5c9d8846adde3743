"""Placing moments in a video, where the posts are the replay of its chat."""

from dataclasses import replace

from fastsum.clock import from_datetime
from fastsum.read import ReadLog
from fastsum.summary import Moment, Summary


def with_offset(moment: Moment, log: ReadLog) -> Moment:
    return replace(moment, offset=log.offset_at(from_datetime(moment.time))) if log.video_starts else moment


def with_offsets(summary: Summary, log: ReadLog) -> Summary:
    return replace(summary, offsets=log.offsets, moments=tuple(with_offset(one, log) for one in summary.moments))
