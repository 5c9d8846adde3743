"""What the report's script needs: the chart's points, and the details behind each moment."""

import base64
import gzip
from dataclasses import replace
from datetime import timedelta, tzinfo
from typing import Any

import msgspec

from fastsum.escaping import one_line, web_link
from fastsum.render import wording
from fastsum.render.layout.axis import Panel, lay_out
from fastsum.summary import Moment, Sentence, Summary

CHART_POINTS = 60_000
LONGEST_POST = 700


def packed(summary: Summary, zone: tzinfo, more: int | None) -> str:
    """JSON, gzipped so that a season fits, in base64, which no post can break out of. Keeps `more` posts a moment."""
    panels = lay_out(summary.stretches, CHART_POINTS)
    data = {
        "panels": [_panel(panel, zone) for panel in panels],
        "moments": [_moment(moment, panels[moment.stretch], zone, more) for moment in summary.moments],
    }
    return base64.b64encode(gzip.compress(msgspec.json.encode(data), compresslevel=6, mtime=0)).decode()


def excerpt(text: str) -> str:
    return wording.shortened(one_line(text), LONGEST_POST)


def _panel(panel: Panel, zone: tzinfo) -> dict[str, Any]:
    start = panel.stretch.start
    # The zone's offset from each position on: the browser's own table of zones may differ from ours.
    offsets: list[tuple[int, float]] = []
    for seconds in range(0, panel.width, panel.step):
        offset = ((start + timedelta(seconds=seconds)).astimezone(zone).utcoffset() or timedelta()).total_seconds()
        if not offsets or offsets[-1][1] != offset:
            offsets.append((panel.left + seconds, offset))
    return {
        "name": wording.joined(wording.day(start, zone), wording.words(panel.stretch.keywords)),
        "start": start.timestamp(),
        "offsets": offsets,
        "left": panel.left,
        "width": panel.width,
        "step": panel.step,
        "rates": [round(rate) if rate >= 10 else round(rate, 1) for rate in panel.rates],
    }


def _moment(moment: Moment, panel: Panel, zone: tzinfo, more: int | None) -> dict[str, Any]:
    return {
        "panel": moment.stretch,
        "name": wording.short_name(moment),
        "clock": wording.clock(moment.time, zone),
        "x": round(panel.position(moment.time)),
        "window": [round(panel.position(time)) for time in (moment.start, moment.end)],
        "hours": [wording.clock(time, zone) for time in (moment.start, moment.end)],
        "posts": moment.posts,
        "strength": round(moment.strength, 2),
        "keywords": [one_line(word) for word in moment.keywords],
        "bursts": [(one_line(burst.word), burst.posts, round(burst.expected, 1)) for burst in moment.bursts],
        # The first sentence's text is in the page itself.
        "sentences": [_post(s if n else replace(s, text=""), zone) for n, s in enumerate(moment.sentences)],
        "more": [_post(post, zone) for post in moment.more[:more]],
    }


def _post(post: Sentence, zone: tzinfo) -> tuple[str, str, str, str | None]:
    return excerpt(post.text), wording.clock(post.time, zone), one_line(post.author or ""), web_link(post.url)
