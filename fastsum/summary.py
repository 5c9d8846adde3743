"""What a run gives back: frozen dataclasses that hold all that any report needs. Times are aware, in UTC.

The methods import what they need when they are called, since `render` builds on these types.
"""

from dataclasses import dataclass, field, replace
from datetime import datetime
from os import PathLike
from typing import TYPE_CHECKING, Any

from fastsum.errors import InputError

if TYPE_CHECKING:
    import pandas
    import polars

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Sentence:
    """An author's words, and the post that they come from."""

    text: str
    time: datetime
    id: str | None = None
    author: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Burst:
    """A word that stood out: the posts that held it in a moment, against the number its earlier use predicts."""

    word: str
    posts: int
    expected: float


@dataclass(frozen=True)
class Moment:
    """Something that happened at `time`, told from the `posts` between `start` and `end`."""

    time: datetime
    start: datetime
    end: datetime
    posts: int
    strength: float  # a multiple of the detector's threshold
    keywords: tuple[str, ...]
    sentences: tuple[Sentence, ...]
    stretch: int = 0  # its place in Summary.stretches
    label: str | None = None  # its kind of event, when terms were given
    bursts: tuple[Burst, ...] = ()
    more: tuple[Sentence, ...] = ()  # a few other posts, whole
    reported: datetime | None = None  # live only: the stream's time when it was sure
    title: str | None = None  # a few words that the crowd itself used
    support: int | None = None  # people, or posts where there are no authors, who said much the same as sentences[0]
    offset: float | None = None  # seconds into the video, where the posts have such a time

    def anonymized(self) -> "Moment":
        """A copy without authors, ids, links or mentions."""
        from fastsum.render.anonymous import anonymize_moment

        return anonymize_moment(self)

    def to_dict(self) -> dict[str, Any]:
        """The moment as its JSON holds it."""
        from fastsum.render.stored import to_builtins

        return to_builtins(self)


@dataclass(frozen=True)
class Stretch:
    """One spell of activity, such as a match, with its posts counted in steps of `step` seconds from `start`."""

    start: datetime
    end: datetime
    posts: int
    step: int
    volume: tuple[int, ...]
    keywords: tuple[str, ...] = ()  # what it was about
    title: str | None = None  # its heading, which reads like a name
    language: str | None = None  # the code of its main language, such as "ja"


@dataclass(frozen=True)
class Counts:
    """Posts read, those of them left out by reason, and posts that the platform said it withheld."""

    read: int
    dropped: dict[str, int] = field(default_factory=dict)
    withheld: int = 0


@dataclass(frozen=True)
class Summary:
    """A timeline: moments in order of time, grouped in stretches."""

    moments: tuple[Moment, ...]
    stretches: tuple[Stretch, ...]
    counts: Counts
    settings: dict[str, Any]  # JSON values, by option name
    sources: tuple[str, ...] = ()  # file names, without folders
    language_detector: str | None = None
    note: str | None = None  # why there are no moments
    format_version: int = FORMAT_VERSION
    title: str | None = None
    offsets: bool = False  # whether times are offsets into a video, counted from 1970-01-01T00:00Z

    def render(self, format: str = "text", *, timezone: str | None = None) -> str:
        """As text, markdown, json, csv, html or svg, with times shown in `timezone` (default: that of the input)."""
        from fastsum.render.formats import render

        return render(self, format, timezone)

    def save(self, path: str | PathLike[str], *, format: str | None = None, timezone: str | None = None) -> None:
        """Write a file, whole or not at all. Its extension picks the format: txt, md, json, csv, html, png or svg."""
        from fastsum.render.files import save

        save(self, path, format, timezone)

    def to_json(self) -> str:
        """The JSON that `fastsum.load` reads back."""
        return self.render("json")

    def to_dict(self) -> dict[str, Any]:
        """The summary as its JSON holds it."""
        from fastsum.render.stored import to_builtins

        return to_builtins(self)

    def to_pandas(self) -> "pandas.DataFrame":
        """A row per sentence."""
        from fastsum.render.frames import to_pandas

        return to_pandas(self)

    def to_polars(self) -> "polars.DataFrame":
        """A row per sentence."""
        from fastsum.render.frames import to_polars

        return to_polars(self)

    def anonymized(self) -> "Summary":
        """A copy without authors, ids, links or mentions."""
        from fastsum.render.anonymous import anonymize

        return anonymize(self)

    def strongest(self, n: int) -> "Summary":
        """A copy with only the `n` strongest moments, in order of time. Of equals, the earlier stays."""
        if n < 1:
            raise InputError(f"cannot keep {n} moments; ask for 1 or more")
        kept = sorted(self.moments, key=lambda moment: (-moment.strength, moment.time))[:n]
        return replace(self, moments=tuple(sorted(kept, key=lambda moment: moment.time)))

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        from fastsum.render.html import notebook_frame

        return notebook_frame(self)
