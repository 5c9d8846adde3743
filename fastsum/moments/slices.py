"""What a detector is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from time import thread_time
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Float64s, Int64s
from fastsum.settings import Settings
from fastsum.store import Store
from fastsum.store.flags import REPOST
from fastsum.store.rows import count_posts
from fastsum.store.runs import Selection
from fastsum.store.sampling import ALL, NEVER, Crowds, Rates, rates_of, sample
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
    end_minute: int
    start: int  # `posts` are those from here
    end: int  # up to here
    store: Store = field(repr=False)
    lexicon: Lexicon = field(repr=False)
    max_rate: int  # posts a minute, in `posts_in`
    sample_rate: int  # and in `posts`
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
    def volume(self) -> Int64s:
        """Posts in each minute of the stretch, withheld ones included."""
        minutes = self.first_minute, self.end_minute
        return self.store.within(*minutes).volume().dense(*minutes)

    @cached_property
    def times(self) -> Int64s:
        """Of all its posts but reposts, in order. Nothing is sampled or tokenized for this."""
        rates = rates_of(self.start, self.end, ALL)
        own = (sample(selection, self._crowds, rates, REPOST) for selection in self._select(rates))
        times = np.concatenate([np.empty(0, np.int64), *(some.numbers.time.take(some.rows) for some in own)])
        return times if (times[1:] >= times[:-1]).all() else np.sort(times)

    @cached_property
    def posts(self) -> Posts:
        """Its posts, tokenized. Of a minute with more than `sample_rate`, about that many."""
        return self._load(rates_of(self.start, self.end, self.sample_rate))

    def posts_in(self, spans: Iterable[tuple[int, int]], *, with_sample: bool = False) -> Posts:
        """The posts in these spans of time, up to `max_rate` a minute. `with_sample` adds those of `posts`."""
        if with_sample and min(self._crowds.posts.max(), self.max_rate) <= self.sample_rate:
            return self.posts
        return self._load(rates_of(self.start, self.end, self.sample_rate * with_sample, spans, self.max_rate))

    def weights(self, posts: Posts) -> Float64s:
        """For the result of `posts` or `posts_in`: how many posts each one stands for, which is 1 or more."""
        return self._crowds.weights(posts.time, self._rates[posts])

    def count(self, events: list[Event]) -> tuple[list[int], Int64s]:
        """Of all its posts, tokenized or not: those of each event, and those in the core with each flag value."""
        selections = self._select(rates_of(self.start, self.end, ALL))
        return count_posts(selections, [(event.start, event.end) for event in events], *self.core)

    def standing_for(self, starts: Int64s, width: int, loaded: Int64s) -> Float64s:
        """How many posts the loaded ones in each bin stand for, given sampling and what the platform withheld."""
        weights = self._crowds.weights(starts, rates_of(self.start, self.end, self.sample_rate))
        time, withheld = self.store.withheld.T
        inside = (time >= starts[0]) & (time < starts[-1] + width)
        held_back = np.bincount((time[inside] - starts[0]) // width, withheld[inside], len(starts))
        return loaded * weights + held_back

    @cached_property
    def _crowds(self) -> Crowds:
        lag = int(self.live)  # a minute's own size is not known until it ends, so that of the one before stands in
        census = self.store.census.within(self.start // MINUTE - lag, self.end // MINUTE + 1)
        return Crowds(np.append(census.minutes + lag, NEVER), np.append(census.without(self.skipped_flags), 0))

    @cached_property
    def _rates(self) -> WeakKeyDictionary[Posts, Rates]:
        return WeakKeyDictionary()

    def _select(self, rates: Rates) -> Iterator[Selection]:
        """The whole minutes in which any posts are wanted."""
        wanted = np.flatnonzero((rates.posts > 0) & (rates.edges[1:] > rates.edges[:-1]))
        firsts, ends = rates.edges[wanted] // MINUTE, -(-rates.edges[wanted + 1] // MINUTE)
        firsts[1:] = np.maximum(firsts[1:], ends[:-1])
        return self.store.select(firsts, ends)

    def _load(self, rates: Rates) -> Posts:
        start, selections = thread_time(), []
        for whole in self._select(rates):
            if len((some := sample(whole, self._crowds, rates, self.skipped_flags)).rows):
                selections.append(some.unmapped() if 2 * len(some.rows) < len(whole.rows) else some)
        posts = Posts(selections, self.lexicon)
        self._rates[posts] = rates
        self.loading_seconds += thread_time() - start
        return posts


Detector = Callable[[Slice, Settings], Iterable[Event]]
