"""What every reader takes and gives."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


@dataclass(frozen=True)
class ReadOptions:
    time_column: str | None = None
    text_column: str | None = None
    timezone: str = "UTC"  # of times that name none
    date_order: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Batch:
    """Posts in the order of their source. Every row has a time and a text.

    The text is valid UTF-8 and otherwise as stored, HTML entities and "RT @name: " included: rewriting millions of
    posts would cost more than tokenizing them, so `plain_text` does it for the few that are shown.
    """

    time: NDArray[np.int64]  # milliseconds since 1970, UTC
    text: pa.Array  # string, large_string or string_view
    repost: NDArray[np.bool_]
    reply: NDArray[np.bool_]
    author: pa.Array | None = None  # string
    id: pa.Array | None = None  # string or int64; null where it cannot be trusted
    language: pa.Array | None = None  # string: the platform's own label
    platform: str | None = None  # for `permalink`
    origin: int = 0  # which of the input files it came from; later files within an archive count on past the last
    withheld: tuple[tuple[int, int], ...] = ()  # (time, posts that the platform held back then)


@dataclass
class ReadLog:
    """What readers have to say beside the posts."""

    notify: Callable[[str], None] = lambda message: None  # one line for the user
    progress: Callable[[int, int | None], None] = lambda done, total: None  # bytes of input
    skipped: Counter[str] = field(default_factory=Counter)  # rows, by reason
