"""The output formats, by name. Each is a function of a summary and a zone, loaded only when it is asked for.

A summary knows no more of a format than its line in this table, so formats can build on the summary's types.
"""

from collections.abc import Mapping
from datetime import tzinfo
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from fastsum.clock import zone_named
from fastsum.errors import InputError
from fastsum.summary.files import is_stream

if TYPE_CHECKING:
    from fastsum.summary.whole import Summary


class Format(NamedTuple):
    renderer: str
    extensions: tuple[str, ...]
    library: str | None = None  # an optional one that it needs


FORMATS = {
    "text": Format("fastsum.render.text:render", (".txt",)),
    "markdown": Format("fastsum.render.markdown:render", (".md", ".markdown")),
    "json": Format("fastsum.summary.stored:render", (".json",)),
    "csv": Format("fastsum.render.spreadsheet:render", (".csv",)),
    "html": Format("fastsum.render.page.saved:render", (".html", ".htm")),
    "svg": Format("fastsum.render.picture:render_svg", (".svg",), "matplotlib"),
    "png": Format("fastsum.render.picture:render_png", (".png",), "matplotlib"),
}
EXTENSIONS = {extension: name for name, format in FORMATS.items() for extension in format.extensions}


def format_of(path: Path) -> str:
    if format := EXTENSIONS.get(path.suffix.lower()):
        return format
    if is_stream(path):
        return "text"
    raise InputError(f"cannot tell a format from the name {path}; end it in {', '.join(EXTENSIONS)}, or give --format")


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    if (library := FORMATS[format].library) and find_spec(library) is None:
        raise InputError(f"{format} output needs {library}; run `pip install {library}`, or write .html instead")


def display_zone(name: str | None, settings: Mapping[str, Any]) -> tzinfo:
    """The zone of that name, or else the zone that the input's times were read in."""
    return zone_named(str(name or settings.get("timezone") or "UTC"), "--display-timezone")


def render(summary: "Summary", format: str, timezone: str | None) -> str:
    if format == "png":
        raise InputError("png is not text; use save('chart.png'), or render svg")
    rendered = _rendered(summary, format, timezone)
    return rendered.decode() if isinstance(rendered, bytes) else rendered


def render_bytes(summary: "Summary", format: str, timezone: str | None) -> bytes:
    """What a file of this format holds."""
    rendered = _rendered(summary, format, timezone)
    return rendered if isinstance(rendered, bytes) else encode(rendered, format)


def encode(text: str, format: str) -> bytes:
    # Without a byte order mark, Excel reads a CSV file in the system's code page.
    return text.encode("utf-8-sig" if format == "csv" else "utf-8")


def _rendered(summary: "Summary", format: str, timezone: str | None) -> str | bytes:
    """Text or bytes, as the format's library gives it, to spare a large summary a needless conversion."""
    check_format(format)
    # JSON is for programs, so it stays in UTC unless a zone is asked for.
    zone = display_zone(timezone, {} if format == "json" else summary.settings)
    return resolve_name(FORMATS[format].renderer)(summary, zone)
