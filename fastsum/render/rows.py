"""A summary as a table, with a row per sentence."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from fastsum.summary import Moment


class Row(NamedTuple):
    moment: int  # its place in Summary.moments
    stretch: int
    time: datetime
    start: datetime
    end: datetime
    label: str | None
    keywords: str
    posts: int
    strength: float
    sentence: int | None = None  # its place in Moment.sentences
    text: str | None = None
    posted: datetime | None = None
    author: str | None = None
    id: str | None = None
    url: str | None = None


def rows(moments: Iterable[Moment], first_number: int = 0) -> Iterator[Row]:
    """A moment without sentences still gets a row, so that no moment goes missing from a table."""
    for number, m in enumerate(moments, first_number):
        shared = (number, m.stretch, m.time, m.start, m.end, m.label, ", ".join(m.keywords), m.posts, m.strength)
        for place, s in enumerate(m.sentences):
            yield Row(*shared, place, s.text, s.time, s.author, s.id, s.url)
        if not m.sentences:
            yield Row(*shared)
