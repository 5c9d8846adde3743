"""The chart of a question: the volume of its span, and its words' curves, in steps that suit its length."""

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from fastsum.render.layout.axis import HOUR, MINUTE, Panel, Trace
from fastsum.serve.questions import Question

if TYPE_CHECKING:
    from fastsum.job.archive import Archive

STEPS = (5, 10, 30, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, 24 * HOUR)
MOST_STEPS = 1000  # in one stretch: about a step for each pixel
STEADY_POSTS = 100  # in an average step, for its height to be more than chance
FEW_STEPS = 240  # which are shown even if they are thin
MOST_EMPTY = 0.4  # a share of the steps
HOURLY_FROM = 15 * MINUTE  # the step from which rates are given by the hour


class Chart(NamedTuple):
    unit: int
    volume: list[Trace]
    curves: dict[str, list[Trace]]


def chart_of(archive: "Archive", panels: Sequence[Panel], question: Question) -> Chart:
    parts = [part for panel in panels if (part := _part(archive, panel, question))]
    unit = HOUR if min((part.step for part in parts), default=MINUTE) >= HOURLY_FROM else MINUTE

    def traces(keywords: tuple[str, ...]) -> list[Trace]:
        return [_trace(archive, part, keywords, unit) for part in parts]

    return Chart(unit, traces(question.keywords), {word: traces((word,)) for word in question.curves})


class _Part(NamedTuple):
    """Of a panel, in seconds from its start."""

    panel: Panel
    start: int
    end: int
    step: int


def _part(archive: "Archive", panel: Panel, question: Question) -> _Part | None:
    """Widened to whole steps, which therefore stay where they are as the reader pans."""
    start = int(panel.position(question.since) - panel.left) if question.since else 0
    end = int(panel.position(question.until) - panel.left) if question.until else panel.width
    if start >= end:
        return None

    def in_steps(step: int) -> _Part:
        return _Part(panel, start // step * step, min(-(-end // step) * step, panel.width), step)

    shortest = _step(end - start, panel.stretch.posts / panel.width)
    # Times that were rounded to minutes or hours would make a comb of shorter steps, half or more of them empty.
    for step in (step for step in STEPS if shortest <= step < panel.stretch.step):
        rates = _trace(archive, in_steps(step), (), MINUTE).rates
        if rates.count(0) < MOST_EMPTY * len(rates):
            return in_steps(step)
    return in_steps(max(shortest, panel.stretch.step))


def _step(seconds: int, posts_a_second: float) -> int:
    """The shortest that leaves few steps, or many that each hold enough posts."""
    for step in STEPS:
        is_steady = step >= MINUTE and step * posts_a_second >= STEADY_POSTS
        if seconds / step <= (MOST_STEPS if is_steady or step >= HOUR else FEW_STEPS):
            return step
    return seconds // MOST_STEPS


def _trace(archive: "Archive", part: _Part, keywords: tuple[str, ...], unit: int) -> Trace:
    since, until = (part.panel.stretch.start + timedelta(seconds=edge) for edge in (part.start, part.end))
    counts = archive.volume(since=since, until=until, step=part.step, keywords=keywords or None).counts
    rates = [posts * unit / part.step for posts in counts]
    return Trace(part.panel.left + part.start, part.end - part.start, part.step, rates)
