"""The time axis of a chart: stretches laid end to end, so that the quiet days of a season take no room."""

from datetime import datetime
from math import ceil
from statistics import median
from typing import NamedTuple

from fastsum.summary import Stretch

GAP = 0.08  # between stretches, as a share of a usual one


class Panel(NamedTuple):
    """A stretch on the axis. Positions are in seconds."""

    stretch: Stretch
    left: int
    width: int
    step: int
    rates: list[float]  # posts a minute, in each step

    def position(self, time: datetime) -> float:
        return self.left + min(max((time - self.stretch.start).total_seconds(), 0), self.width)

    def rate(self, time: datetime) -> float:
        return self.rates[min(int((self.position(time) - self.left) // self.step), len(self.rates) - 1)]


def lay_out(stretches: tuple[Stretch, ...], points: int) -> list[Panel]:
    """Merges steps until about `points` of them are left in all."""
    if not stretches:
        return []
    merged = ceil(sum(len(stretch.volume) for stretch in stretches) / points) or 1
    gap = ceil(GAP * median(len(stretch.volume) * stretch.step for stretch in stretches)) + 1
    panels = []
    left = 0
    for stretch in stretches:
        volume = stretch.volume or (0,)
        parts = (volume[start : start + merged] for start in range(0, len(volume), merged))
        rates = [sum(part) * 60 / (len(part) * stretch.step) for part in parts]
        panels.append(Panel(stretch, left, len(volume) * stretch.step, merged * stretch.step, rates))
        left += panels[-1].width + gap
    return panels
