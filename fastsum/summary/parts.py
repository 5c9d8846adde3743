"""What a summary is made of: frozen dataclasses that hold all that any report needs. Times are aware, in UTC."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

import msgspec

from fastsum.summary.anonymous import anonymize_moment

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
    """A word that stood out: the posts that held it in a moment, against the number its earlier use predicts.

    Where posts are many, both are counts in a sample of them.
    """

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
    strength: float  # by default from 1 to 10; else a multiple of the detector's threshold; 0 if made by hand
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
    edited: bool = False  # whether a person added or changed it

    def anonymized(self) -> "Moment":
        """A copy without authors, ids, links or mentions."""
        return anonymize_moment(self)

    def to_dict(self) -> dict[str, Any]:
        """The moment as its JSON holds it."""
        return msgspec.json.decode(msgspec.json.encode(self))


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
class Target:
    """The times of a moment, by which an edit finds it again in another summary of the same posts."""

    time: datetime
    start: datetime
    end: datetime


@dataclass(frozen=True)
class Edit:
    """One change that a person made to a summary."""

    action: Literal["title", "drop", "merge", "add", "retitle", "quote"]
    targets: tuple[Target, ...] = ()  # the moments that it changed
    title: str | None = None  # that the editor wrote
    post: Sentence | None = None  # of "quote"
    moment: Moment | None = None  # of "add"
