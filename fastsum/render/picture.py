"""The annotated chart, as PNG or SVG, for an article or a paper."""

import io
import warnings
from datetime import timedelta, tzinfo
from math import ceil
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from fastsum.render import wording
from fastsum.render.layout.axis import Panel, lay_out
from fastsum.render.layout.flags import place_flags
from fastsum.summary import Summary

INK, SOFT, RULE, LINE, ACCENT = "#1c1b19", "#66625a", "#e6e2d8", "#35607f", "#b8381a"
CHART_POINTS = 4000
MARKED = 60
LEFT, BOTTOM, WIDTH, HEIGHT, LANE_HEIGHT = 0.08, 0.07, 0.895, 0.77, 0.032  # as shares of the picture
MARGIN = 0.004  # between a name and its stem
TICKS = 10
TICK_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)
STYLE = {
    "text.parse_math": False,  # a post's dollar signs are not formulas
    "text.usetex": False,
    "svg.fonttype": "none",  # text stays text, which an editor can change
    "svg.hashsalt": "fastsum",  # the same summary gives the same file
    "font.size": 9,
}


def render_svg(summary: Summary, zone: tzinfo) -> bytes:
    return _draw(summary, zone, "svg")


def render_png(summary: Summary, zone: tzinfo) -> bytes:
    return _draw(summary, zone, "png")


def _draw(summary: Summary, zone: tzinfo, format: str) -> bytes:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(11, 5.8), facecolor="white")
        FigureCanvasAgg(figure)
        panels = lay_out(summary.stretches, CHART_POINTS)
        dates = wording.span(panels[0].stretch.start, panels[-1].stretch.end, zone) if panels else None
        figure.text(0.02, 0.94, wording.shortened(wording.title(summary), 60), size=16, weight="bold", color=INK)
        figure.text(0.02, 0.9, wording.joined(dates, wording.totals(summary, zone)), color=SOFT)
        if panels:
            axes = figure.add_axes((LEFT, BOTTOM, WIDTH, HEIGHT))
            _draw_volume(axes, panels, zone)
            _mark_moments(axes, summary, panels, zone)
        if not summary.moments:
            figure.text(0.02, 0.865, wording.no_moments(summary), color=INK, style="italic")
        image = io.BytesIO()
        figure.savefig(image, format=format, dpi=180, metadata={"Date": None})
    return image.getvalue()


def _draw_volume(axes: Axes, panels: list[Panel], zone: tzinfo) -> None:
    for panel in panels:
        edges = [*range(panel.left, panel.left + panel.width, panel.step), panel.left + panel.width]
        axes.stairs(panel.rates, edges, fill=True, color=LINE, alpha=0.2, linewidth=0)
        axes.stairs(panel.rates, edges, baseline=None, color=LINE, linewidth=0.9 if len(panels) < 5 else 0.5)
    axes.set_xlim(0, panels[-1].left + panels[-1].width)
    axes.set_ylim(0, 1.05 * max(max(panel.rates) for panel in panels) or 1)
    ticks = _clock_ticks(panels[0], zone) if len(panels) == 1 else _day_ticks(panels, zone)
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.set_ylabel("Posts a minute", color=SOFT)
    axes.tick_params(colors=SOFT)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color=RULE)
    axes.set_axisbelow(True)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(SOFT)


def _clock_ticks(panel: Panel, zone: tzinfo) -> dict[float, str]:
    least = panel.width / 60 / TICKS
    step = 60 * next((minutes for minutes in TICK_MINUTES if minutes >= least), ceil(least / 1440) * 1440)
    start = panel.stretch.start
    local = start.astimezone(zone)
    ticks: dict[float, str] = {}
    for seconds in range(-(local.hour * 3600 + local.minute * 60 + local.second) % step, panel.width + 1, step):
        time = start + timedelta(seconds=seconds)
        clock = wording.clock(time, zone)[:5]
        ticks[seconds] = wording.short_day(time, zone) if clock == "00:00" or step >= 86400 else clock
    return ticks


def _day_ticks(panels: list[Panel], zone: tzinfo) -> dict[float, str]:
    least = (panels[-1].left + panels[-1].width) / (TICKS + 4)
    ticks: dict[float, str] = {}
    for panel in panels:
        if not ticks or panel.left - max(ticks) >= least:
            ticks[panel.left] = wording.short_day(panel.stretch.start, zone)
    return ticks


def _mark_moments(axes: Axes, summary: Summary, panels: list[Panel], zone: tzinfo) -> None:
    width, height = axes.get_xlim()[1], axes.get_ylim()[1]
    on_axes: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False}
    marks = []
    for moment in sorted(summary.moments, key=lambda moment: -moment.strength)[:MARKED]:
        panel = panels[moment.stretch]
        x, y = panel.position(moment.time) / width, panel.rate(moment.time) / height
        axes.plot(x, y, "o", color=ACCENT, markeredgecolor="white", markersize=6, zorder=4, **on_axes)
        when = wording.clock(moment.time, zone)[:5] if len(panels) == 1 else wording.short_day(moment.time, zone)
        name = axes.text(0, 0, f"{when} {wording.short_name(moment)}", color=INK, va="top", size=8.5, **on_axes)
        marks.append((x, y, name))
    plot = axes.get_window_extent()
    flags = place_flags([(x, name.get_window_extent().width / plot.width + 3 * MARGIN) for x, _, name in marks])
    lanes = max((flag.lane + 1 for flag in flags.values()), default=0)
    plot_height = HEIGHT - lanes * LANE_HEIGHT
    axes.set_position((LEFT, BOTTOM, WIDTH, plot_height))
    for number, (x, y, name) in enumerate(marks):
        if flag := flags.get(number):
            top = 1 + (lanes - flag.lane) * LANE_HEIGHT / plot_height
            is_right = flag.left == x
            name.set(position=(x + MARGIN if is_right else x - MARGIN, top), ha="left" if is_right else "right")
            axes.plot([x, x], [y, top], color=SOFT, alpha=0.55, linewidth=0.6, **on_axes)
        else:
            name.remove()
