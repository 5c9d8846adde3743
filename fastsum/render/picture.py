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

from fastsum.render import fonts, wording
from fastsum.render.direction import isolated
from fastsum.render.layout.axis import UNIT_NAMES, Panel, Trace, is_unbroken, lay_out, traces_of, unit_of
from fastsum.render.layout.flags import place_flags
from fastsum.render.times import Times, is_long
from fastsum.summary import Moment, Summary

INK, SOFT, RULE, LINE, ACCENT = "#1c1b19", "#66625a", "#e6e2d8", "#35607f", "#b8381a"
CHART_POINTS = 4000
MARKED = 60  # moments that get a dot
LANES = 8
LEFT, BOTTOM, WIDTH, HEIGHT, LANE_HEIGHT = 0.08, 0.07, 0.895, 0.77, 0.032  # as shares of the picture
MARGIN = 0.004  # between a name and its stem
BEHIND_NAMES = {"facecolor": "white", "linewidth": 0, "pad": 0}  # hides a stem that has to pass a name
DAY = 86400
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
    return _picture(summary, Times(zone, summary.offsets), "svg")


def render_png(summary: Summary, zone: tzinfo) -> bytes:
    return _picture(summary, Times(zone, summary.offsets), "png")


def _picture(summary: Summary, times: Times, format: str) -> bytes:
    marked = sorted(summary.moments, key=lambda moment: (not moment.edited, -moment.strength))[:MARKED]
    title = wording.shortened(wording.title(summary), 60)
    families, undrawn = fonts.covering("".join([title, wording.note(summary), *map(wording.short_name, marked)]))
    if format == "png":  # an SVG is drawn with the fonts of whoever opens it
        fonts.warn_of(undrawn)
    # Emoji that no font has would be boxes, and can be spared.
    spared = dict.fromkeys(ord(symbol) for symbol in undrawn if format == "png" and not symbol.isalpha())
    names = [(moment, wording.short_name(moment).translate(spared)) for moment in marked]
    weight = "bold" if families == fonts.USUAL_FAMILIES else "normal"  # the others were chosen in one weight
    with matplotlib.rc_context(STYLE | {"font.family": families}), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(11, 5.8), facecolor="white")
        FigureCanvasAgg(figure)
        panels = lay_out(summary.stretches)
        dates = times.span(panels[0].stretch.start, panels[-1].stretch.end) if panels else None
        figure.text(0.02, 0.94, isolated(title.translate(spared)), size=16, weight=weight, color=INK)
        figure.text(0.02, 0.9, wording.joined(dates, wording.totals(summary, times)), color=SOFT)
        figure.text(0.02, 0.865, wording.note(summary), color=INK)
        if panels:
            axes = figure.add_axes((LEFT, BOTTOM, WIDTH, HEIGHT))
            unit = unit_of(summary)
            traces = traces_of(panels, unit, CHART_POINTS)
            _draw_volume(axes, traces, UNIT_NAMES[unit])
            ticks = _clock_ticks(panels, times) if is_unbroken(panels) else _panel_ticks(panels, times)
            axes.set_xticks(list(ticks), list(ticks.values()))
            _mark_moments(axes, names, panels, traces, times)
        image = io.BytesIO()
        figure.savefig(image, format=format, dpi=180, metadata={"Date": None})
    return image.getvalue()


def _draw_volume(axes: Axes, traces: list[Trace], caption: str) -> None:
    for left, width, step, rates in traces:
        edges = [*(left + number * step for number in range(len(rates))), left + width]
        axes.stairs(rates, edges, fill=True, color=LINE, alpha=0.2, linewidth=0)
        axes.stairs(rates, edges, baseline=None, color=LINE, linewidth=0.9 if len(traces) < 5 else 0.5)
    axes.set_xlim(0, traces[-1].left + traces[-1].width)
    axes.set_ylim(0, 1.05 * max(max(trace.rates) for trace in traces) or 1)
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.set_ylabel(caption, color=SOFT)
    axes.tick_params(colors=SOFT)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color=RULE)
    axes.set_axisbelow(True)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(SOFT)


def _clock_ticks(panels: list[Panel], times: Times) -> dict[float, str]:
    width, start = panels[-1].left + panels[-1].width, panels[0].stretch.start
    least = width / 60 / TICKS
    step = 60 * next((minutes for minutes in TICK_MINUTES if minutes >= least), ceil(least / 1440) * 1440)
    local = start if times.offsets else start.astimezone(times.zone)
    ticks: dict[float, str] = {}
    for seconds in range(-(local.hour * 3600 + local.minute * 60 + local.second) % min(step, DAY), width + 1, step):
        time = start + timedelta(seconds=seconds)
        clock = times.short_clock(time)
        ticks[seconds] = ((clock == "00:00" or step >= DAY) and times.short_day(time)) or clock
    return ticks


def _panel_ticks(panels: list[Panel], times: Times) -> dict[float, str]:
    least = (panels[-1].left + panels[-1].width) / TICKS
    ticks: dict[float, str] = {}
    for panel in panels:
        if not ticks or panel.left - max(ticks) >= least:
            ticks[panel.left] = times.stamp(panel.stretch.start, dated=True)
    return ticks


def _mark_moments(
    axes: Axes, named: list[tuple[Moment, str]], panels: list[Panel], traces: list[Trace], times: Times
) -> None:
    width, height = axes.get_xlim()[1], axes.get_ylim()[1]
    is_dated = len({times.day(moment.time) for moment, _ in named}) > 1 and (
        len(panels) > 1 or is_long(panels[0].stretch)
    )
    on_axes: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False}
    marks = []
    for moment, short_name in named:
        position = panels[moment.stretch].position(moment.time)
        x, y = position / width, traces[moment.stretch].dot_rate(position) / height
        axes.plot(x, y, "o", color=ACCENT, markeredgecolor="white", markersize=6, zorder=4, **on_axes)
        when = times.short_day(moment.time) if is_dated else times.short_clock(moment.time)
        words = wording.joined(when, isolated(short_name))
        marks.append((x, y, axes.text(0, 0, words, color=INK, va="top", size=8.5, bbox=BEHIND_NAMES, **on_axes)))
    plot = axes.get_window_extent()
    flags = place_flags([(x, name.get_window_extent().width / plot.width + 3 * MARGIN) for x, _, name in marks], LANES)
    lanes = max((flag.lane + 1 for flag in flags.values()), default=0)
    plot_height = HEIGHT - lanes * LANE_HEIGHT
    axes.set_position((LEFT, BOTTOM, WIDTH, plot_height))
    for number, (x, y, name) in enumerate(marks):
        if flag := flags.get(number):
            top = 1 + (lanes - flag.lane) * LANE_HEIGHT / plot_height
            is_right = flag.left == x
            left = flag.left + MARGIN if is_right else flag.right - MARGIN
            name.set(position=(left, top), ha="left" if is_right else "right")
            axes.plot([x, x], [y, top], color=SOFT, alpha=0.55, linewidth=0.6, **on_axes)
        else:
            name.remove()
