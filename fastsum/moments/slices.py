"""What a detector is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from time import thread_time
from typing import NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Float64s, Int64s
from fastsum.settings import Settings
from fastsum.store import Store
from fastsum.store.census import Census
from fastsum.store.rows import count_posts, sample
from fastsum.store.runs import Selection
from fastsum.text.lexicon import Lexicon
from fastsum.text.posts import Posts


class Event(NamedTuple):
    """A detected moment, to be told from the posts between `start` and `end`. Times are milliseconds since 1970."""

    time: int
    start: int
    end: int
    strength: float = 1.0  # a multiple of the detector's threshold
    sure: int = 0  # live: when later posts can no longer change it, if not at `end`


@dataclass
class Slice:
    """The unit of work: a stretch or part of one, with margins. Its posts are tokenized only when asked for."""

    first_minute: int  # of `volume`, since 1970
    volume: Int64s  # posts in each minute of the stretch, withheld ones included
    start: int  # `posts` are those from here
    end: int  # up to here
    store: Store = field(repr=False)
    lexicon: Lexicon = field(repr=False)
    max_rate: int
    skipped_flags: int = 0  # posts with any of these flags are not tokenized
    core: tuple[int, int] = (0, 0)  # the times without the margins: it tells the moments between them
    stretch: int = 0  # the number of its stretch
    live: bool = False  # the stretch goes on, so an event may rest on nothing later than its `sure`
    after: int = 0  # live: the moments that were sure by this time have been reported
    strongest: float = 0.0  # live: of the moments reported so far
    loading_seconds: float = 0.0

    def minute(self, index: int) -> int:
        """The time at which `volume[index]` begins."""
        return (self.first_minute + int(index)) * MINUTE

    @cached_property
    def posts(self) -> Posts:
        return self._load(self._selections())

    def posts_of(self, events: list[Event]) -> Posts:
        """Posts that include those of these events."""
        if "posts" in self.__dict__:
            return self.posts
        spans = (range(max(e.start, self.start) // MINUTE, -(-min(e.end, self.end) // MINUTE)) for e in events)
        minutes = np.array(sorted(set().union(*spans)), np.int64)
        return self._load(self.store.select(minutes, minutes + 1))

    def count(self, events: list[Event]) -> tuple[list[int], Int64s]:
        """Of all its posts, tokenized or not: those of each event, and those in the core with each flag value."""
        return count_posts(self._selections(), [(event.start, event.end) for event in events], *self.core)

    def standing_for(self, starts: Int64s, width: int, loaded: Int64s) -> Float64s:
        """How many posts the loaded ones in each bin stand for, given sampling and what the platform withheld."""
        minutes = starts // MINUTE
        crowds = self._crowds.dense(minutes[0], minutes[-1] + 1)[minutes - minutes[0]]
        time, withheld = self.store.withheld.T
        inside = (time >= starts[0]) & (time < starts[-1] + width)
        held_back = np.bincount((time[inside] - starts[0]) // width, withheld[inside], len(starts))
        return loaded * np.maximum(crowds / self.max_rate, 1) + held_back

    @cached_property
    def _crowds(self) -> Census:
        """The size of each minute, which sets how much of it is sampled. Live, that of the minute before."""
        census = self.store.census
        return census._replace(minutes=census.minutes + 1) if self.live else census

    def _selections(self) -> Iterator[Selection]:
        first, end = np.array([[self.start // MINUTE], [-(-self.end // MINUTE)]])
        return self.store.select(first, end)

    def _load(self, selections: Iterable[Selection]) -> Posts:
        start = thread_time()
        samples = (sample(selection, self._crowds, self.max_rate, self.skipped_flags) for selection in selections)
        posts = Posts([selection for selection in samples if len(selection.rows)], self.lexicon)
        self.loading_seconds += thread_time() - start
        return posts


Detector = Callable[[Slice, Settings], Iterable[Event]]
