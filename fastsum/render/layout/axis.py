"""The time axis of a chart: stretches laid end to end, so that the days between a season's matches take no room."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime
from math import ceil
from statistics import median
from typing import NamedTuple

from fastsum.render.times import is_long
from fastsum.summary import Stretch, Summary

WIDEST_GAP = 0.08  # between stretches, as a share of a usual one
MINUTE, HOUR = 60, 3600
UNIT_NAMES = {MINUTE: "Posts a minute", HOUR: "Posts an hour"}


class Panel(NamedTuple):
    """A stretch's place on the axis. Positions are in seconds."""

    stretch: Stretch
    left: int
    width: int

    def position(self, time: datetime) -> float:
        return self.left + min(max((time - self.stretch.start).total_seconds(), 0), self.width)


class Trace(NamedTuple):
    """The volume along a panel, or a part of one."""

    left: float
    width: float
    step: int
    rates: list[float]  # posts in each step, scaled to the chart's unit of time

    def rate(self, position: float) -> float:
        return self.rates[min(max(int((position - self.left) // self.step), 0), len(self.rates) - 1)]

    def dot_rate(self, position: float) -> float:
        """A moment is timed at its onset, so one late in a step belongs on the peak that the next step shows."""
        return max(self.rate(position), self.rate(position + self.step / 2))


def lay_out(stretches: Sequence[Stretch]) -> list[Panel]:
    widths = [max(ceil((stretch.end - stretch.start).total_seconds()), 1) for stretch in stretches]
    widest_gap = ceil(WIDEST_GAP * median(widths or [0])) + 1
    panels: list[Panel] = []
    for stretch, width in zip(stretches, widths, strict=True):
        left = 0
        if panels:
            before = panels[-1]
            silence = int((stretch.start - before.stretch.start).total_seconds()) - before.width
            left = before.left + before.width + min(max(silence, 0), widest_gap)
        panels.append(Panel(stretch, left, width))
    return panels


def is_unbroken(panels: Sequence[Panel]) -> bool:
    """Whether the axis leaves out no time."""
    return not panels or panels[-1].left >= (panels[-1].stretch.start - panels[0].stretch.start).total_seconds()


def position_of(time: datetime, panels: Sequence[Panel]) -> float:
    place = bisect_right(panels, time, key=lambda panel: panel.stretch.start)
    return panels[max(place - 1, 0)].position(time)


def unit_of(summary: Summary) -> int:
    """The chart's unit of time: an hour if most moments are those of a long story."""
    stretches = [summary.stretches[moment.stretch] for moment in summary.moments] or summary.stretches
    return HOUR if 2 * sum(map(is_long, stretches)) > len(stretches) else MINUTE


def traces_of(panels: Sequence[Panel], unit: int, points: int) -> list[Trace]:
    """Merges a long stretch's steps into the unit, and all steps until about `points` of them are left."""
    crowding = ceil(sum(len(panel.stretch.volume) for panel in panels) / points) or 1
    traces = []
    for stretch, left, width in panels:
        merged = max(crowding, round(unit / stretch.step) if is_long(stretch) else 1)
        volume = stretch.volume[: ceil(width / stretch.step)] or (0,)
        parts = (volume[start : start + merged] for start in range(0, len(volume), merged))
        rates = [sum(part) * unit / (len(part) * stretch.step) for part in parts]
        traces.append(Trace(left, width, merged * stretch.step, rates))
    return traces
