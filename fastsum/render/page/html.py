"""The page's HTML: all of it, or the regions that a server sends again when the view changes."""

import base64
import gzip
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
from jinja2 import Environment, FunctionLoader, StrictUndefined

from fastsum.escaping import one_line
from fastsum.render import wording
from fastsum.render.direction import direction
from fastsum.render.layout.outline import outline
from fastsum.render.layout.sparkline import levels
from fastsum.render.page.data import excerpt, lang_of, script_data
from fastsum.render.page.view import View
from fastsum.summary import Moment, Summary

LONG_TIMELINE = 200  # past this many moments, a closed moment shows only its first sentence
HIGHLIGHTS = 5
REGIONS = ("masthead", "highlights", "timeline", "colophon")  # each a template, and the id of its element
# The page has no build step: its scripts are joined in this order, and share one scope.
_REPORT_SCRIPTS = (
    "vendor/uPlot.iife.min.js", "report/dom.js", "chart/axis.js", "chart/flags.js", "chart/marks.js",
    "chart/gestures.js", "chart/chart.js", "report/address.js", "report/details.js", "report/timeline.js",
    "report/report.js",
)  # fmt: skip
_SERVED_SCRIPTS = {
    "report": (),
    "workbench": ("served/server.js", "served/posts.js", "served/editor.js", "served/workbench.js"),
    "live": ("served/server.js", "served/live.js"),
}
# Beside "Times are in Asia/Kolkata", a setting named "timezone" would seem to contradict it.
_SETTING_NAMES = {"timezone": "zone assumed for input times that name none"}


def whole_page(view: View, extra_data: dict[str, Any] | None = None) -> bytes:
    is_served = view.mode != "report"
    style = _joined("vendor/uPlot.min.css", "report/report.css", *["served/served.css"] * is_served)
    script = _joined(*_REPORT_SCRIPTS, *_SERVED_SCRIPTS[view.mode], "report/start.js")
    policy = (
        f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * is_served
    )
    # Gzipped so that a season fits, and in base64, which no post can break out of.
    data = gzip.compress(msgspec.json.encode(script_data(view) | (extra_data or {})), compresslevel=6, mtime=0)
    parts = {"style": style, "script": script, "policy": policy, "licence": _asset("vendor/uPlot.LICENSE")}
    page = _templates().get_template("page.html").render(_context(view) | parts, data=base64.b64encode(data).decode())
    return page.encode() + b"\n"


def regions(view: View) -> dict[str, str]:
    context = _context(view)
    return {name: _templates().get_template(f"{name}.html").render(context) for name in REGIONS}


def _context(view: View) -> dict[str, Any]:
    summary = view.summary
    return {
        "view": view,
        "summary": summary,
        "times": view.times,
        "title": wording.title(summary),
        "chapters": outline(summary, view.times),
        "is_long": len(summary.moments) > LONG_TIMELINE,
        "is_ranked": wording.is_ranked(summary),
        "highlights": _highlights(view),
        "posts_asked_about": _posts_asked_about(summary),
        "settings": {
            _SETTING_NAMES.get(name) or one_line(name).replace("_", " "): shown
            for name, value in summary.settings.items()
            if (shown := _setting(value))
        },
    }


def _highlights(view: View) -> list[tuple[str, Moment]]:
    """The strongest moments or, live, the latest. None if they would only repeat a short timeline."""
    moments = list(zip(view.ids, view.summary.moments, strict=True))
    if view.mode == "live":
        return moments[::-1][:HIGHLIGHTS]
    return sorted(moments, key=lambda named: -named[1].strength)[:HIGHLIGHTS] if len(moments) > HIGHLIGHTS else []


def _posts_asked_about(summary: Summary) -> int:
    """Not what the filters left of all that was read: rows that no filter saw, such as deleted ones, are in that."""
    dropped = summary.counts.dropped
    if not any(map(dropped.get, wording.FILTERS)):
        return summary.counts.read
    return sum(stretch.posts for stretch in summary.stretches) + dropped.get("outside_stretches", 0)


def _setting(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else "" if value is None else str(value)
    return wording.shortened(one_line(text), 200)


@cache
def _templates() -> Environment:
    loader = FunctionLoader(lambda name: _asset(f"templates/{name}"))
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals |= {"wording": wording} | {use.__name__: use for use in (levels, excerpt, direction, lang_of)}
    templates.filters["setting"] = _setting
    return templates


@cache
def _asset(name: str) -> str:
    return files("fastsum.render.page").joinpath(name).read_text(encoding="utf-8")


def _joined(*names: str) -> str:
    return "\n".join(map(_asset, names))


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
