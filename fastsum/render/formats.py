"""The output formats. Each is a module with `render(summary, zone)`, imported only when it is asked for."""

from importlib import import_module
from importlib.util import find_spec

from fastsum.errors import InputError
from fastsum.render.zones import display_zone
from fastsum.summary import Summary

MODULES = {
    "text": "text",
    "markdown": "markdown",
    "json": "stored",
    "csv": "spreadsheet",
    "html": "html",
    "svg": "picture",
    "png": "picture",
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
    if format not in MODULES:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(MODULES)}")
    if MODULES[format] == "picture" and find_spec("matplotlib") is None:
        raise InputError(f"{format} output needs matplotlib; run `pip install matplotlib`, or write .html instead")


def render(summary: Summary, format: str, timezone: str | None) -> str:
    check_format(format)
    if format == "png":
        raise InputError("png is not text; use save('chart.png'), or render svg")
    # JSON is for programs, so it stays in UTC unless a zone is asked for.
    zone = display_zone(timezone, {} if format == "json" else summary.settings)
    return import_module(f"fastsum.render.{MODULES[format]}").render(summary, zone)


def render_bytes(summary: Summary, format: str, timezone: str | None) -> bytes:
    """What a file of this format holds."""
    if format != "png":
        return encode(render(summary, format, timezone), format)
    check_format(format)
    from fastsum.render.picture import draw

    return draw(summary, display_zone(timezone, summary.settings), "png")


def encode(text: str, format: str) -> bytes:
    # Without a byte order mark, Excel reads a CSV file in the system's code page.
    return text.encode("utf-8-sig" if format == "csv" else "utf-8")
