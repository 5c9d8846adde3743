"""What a run gives back: frozen dataclasses that hold all that any report needs. Times are aware, in UTC."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

FORMAT_VERSION = 1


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


@dataclass(frozen=True)
class Stretch:
    """One spell of activity, such as a match, with its posts counted in steps of `step` seconds from `start`."""

    start: datetime
    end: datetime
    posts: int
    step: int
    volume: tuple[int, ...]
    keywords: tuple[str, ...] = ()  # what it was about, for its heading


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
