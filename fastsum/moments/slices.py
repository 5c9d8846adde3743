"""What a detector is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fastsum.arrays import Ints
from fastsum.clock import MINUTE
from fastsum.settings import Settings
from fastsum.store.archive import Archive
from fastsum.store.census import Census
from fastsum.store.posts import Posts, sample
from fastsum.text.lexicon import Lexicon


class Event(NamedTuple):
    """A detected moment, to be told from the posts between `start` and `end`. Times are milliseconds since 1970."""

    time: int
    start: int
    end: int
    strength: float = 1.0  # a multiple of the detector's threshold
    sure: int | None = None  # live: when later posts can no longer change it; by default, `end`


@dataclass
class Slice:
    """Part of a stretch. Its posts are loaded and tokenized only when asked for."""

    first_minute: int  # of the stretch, since 1970
    volume: Ints  # posts in each minute of the whole stretch, withheld ones included
    start: int  # posts are at hand from here
    end: int  # up to here
    archive: Archive = field(repr=False)
    census: Census = field(repr=False)  # of the posts in the archive
    lexicon: Lexicon = field(repr=False)
    max_rate: int
    reposts: bool  # whether they are among the posts
    live: bool = False  # the stretch goes on, and what is said of a time may use nothing later than `sure`

    @cached_property
    def posts(self) -> Posts:
        return self._load(np.array([self.start // MINUTE]), np.array([-(-self.end // MINUTE)]))

    def posts_of(self, events: list[Event]) -> Posts:
        """Posts that include those of these events."""
        if "posts" in self.__dict__:
            return self.posts
        minutes = np.unique([m for event in events for m in range(event.start // MINUTE, -(-event.end // MINUTE))])
        return self._load(minutes, minutes + 1)

    def _load(self, firsts: Ints, ends: Ints) -> Posts:
        pieces = self.archive.pieces(firsts, ends)
        return Posts([sample(piece, self.census, self.max_rate, self.reposts) for piece in pieces], self.lexicon)

    def minute(self, index: int) -> int:
        """The time at which `volume[index]` begins."""
        return (self.first_minute + int(index)) * MINUTE


Detector = Callable[[Slice, Settings], Iterable[Event]]
