"""What reading takes and gives."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from fastsum.clock import MINUTE, zone_named
from fastsum.errors import InputError
from fastsum.kernels.arrays import Bools, Int64s


@dataclass(frozen=True)
class ReadOptions:
    time_column: str | None = None
    text_column: str | None = None
    author_column: str | None = None
    where: Any = ()  # "COLUMN=VALUE" strings, or a mapping from a column to its value or values
    timezone: str = "UTC"  # of times that name none
    date_order: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        zone_named(self.timezone)
        if self.date_order not in (None, "dmy", "mdy", "ymd"):
            raise InputError(f'unknown date order "{self.date_order}". Give --date-order dmy, mdy or ymd.')
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, TypeError, ValueError):
            raise InputError(f'unknown encoding "{self.encoding}". Give --encoding as cp1252 or the like.') from None
        if isinstance(self.where, Mapping):
            where = [f"{column}={value}" for column, values in self.where.items() for value in _listed(values)]
        else:
            where = _listed(self.where)
        for condition in where:
            if not isinstance(condition, str) or "=" not in condition[1:]:
                raise InputError(f"cannot understand --where {condition!r}. Write it as COLUMN=VALUE.")
        object.__setattr__(self, "where", where)

    def wanted_values(self) -> dict[str, list[str]]:
        wanted: dict[str, list[str]] = {}
        for column, _, value in (condition.partition("=") for condition in self.where):
            wanted.setdefault(column.strip(), []).append(value.strip())
        return wanted

    def named_columns(self) -> list[str]:
        return [*filter(None, (self.time_column, self.text_column, self.author_column)), *self.wanted_values()]


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


@dataclass(frozen=True)
class Batch:
    """Posts in the order of their source. Every row has a time and a text.

    The text is valid UTF-8, and keeps its HTML entities and "RT @name: ": rewriting millions of posts would cost more
    than tokenizing them, so `plain_text` does it for the few that are shown.
    """

    time: Int64s  # milliseconds since 1970, UTC
    text: pa.Array  # string, large_string or string_view
    repost: Bools
    reply: Bools
    author: pa.Array | None = None  # string
    id: pa.Array | None = None  # string or int64; null where it cannot be trusted
    language: pa.Array | None = None  # string: the platform's own label
    platform: str | None = None  # for `permalink`
    origin: int = 0  # a number for the file that it came from
    withheld: tuple[tuple[int, int], ...] = ()  # (time, posts that the platform held back then)

    @property
    def size(self) -> int:
        """About how many bytes it takes. A string_view counts all of the buffers that it points into."""
        return self.text.get_total_buffer_size() if pa.types.is_string_view(self.text.type) else self.text.nbytes


@dataclass
class ReadLog:
    """What reading finds out beside the posts."""

    notify: Callable[[str], None] = lambda message: None  # one line for the user
    progress: Callable[[int, int | None], None] = lambda done, total: None  # bytes of input
    skipped: Counter[str] = field(default_factory=Counter)  # rows, by reason
    offsets: bool = False  # the times are offsets into a video
    video_starts: dict[int, int] = field(default_factory=dict)  # by minute: when the video that it is in began

    def offset_at(self, time: int) -> float | None:
        """Seconds into the video, if the posts of about that time had both kinds of time."""
        nearby = (self.video_starts.get(time // MINUTE + step) for step in (0, 1, -1))
        return next((max(0, time - start) / 1000 for start in nearby if start is not None), None)

    def note_video_starts(self, starts: Iterable[tuple[int, int]]) -> None:
        for minute, start in starts:  # offsets are rounded down, so the earliest start is the truest
            self.video_starts[minute] = min(start, self.video_starts.get(minute, start))
