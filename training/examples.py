"""Recordings as the detector sees them, each beside what really happened. Nothing here depends on a model."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from unittest.mock import patch

import numpy as np

from fastsum.clock import MINUTE, SECOND, from_datetime
from fastsum.evaluate.events import MINOR, KnownEvent, patterns_matched
from fastsum.job.method import Method
from fastsum.job.offline import stored
from fastsum.job.plan import plan_slices
from fastsum.job.request import make_request
from fastsum.kernels.fingerprints import fingerprints
from fastsum.moments.bursts import candidates, propose
from fastsum.moments.bursts.candidates import Candidates
from fastsum.moments.bursts.evidence import Surroundings
from fastsum.moments.keywords import Counts, count_words
from fastsum.moments.slices import Slice
from fastsum.moments.stream import EVERY_POST, Stream
from fastsum.read import ReadLog, read_posts
from training.recordings import Recording, recordings

MINOR_VALUE = 0.4  # telling a minor event, against a key one: about what each adds to F1
LIVE_CANDIDATES = 400  # of a recording, drawn at random, that are learned from
# Posts in forms.json are known by a hash of their text. They are model-labelled.
FORM_GRADES = {"report": 1.0, "coloured report": 0.7, "opinion": 0.12}  # a joke, wish, question or abuse gets 0


@dataclass(eq=False)
class Example:
    recording: Recording
    role: str  # "whole", "altered", "live" or "chance"
    stream: Stream
    candidates: Candidates
    surroundings: Surroundings
    matches: np.ndarray  # for each place and event, whether that post tells it
    _patterns: dict[tuple[int, int, int], int] = field(default_factory=dict)

    @cached_property
    def counts(self) -> Counts:
        return count_words(self.stream, self.candidates.focus)

    @cached_property
    def values(self) -> np.ndarray:
        return np.array([MINOR_VALUE if event.kind == MINOR else 1.0 for event in self.recording.events])

    @cached_property
    def on_time(self) -> np.ndarray:
        """For each candidate and event."""
        time = self.stream.time[self.candidates.second][:, None]
        earliest, latest = np.array([window_of(event) for event in self.recording.events]).reshape(-1, 2).T
        return (earliest <= time) & (time <= latest)

    def take(self, rows: np.ndarray) -> "Example":
        return replace(self, candidates=_take(self.candidates, rows), surroundings=_take(self.surroundings, rows))

    def holders(self, word: int, candidate: int) -> np.ndarray:
        index, focus = self.stream.index, self.candidates.focus
        places = index.places[index.starts[word] : index.starts[word + 1]]
        return places[places.searchsorted(focus.first[candidate]) : places.searchsorted(focus.end[candidate])]

    @cached_property
    def subjects(self) -> tuple[np.ndarray, np.ndarray]:
        """The event that each candidate is most about, or -1; and how surely a post with each of its words tells it."""
        subjects, telling = np.full(len(self.on_time), -1), np.zeros(self.counts.words.shape, np.float32)
        for candidate in np.flatnonzero(self.on_time.any(1)).tolist():
            anchor = self.candidates.focus.anchor[candidate]
            holders = self.holders(anchor, candidate)
            if (posts := self.matches[holders].sum(0) * self.on_time[candidate]).any():
                subjects[candidate] = event = (posts * self.values).argmax()
                # A word's burst that holds few tellings only happened to come at the same time.
                trust = np.sqrt(self.values[event]) * (anchor == EVERY_POST or min(4 * posts[event] / len(holders), 1))
                for column, word in enumerate(filter(None, self.counts.words[candidate].tolist())):
                    places = self.holders(word, candidate)
                    tells = self.matches[places[self.stream.native[places]], event]
                    telling[candidate, column] = trust * np.count_nonzero(tells) / (len(tells) + 1)
        return subjects, telling

    def tells(self, spans: list[list[int]], event: int) -> bool:
        """Whether these rows of (post, first token, end) match, between them, all of an event's patterns."""
        posts, known, matched = self.stream.posts, self.recording.events[event], 0
        for post, first, end in spans:
            if (first, end, event) not in self._patterns:
                stop = posts.tokens.positions[end] if end < posts.tokens.firsts[post + 1] else None
                text = posts.texts.encoded(post)[posts.tokens.positions[first] : stop].decode(errors="ignore")
                self._patterns[first, end, event] = sum(
                    hit << bit for bit, hit in enumerate(patterns_matched(text, known))
                )
            matched |= self._patterns[first, end, event]
        return matched == (1 << len(known.words)) - 1


def _take(rows_of, rows: np.ndarray):
    """Of arrays within tuples and dicts."""
    if isinstance(rows_of, dict):
        return {name: _take(inner, rows) for name, inner in rows_of.items()}
    if isinstance(rows_of, tuple):
        return getattr(rows_of, "_make", tuple)(_take(inner, rows) for inner in rows_of)
    return rows_of[rows]


