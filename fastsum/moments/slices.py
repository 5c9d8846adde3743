"""What a detector is given, and what it gives back."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from time import thread_time
from typing import Any, NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Float64s, Int64s
from fastsum.languages import Language
from fastsum.settings import Settings
from fastsum.store import Store
from fastsum.store.rows import count_posts
from fastsum.store.runs import Selection
from fastsum.store.sampling import Chances, Sampling, sample
from fastsum.text.language.detectors import NO_DETECTOR, LanguageDetector
from fastsum.text.language.main_language import main_language
from fastsum.text.language.samples import language_sample
from fastsum.text.lexicon import Lexicon
from fastsum.text.posts import Posts
from fastsum.threads import cached_property


class Event(NamedTuple):
    """A detected moment, to be told from the posts between `start` and `end`. Times are milliseconds since 1970."""

    time: int
    start: int
    end: int
    strength: float = 1.0  # from 1 up: a multiple of the detector's threshold
    sure: int = 0  # live: when later posts can no longer change it, if not at `end`
    found: Any = None  # the default detector's `Findings`, which tell a ranker what the moment is about


@dataclass
class Slice:
    """The unit of work: a stretch or part of one, with margins. Its posts are tokenized only when asked for."""

    first_minute: int  # of `volume`, since 1970
    end_minute: int
    start: int  # `posts` are those from here
    end: int  # up to here
    store: Store = field(repr=False)
    lexicon: Lexicon = field(repr=False)
    sampling: Sampling
    core: tuple[int, int] = (0, 0)  # the times without the margins: it tells the moments between them
    stretch: int = 0  # the number of its stretch
    stretch_minutes: tuple[int, int] | None = None  # its language is found from these; by default, from its own
    known_language: Language | None = None  # where the store does not hold all of those
    language_detector: LanguageDetector = field(default=NO_DETECTOR, repr=False)
    live: bool = False  # the stretch goes on, so an event may rest on nothing later than its `sure`
    after: int = 0  # live: the moments that were sure by this time have been reported
    settled: float = math.inf  # live: only the posts before this time may show what kind of event it is
    memory: dict[str, Any] = field(default_factory=dict)  # live: whatever the detector keeps from step to step
    loading_seconds: float = 0.0

    def minute(self, index: int) -> int:
        """The time at which `volume[index]` begins."""
        return (self.first_minute + int(index)) * MINUTE

    @cached_property
    def language(self) -> Language:
        """The main language of its stretch."""
        if self.known_language:
            return self.known_language
        census = self.store.census.within(*self.stretch_minutes or (self.start // MINUTE, -(-self.end // MINUTE)))
        sampler = partial(language_sample, self.store, census, self.sampling)
        return main_language(sampler, self.lexicon, self.language_detector)

    @cached_property
    def volume(self) -> Int64s:
        """Posts in each minute of the stretch, withheld ones included."""
        minutes = self.first_minute, self.end_minute
        return self.store.within(*minutes).volume().dense(*minutes)

    @cached_property
    def posts(self) -> Posts:
        """Its posts, tokenized: of a crowded minute, a sample."""
        return self.posts_in([(self.start, self.end)])

    @cached_property
    def stands_for(self) -> Float64s:
        """How many posts each of `posts` stands for, with those not sampled or withheld. A repost counts once."""
        posts, lag = self.posts, int(self.live)
        weights = self._chances.weights(posts.time)
        recorded = self.store.within(self.start // MINUTE - lag, self.end // MINUTE + 1)
        if len(recorded.withheld) and len(posts):
            held, volume, minutes = recorded.census, recorded.volume(), posts.time // MINUTE - lag
            scale = volume.posts[volume.minutes.searchsorted(held.minutes)] / held.posts
            places = held.minutes.searchsorted(minutes)
            weights *= np.where(held.minutes[places] == minutes, scale[places], 1)
        return np.where(posts.reposts, 1, weights)

    def posts_in(self, spans: Iterable[tuple[int, int]]) -> Posts:
        """Those of `posts` that are in these spans of time. The others are not tokenized."""
        begun, selections = thread_time(), []
        starts, ends = np.sort(np.ceil([*spans]).reshape(-1, 2).clip(self.start, self.end).astype(np.int64).T)
        starts[1:] = np.maximum(starts[1:], ends[:-1])
        edges = np.stack([starts, ends], 1).ravel()
        for whole in self._select(starts, ends):
            if len((some := sample(whole, self._chances, edges)).rows):
                selections.append(some.unmapped() if 2 * len(some.rows) < len(whole.rows) else some)
        posts = Posts(selections, self.lexicon, self.language)
        self.loading_seconds += thread_time() - begun
        return posts

    def count(self, events: list[Event]) -> tuple[list[int], Int64s]:
        """Of all its posts, tokenized or not: those of each event, and those in the core with each flag value."""
        selections = self._select(np.array([self.start]), np.array([self.end]))
        return count_posts(selections, [(event.start, event.end) for event in events], *self.core)

    @cached_property
    def _chances(self) -> Chances:
        lag = int(self.live)  # a minute's own size is not known until it ends, so that of the one before stands in
        census = self.store.census.within(self.start // MINUTE - lag, self.end // MINUTE + 1)
        return self.sampling.chances(census._replace(minutes=census.minutes + lag))

    def _select(self, starts: Int64s, ends: Int64s) -> Iterator[Selection]:
        """The whole minutes that these spans of time, which do not overlap, reach into."""
        firsts, ends = starts // MINUTE, -(-ends // MINUTE)
        firsts[1:] = np.maximum(firsts[1:], ends[:-1])
        return self.store.select(firsts, ends)


Detector = Callable[[Slice, Settings], Iterable[Event]]
