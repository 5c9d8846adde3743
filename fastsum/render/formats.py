"""The output formats. Each is a function of a summary and a zone, imported only when it is asked for."""

from importlib import import_module
from importlib.util import find_spec

from fastsum.errors import InputError
from fastsum.render.zones import display_zone
from fastsum.summary import Summary

RENDERERS = {
    "text": "text.render",
    "markdown": "markdown.render",
    "json": "stored.render",
    "csv": "spreadsheet.render",
    "html": "html.render",
    "svg": "picture.render_svg",
    "png": "picture.render_png",
}
EXTENSIONS = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".json": "json",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".svg": "svg",
    ".png": "png",
}


def check_format(format: str) -> None:
    if format not in RENDERERS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(RENDERERS)}")
    if RENDERERS[format].startswith("picture.") and find_spec("matplotlib") is None:
        raise InputError(f"{format} output needs matplotlib; run `pip install matplotlib`, or write .html instead")


def render(summary: Summary, format: str, timezone: str | None) -> str:
    if format == "png":
        raise InputError("png is not text; use save('chart.png'), or render svg")
    rendered = _rendered(summary, format, timezone)
    return rendered.decode() if isinstance(rendered, bytes) else rendered


def render_bytes(summary: Summary, format: str, timezone: str | None) -> bytes:
    """What a file of this format holds."""
    rendered = _rendered(summary, format, timezone)
    return rendered if isinstance(rendered, bytes) else encode(rendered, format)


def encode(text: str, format: str) -> bytes:
    # Without a byte order mark, Excel reads a CSV file in the system's code page.
    return text.encode("utf-8-sig" if format == "csv" else "utf-8")


def _rendered(summary: Summary, format: str, timezone: str | None) -> str | bytes:
    """As the format's library gives it: decoding a season's JSON takes longer than making it."""
    check_format(format)
    # JSON is for programs, so it stays in UTC unless a zone is asked for.
    zone = display_zone(timezone, {} if format == "json" else summary.settings)
    module, function = RENDERERS[format].split(".")
    return getattr(import_module(f"fastsum.render.{module}"), function)(summary, zone)
