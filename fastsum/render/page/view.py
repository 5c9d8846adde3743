"""What the page shows at one time: a summary, over a chart that may reach further."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from fastsum.clock import from_datetime
from fastsum.render.layout.axis import Panel, Trace, lay_out, traces_of, unit_of
from fastsum.render.times import Times
from fastsum.summary import Moment, Summary

CHART_POINTS = 60_000
Mode = Literal["report", "workbench", "live"]


@dataclass(frozen=True)
class View:
    summary: Summary
    times: Times
    mode: Mode
    panels: list[Panel]  # the axis: in the workbench, that of the whole archive
    unit: int
    volume: list[Trace]
    curves: dict[str, list[Trace]] = field(default_factory=dict)  # by word, in the volume's steps
    found: int | None = None  # moments in all, where the summary holds only the strongest
    most_posts: int | None = None  # further posts for each moment, where the page cannot hold them all

    @cached_property
    def ids(self) -> list[str]:
        """A saved report numbers its moments. Where moments come and go, each is known by its time."""
        if self.mode == "report":
            return [f"m{number}" for number in range(len(self.summary.moments))]
        return ids_by_time(self.summary.moments)


def view_of(summary: Summary, times: Times, mode: Mode) -> View:
    """With a chart of the summary's own volume."""
    panels, unit = lay_out(summary.stretches), unit_of(summary)
    return View(summary, times, mode, panels, unit, traces_of(panels, unit, CHART_POINTS))


def ids_by_time(moments: tuple[Moment, ...]) -> list[str]:
    seen: Counter[int] = Counter()
    ids = []
    for time in (from_datetime(moment.time) for moment in moments):
        ids.append(f"m{time}-{seen[time]}" if seen[time] else f"m{time}")
        seen[time] += 1
    return ids
