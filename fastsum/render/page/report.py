"""The report: one web page that needs nothing but itself."""

import base64
import hashlib
from datetime import tzinfo
from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from fastsum.escaping import one_line
from fastsum.render import wording
from fastsum.render.layout.outline import outline
from fastsum.render.layout.sparkline import levels
from fastsum.render.page import data as page_data
from fastsum.summary import Summary

LARGEST_PAGE = 1_950_000  # bytes
LONG_TIMELINE = 200  # past this many moments or stretches, a closed moment shows only its first sentence
HIGHLIGHTS = 5
STYLES = ("vendor/uPlot.min.css", "report.css")
SCRIPTS = ("vendor/uPlot.iife.min.js", "axis.js", "flags.js", "chart.js", "details.js", "report.js")


def render(summary: Summary, zone: tzinfo) -> str:
    """A page that would be too large loses further posts first, then its weakest moments, and says so."""
    for more in (None, 2, 0):
        page = _page(summary, summary, zone, more)
        if len(page.encode()) <= LARGEST_PAGE:
            return page
    shown = summary
    while (size := len(page.encode())) > LARGEST_PAGE and len(shown.moments) > 1:
        shown = shown.strongest(int(len(shown.moments) * 0.95 * LARGEST_PAGE / size) or 1)
        page = _page(summary, shown, zone, 0)
    return page


def _page(whole: Summary, shown: Summary, zone: tzinfo, more: int | None) -> str:
    is_long = max(len(shown.moments), len(shown.stretches)) > LONG_TIMELINE
    style, script = _bundle(STYLES), _bundle(SCRIPTS)
    return _template().render(
        summary=whole,
        shown=shown,
        zone=zone,
        more=more,
        is_long=is_long,
        chapters=outline(shown, zone),
        highlights=sorted(enumerate(shown.moments), key=lambda numbered: -numbered[1].strength)[:HIGHLIGHTS],
        settings={one_line(name): _setting(value) for name, value in whole.settings.items() if _setting(value)},
        data=page_data.packed(shown, zone, more),
        style=style,
        script=script,
        licence=_asset("vendor/uPlot.LICENSE"),
        policy=(
            f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ),
    )


def _setting(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else "" if value is None else str(value)
    return wording.shortened(one_line(text), 200)


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    helpers = {"wording": wording, "levels": levels, "excerpt": page_data.excerpt}
    return environment.from_string(_asset("report.html") + "\n", helpers)


def _asset(name: str) -> str:
    return files("fastsum.render.page").joinpath("assets", name).read_text(encoding="utf-8")


def _bundle(names: tuple[str, ...]) -> str:
    return "\n".join(map(_asset, names))


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