def window_of(event: KnownEvent) -> tuple[float, float]:
    time = from_datetime(event.time)
    return time - event.early_s * SECOND, time + event.late_s * SECOND


def slice_of(recording: Recording, **options) -> Slice:
    """The one with most posts."""
    request, log = make_request(recording.posts, options), ReadLog()
    method = Method(request.settings)
    with stored(read_posts(request.source, request.reading, log), log, request, method) as store:
        part = max(plan_slices(store, method), key=lambda part: len(part.posts))
        _ = part.stands_for  # while the store is open
    return part


def _telling_posts(recording: Recording) -> list[np.ndarray]:
    """For each event, the fingerprints of the posts about its time that match its patterns."""
    times, texts, found = recording.times, recording.posts["text"].combine_chunks(), []
    for event in recording.events:
        earliest, latest = window_of(event)
        first, end = times.searchsorted([earliest, latest + event.late_s * SECOND])
        some = texts[first:end].unique()
        found.append(fingerprints(some)[[all(patterns_matched(text, event)) for text in some.to_pylist()]])
    return found


def _example(recording: Recording, role: str, telling: list[np.ndarray], part: Slice) -> Example | None:
    if not (proposal := propose(part)):
        return None
    stream = proposal[0]
    matches = np.zeros((len(stream), len(recording.events)), bool)
    for number, event in enumerate(recording.events):
        earliest, latest = window_of(event)
        first, end = stream.time.searchsorted([earliest, latest + event.late_s * SECOND])
        matches[first:end, number] = np.isin(stream.posts.fingerprint[stream.rows[first:end]], telling[number])
    return Example(recording, role, *proposal, matches)


def alterations(recording: Recording) -> Iterator[Recording]:
    """The same event as another collector might have saved it."""
    size, times = len(recording.posts), recording.times
    if size > 40_000:
        yield recording.thinned(size // 8, 1).without_hashtags()
        yield recording.thinned(size // 4, 3)
        yield recording.with_times(times // MINUTE * MINUTE).thinned(size // 2, 2)
    elif size > 3000 and (recording.kind != "cricket" or recording.number % 4 == 0):
        yield recording.thinned(size * 2 // 5, 1)
    if recording.events[0].kind == "incident" and recording.kind != "simulated":  # collected only from then on
        yield replace(recording, posts=recording.posts.filter(times >= from_datetime(recording.events[0].time)))
        yield from (recording.after_quiet_talk(game, game.number) for game in recordings("baseball"))


def _by_chance(recording: Recording) -> list[Example | None]:
    """Its posts in random order, as the talk beside a real burst may be, which passes the test of clustering."""
    shuffled = recording.at_random_times(min(len(recording.posts), (2000, 20_000, 6000)[recording.number % 3]), 0)
    part = slice_of(shuffled)
    with patch.object(candidates, "LEAST_CLUSTERING", -np.inf):
        offline = _example(shuffled, "chance", [], part)
        part.live, part.after = True, part.start
        return [offline, sampled(_example(shuffled, "chance", [], part), LIVE_CANDIDATES // 4)]


@cache
def examples_of(recording: Recording) -> list[Example]:
    telling, part = _telling_posts(recording), slice_of(recording)
    made = [_example(recording, "whole", telling, part)]
    for altered in alterations(recording):
        made.append(_example(altered, "altered", _telling_posts(altered), slice_of(altered)))
    if recording.kind != "cricket" or recording.number % 3 == 0:
        part.live, part.after = True, part.start
        made.append(_example(recording, "live", telling, part))
        made += _by_chance(recording)
    return [example for example in made if example]


def sampled(example: Example | None, most: int) -> Example | None:
    return example and example.take(np.sort(np.random.default_rng(0).permutation(len(example.candidates.first))[:most]))


@cache
def graded_posts(recording: Recording):
    """Those of its posts whose form is labelled, tokenized, with their grades; or None."""
    forms = json.loads((Path(__file__).parent / "forms.json").read_text())
    grades = {key: FORM_GRADES.get(form, 0.0) for form, keys in forms.items() for key in keys}

    def key_of(text: bytes) -> str:
        return hashlib.sha1(text).hexdigest()[:10]

    rows = {
        text: row for row, text in enumerate(recording.posts["text"].to_pylist()) if key_of(text.encode()) in grades
    }
    if not rows:
        return None
    spread = replace(recording, posts=recording.posts.take(sorted(rows.values())))
    posts = slice_of(spread.with_times(recording.times[0] + np.arange(len(rows)) * 5 * SECOND)).posts
    return posts, np.array([grades[key_of(posts.texts.encoded(post))] for post in range(len(posts))])
