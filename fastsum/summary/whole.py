"""The summary itself, and all that a program can do with one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from fastsum.errors import InputError
from fastsum.summary import editing, files, formats, tables
from fastsum.summary.anonymous import anonymize
from fastsum.summary.parts import FORMAT_VERSION, Counts, Edit, Moment, Sentence, Stretch

if TYPE_CHECKING:
    import pandas
    import polars


@dataclass(frozen=True)
class Summary:
    """A timeline: moments in order of time, grouped in stretches."""

    moments: tuple[Moment, ...]
    stretches: tuple[Stretch, ...]
    counts: Counts
    settings: dict[str, Any]  # JSON values, by option name
    sources: tuple[str, ...] = ()  # file names, without folders
    language_detector: str | None = None
    note: str | None = None  # why there are no moments, or what else a reader must know
    format_version: int = FORMAT_VERSION
    title: str | None = None
    offsets: bool = False  # whether times are offsets into a video, counted from 1970-01-01T00:00Z
    edits: tuple[Edit, ...] = ()  # what a person changed, in order

    def render(self, format: str = "text", *, timezone: str | None = None) -> str:
        """As text, markdown, json, csv, html or svg, with times shown in `timezone` (default: that of the input)."""
        return formats.render(self, format, timezone)

    def save(self, path: str | PathLike[str], *, format: str | None = None, timezone: str | None = None) -> None:
        """Write a file, whole or not at all. Its extension picks the format: txt, md, json, csv, html, png or svg."""
        file = Path(path)
        files.check_writable(file)
        files.write_whole(file, formats.render_bytes(self, format or formats.format_of(file), timezone))

    def to_json(self) -> str:
        """The JSON that `fastsum.load` reads back."""
        return self.render("json")

    def to_dict(self) -> dict[str, Any]:
        """The summary as its JSON holds it."""
        return msgspec.json.decode(msgspec.json.encode(self))

    def to_pandas(self) -> "pandas.DataFrame":
        """A row per sentence."""
        return tables.to_pandas(self.moments)

    def to_polars(self) -> "polars.DataFrame":
        """A row per sentence."""
        return tables.to_polars(self.moments)

    def anonymized(self) -> "Summary":
        """A copy without authors, ids, links, mentions, file names or the words that chose a side."""
        return anonymize(self)

    def strongest(self, n: int) -> "Summary":
        """A copy with only the `n` strongest moments, in order of time. Of equals, the earlier stays."""
        if n < 1:
            raise InputError(f"cannot keep {n} moments; ask for 1 or more")
        kept = sorted(self.moments, key=lambda moment: (-moment.strength, moment.time))[:n]
        return replace(self, moments=tuple(sorted(kept, key=lambda moment: moment.time)))

    # Each edit returns a copy that records it in `edits`. A moment is named by itself, or by its place in `moments`.

    def titled(self, title: str | None) -> "Summary":
        """A copy with this title."""
        return self.edited([Edit("title", title=editing.checked_title(title))])

    def drop(self, moment: Moment | int) -> "Summary":
        """A copy without the moment."""
        return self.edited([Edit("drop", editing.targets_of(self, moment))])

    def merge(self, moment: Moment | int, other: Moment | int) -> "Summary":
        """A copy in which two moments are one, at the time of the earlier and told as the stronger was."""
        return self.edited([Edit("merge", editing.targets_of(self, moment, other))])

    def add(self, moment: Moment | Sentence, title: str | None = None) -> "Summary":
        """A copy with one more moment: one from another summary of the same posts, or one that a post tells."""
        title = editing.checked_title(title)
        return self.edited([Edit("add", title=title, moment=editing.new_moment(self, moment, title))])

    def retitle(self, moment: Moment | int, title: str | None) -> "Summary":
        """A copy in which the moment has this title."""
        return self.edited([Edit("retitle", editing.targets_of(self, moment), title=editing.checked_title(title))])

    def quote(self, moment: Moment | int, post: Sentence) -> "Summary":
        """A copy in which another of the moment's posts is its first sentence."""
        editing.check_quote(self, moment, post)
        return self.edited([Edit("quote", editing.targets_of(self, moment), post=post)])

    def edited(self, edits: Iterable[Edit]) -> "Summary":
        """A copy with the `edits` of another summary of the same posts, apart from those of moments not in this one."""
        summary = self
        for edit in edits:
            summary = editing.apply(summary, edit)
        return summary

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        """In a frame of its own, the report's styles and the notebook's leave each other alone."""
        return (
            '<iframe title="Timeline" sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox"'
            f' style="width:100%;height:720px;border:0" srcdoc="{escape(self.render("html"))}"></iframe>'
        )
