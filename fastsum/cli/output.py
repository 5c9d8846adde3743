"""Where a command's summary goes, and in what form."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from fastsum.cli.notices import notify
from fastsum.errors import InputError

if TYPE_CHECKING:
    from fastsum.render.text import Screen
    from fastsum.summary import Moment, Summary

Command = TypeVar("Command", bound=Callable[..., Any])
WIDEST_TEXT = 110  # longer lines are hard to read, however wide the terminal

timezone_option = click.option(
    "--display-timezone", metavar="ZONE", help="Show times in this zone, such as Europe/London."
)
anonymize_option = click.option(
    "--anonymize", is_flag=True, help="Leave out authors, ids, links, mentions and file names."
)
_OPTIONS = (
    click.option(
        "-f",
        "--format",
        type=click.Choice(["text", "markdown", "json", "csv", "html", "svg"], case_sensitive=False),
        help="Format of the output.  [default: text]",
    ),
    click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        help="Write to a file. Its extension picks the format: txt, md, json, csv, html, png or svg.",
    ),
    timezone_option,
    anonymize_option,
)


def output_options(command: Command) -> Command:
    """Add the options that `Output` takes: format, output, display_timezone and anonymize."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


class Output:
    """Checks the output options at once, so that a long run does not end in a refusal."""

    def __init__(
        self,
        format: str | None,
        output: str | Path | None,
        display_timezone: str | None,
        anonymize: bool,
        inputs: Iterable[str | Path] = (),
    ) -> None:
        from fastsum.summary import files, formats

        self.format = format
        self.path = None if output is None or str(output) == "-" else Path(output)
        self.timezone = display_timezone
        self.anonymize = anonymize
        self._zone = formats.display_zone(display_timezone, {})
        self._shown = 0
        self._last_day = ""
        self._has_reported = False
        if self.path:
            files.check_writable(self.path)
            _refuse_overwriting(self.path, inputs)
        formats.check_format(self._summary_format())

    def write(self, summary: "Summary") -> None:
        """Write the whole summary to the file, or else to standard output."""
        from fastsum.render import text
        from fastsum.summary import formats

        format = self._summary_format()
        if self.anonymize:
            summary = summary.anonymized()
        if self.path:
            with warnings.catch_warnings(record=True) as caught:  # such as a font that a picture lacks
                summary.save(self.path, format=format, timezone=self.timezone)
            for warning in caught:
                notify(str(warning.message))
            if self.format not in (None, format) and not self._shown:
                notify(f"wrote {self.path} as {format}, since its extension picks the format")
        elif format == "text":
            print_bytes(text.render(summary, formats.display_zone(self.timezone, summary.settings), _screen()).encode())
        else:
            print_bytes(formats.render_bytes(summary, format, self.timezone))
        is_on_screen = format == "text" and not self.path and sys.stdout.isatty() and sys.stderr.isatty()
        if not is_on_screen:
            self.report_losses(summary)

    def report_losses(self, summary: "Summary") -> None:
        """Say once, on standard error, how many posts were left out and why, and the summary's note."""
        from fastsum.render import wording

        if self._has_reported:
            return
        self._has_reported = True
        if self.anonymize:
            summary = summary.anonymized()
        for line in filter(None, [wording.losses(summary.counts), wording.note(summary)]):
            notify(line)

    def show_moment(self, moment: "Moment") -> None:
        """Print one moment of a live run at once."""
        from fastsum.render import markdown, spreadsheet, text
        from fastsum.render.times import Times, is_slow
        from fastsum.summary import formats, stored

        if self.anonymize:
            moment = moment.anonymized()
        times = Times(self._zone, offsets=moment.time.year <= 1970)  # where offsets into a video count from
        day = times.day(moment.time)
        dated = is_slow(moment) or self._last_day not in ("", day)
        self._last_day = day
        if self.format == "json":
            shown = stored.render_moment(moment, self._zone)
        elif self.format == "csv":
            if not self._shown:
                print_bytes(formats.encode(spreadsheet.HEADER, "csv"))
            shown = spreadsheet.render_rows([moment], times, self._shown)
        elif self.format == "markdown":
            shown = markdown.render_moment(moment, times, dated) + "\n"
        else:
            shown = text.render_moment(moment, times, dated, _screen()) + "\n"
        self._shown += 1
        print_bytes(shown.encode())

    def _summary_format(self) -> str:
        from fastsum.summary import formats

        if not self.path:
            return self.format or "text"
        named = formats.EXTENSIONS.get(self.path.suffix.lower())
        # Any format may go in a .txt file, unless --format was meant for the moments of a live run.
        if self.format and (named is None or (named == "text" and not self._shown)):
            return self.format
        return formats.format_of(self.path)


def _refuse_overwriting(path: Path, inputs: Iterable[str | Path]) -> None:
    if not path.is_file():
        return
    target = path.stat()
    for source in inputs:
        with suppress(OSError):  # the reader reports an input that is missing
            if os.path.samestat(target, os.fstat(0) if str(source) == "-" else Path(source).stat()):
                raise InputError(f"{path} is also an input, and would be overwritten; give -o another name")


def _screen() -> "Screen":
    import shutil

    from fastsum.render.text import Screen

    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Screen(min(shutil.get_terminal_size((0, 0)).columns, WIDEST_TEXT), colour)


def print_bytes(data: bytes | memoryview) -> None:
    """As bytes, since the locale's encoding may not hold what people post."""
    sys.stdout.flush()
    rest = memoryview(data)
    while rest:  # with PYTHONUNBUFFERED set, a write may take only a part
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()
