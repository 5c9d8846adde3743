"""How to describe where a kind of record keeps each part of a post.

A field is the name of a column. Nested JSON is named with dots: `user.screen_name`, `langs.0`.
"""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Equals:
    """A flag that is set where a field has this value. A bare field is set unless it is empty or false."""

    field: str
    value: str


@dataclass(frozen=True)
class Joined:
    """A value made of several fields, each after a fixed string."""

    parts: tuple[tuple[str, str], ...]
    without: str = ""  # a pattern to remove from the first field


@dataclass(frozen=True)
class Lookup:
    """A field that a page of results keeps beside its posts, in a list of objects with an `id`."""

    field: str  # the name to give it
    key: str  # the post's field that holds the id
    among: str
    take: str


Value = str | Joined
Flag = str | Equals

ROLES = ("time", "text", "original", "author", "id", "language", "repost", "reply", "only", "notices")


@dataclass(frozen=True)
class Shape:
    """Of several values the first that a row has is taken; of several flags any one is enough."""

    name: str
    time: tuple[Value, ...]
    text: tuple[Value, ...]
    marks: tuple[str, ...] = ()  # it is recognised by having all the space-separated fields of any one of these
    telltales: tuple[tuple[str, str], ...] = ()  # or by a field whose values match a pattern
    original: tuple[Value, ...] = ()  # the full text of what a repost repeats
    author: tuple[Value, ...] = ()
    id: tuple[Value, ...] = ()
    language: tuple[Value, ...] = ()
    repost: tuple[Flag, ...] = ()
    reply: tuple[Flag, ...] = ()
    only: tuple[Flag, ...] = ()  # if given, other rows are not posts
    notices: tuple[Flag, ...] = ()  # rows that are not posts
    lookups: tuple[Lookup, ...] = ()
    withheld: tuple[str, ...] = ()  # the fields of a running count of withheld posts, and of its time
    rewrites: tuple[tuple[str, str], ...] = ()  # (pattern, replacement) for the text
    id_prefix: str = ""  # a pattern to remove
    platform: str | None = None
    utc: bool = False  # the time column's name says so
    time_from_id: bool = False

    def fields(self) -> list[str]:
        named = [field for role in ROLES for source in getattr(self, role) for field in fields_of(source)]
        return list(dict.fromkeys([*named, *self.withheld, *(lookup.key for lookup in self.lookups)]))


def fields_of(source: Value | Flag) -> Iterator[str]:
    if isinstance(source, Joined):
        yield from (field for _, field in source.parts)
    else:
        yield source if isinstance(source, str) else source.field
