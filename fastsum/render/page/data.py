"""What the page's script needs: the chart's points, and the details behind each moment."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from fastsum.escaping import one_line, web_link
from fastsum.languages import ANY
from fastsum.render import wording
from fastsum.render.direction import direction
from fastsum.render.layout.axis import UNIT_NAMES, Panel, Trace, is_unbroken, position_of
from fastsum.render.page.view import View
from fastsum.render.times import Times, is_long
from fastsum.summary import Moment, Sentence, Stretch

LONGEST_POST = 700
_CLOCK_CHANGES = 900  # clocks change only at multiples of this many seconds
_MOST_LOOKUPS = 10_000  # of the zone's offset, in one panel

Post = tuple[str, str, str, str, str | None]  # text, direction, time, author, link


def script_data(view: View) -> dict[str, Any]:
    scale = {"isRanked": wording.is_ranked(view.summary)}
    return {
        "mode": view.mode,
        "title": wording.title(view.summary),
        "isVideo": view.times.offsets,
        "isUnbroken": is_unbroken(view.panels),
        "unit": UNIT_NAMES[view.unit],
        "panels": [_panel(panel, view.times) for panel in view.panels],
        "volume": [{"left": t.left, "width": t.width, "step": t.step, "rates": _rates(t)} for t in view.volume],
        "curves": [{"word": one_line(word), "rates": list(map(_rates, curve))} for word, curve in view.curves.items()],
        "moments": [_moment(m, id, view) | scale for m, id in zip(view.summary.moments, view.ids, strict=True)],
    }


def excerpt(text: str) -> str:
    return wording.shortened(one_line(text), LONGEST_POST)


def lang_of(stretch: Stretch) -> str:
    """By this a browser picks the Japanese or the Chinese form of a character, and a screen reader its voice."""
    return "" if stretch.language in ("en", ANY) else stretch.language or ""


def post_data(post: Sentence, when: str) -> Post:
    text = excerpt(post.text)
    return text, direction(text), when, one_line(post.author or ""), web_link(post.url)


def _rates(trace: Trace) -> list[float]:
    return [round(rate) if rate >= 10 else round(rate, 2) for rate in trace.rates]


def _panel(panel: Panel, times: Times) -> dict[str, Any]:
    start = panel.stretch.start
    when = times.stamp(start, dated=True)
    return {
        "name": wording.joined(wording.stretch_name(panel.stretch), when),
        "start": start.timestamp(),
        "left": panel.left,
        "width": panel.width,
        "zoneOffsets": [(0, 0)] if times.offsets else _zone_offsets(panel, times),
    }


def _zone_offsets(panel: Panel, times: Times) -> list[tuple[int, float]]:
    """The zone's offset from each position on, since the browser's own table of zones may differ from ours."""
    changes: list[tuple[int, float]] = []
    start = panel.stretch.start
    first = -int(start.timestamp() % _CLOCK_CHANGES)
    for seconds in range(first, panel.width, _CLOCK_CHANGES * (1 + panel.width // _CLOCK_CHANGES // _MOST_LOOKUPS)):
        local = (start + timedelta(seconds=seconds)).astimezone(times.zone)
        offset = (local.utcoffset() or timedelta()).total_seconds()
        if not changes or changes[-1][1] != offset:
            changes.append((panel.left + seconds, offset))
    return changes


def _moment(moment: Moment, id: str, view: View) -> dict[str, Any]:
    times = view.times
    dated = is_long(view.summary.stretches[moment.stretch])
    # The first sentence's text is in the page itself.
    sentences = [post if place else replace(post, text="") for place, post in enumerate(moment.sentences)]
    return {
        "id": id,
        "name": wording.short_name(moment),
        "nameDirection": direction(wording.short_name(moment)),
        "title": wording.moment_title(moment),
        "lang": lang_of(view.summary.stretches[moment.stretch]),
        "when": times.short_day(moment.time) if dated and not times.offsets else times.short_clock(moment.time),
        "x": round(position_of(moment.time, view.panels)),
        "window": [moment.start.timestamp(), moment.end.timestamp()],
        "hours": [times.stamp(time, dated) for time in (moment.start, moment.end)],
        "posts": moment.posts,
        "strength": round(moment.strength, 2),
        "isEdited": moment.edited,
        "keywords": [one_line(word) for word in moment.keywords],
        "bursts": [(one_line(burst.word), burst.posts, round(burst.expected, 1)) for burst in moment.bursts],
        "sentences": [post_data(post, times.stamp(post.time, dated)) for post in sentences],
        "more": [post_data(post, times.stamp(post.time, dated)) for post in moment.more[: view.most_posts]],
    }
