"""What a detector is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from time import thread_time
from typing import NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Floats, Ints
from fastsum.settings import Settings
from fastsum.store.archive import Archive
from fastsum.store.census import Census
from fastsum.store.rows import Held, count_held, sample
from fastsum.store.runs import Piece
from fastsum.text.lexicon import Lexicon
from fastsum.text.posts import Posts


class Event(NamedTuple):
    """A detected moment, to be told from the posts between `start` and `end`. Times are milliseconds since 1970."""

    time: int
    start: int
    end: int
    strength: float = 1.0  # a multiple of the detector's threshold
    sure: int = 0  # live: when later posts can no longer change it, if not at `end`


class Supply(NamedTuple):
    """Where a slice gets its posts."""

    archive: Archive
    crowds: Census  # the size of each minute's crowd, which sets how much of it is sampled
    withheld: Ints  # rows of (time, posts)
    lexicon: Lexicon
    max_rate: int
    unloaded: int  # the flags of posts that are not wanted


@dataclass
class Slice:
    """Part of a stretch, with margins. Its posts are loaded and tokenized only when asked for."""

    first_minute: int  # of `volume`, since 1970
    volume: Ints  # posts in each minute of the stretch, withheld ones included
    start: int  # `posts` are those from here
    end: int  # up to here
    supply: Supply = field(repr=False)
    live: bool = False  # the stretch goes on, so an event may rest on nothing later than its `sure`
    after: int = 0  # live: the moments that were sure by this time have been reported
    strongest: float = 0.0  # live: of the moments reported so far
    loading_seconds: float = 0.0

    def minute(self, index: int) -> int:
        """The time at which `volume[index]` begins."""
        return (self.first_minute + int(index)) * MINUTE

    @cached_property
    def posts(self) -> Posts:
        return self._load(self._pieces())

    def posts_of(self, events: list[Event]) -> Posts:
        """Posts that include those of these events."""
        if "posts" in self.__dict__:
            return self.posts
        spans = (range(max(e.start, self.start) // MINUTE, -(-min(e.end, self.end) // MINUTE)) for e in events)
        minutes = np.array(sorted(set().union(*spans)), np.int64)
        return self._load(self.supply.archive.pieces(minutes, minutes + 1))

    def _pieces(self) -> Iterable[Piece]:
        first, end = np.array([[self.start // MINUTE], [-(-self.end // MINUTE)]])
        return self.supply.archive.pieces(first, end)

    def _load(self, pieces: Iterable[Piece]) -> Posts:
        _, crowds, _, lexicon, max_rate, unloaded = self.supply
        start = thread_time()
        samples = (sample(piece, crowds, max_rate, unloaded) for piece in pieces)
        posts = Posts([piece for piece in samples if len(piece.rows)], lexicon)
        self.loading_seconds += thread_time() - start
        return posts

    def held(self, events: list[Event], start: int = 0, end: int = 0) -> Held:
        """Counts of all its posts: before each edge of these events, and by their flags from `start` to `end`."""
        return count_held(self._pieces(), (edge for event in events for edge in (event.start, event.end)), start, end)

    def standing_for(self, starts: Ints, width: int, loaded: Ints) -> Floats:
        """How many posts the loaded ones in each bin stand for, given sampling and what the platform withheld."""
        minutes = starts // MINUTE
        crowds = self.supply.crowds.dense(minutes[0], minutes[-1] + 1)[minutes - minutes[0]]
        time, withheld = self.supply.withheld.T
        inside = (time >= starts[0]) & (time < starts[-1] + width)
        held_back = np.bincount((time[inside] - starts[0]) // width, withheld[inside], len(starts))
        return loaded * np.maximum(crowds / self.supply.max_rate, 1) + held_back


Detector = Callable[[Slice, Settings], Iterable[Event]]
