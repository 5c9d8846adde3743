"""The default detector: bursts of words and of posts at every scale, among which a learned model chooses."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Float32s, Int64s
from fastsum.models.network import as_rows, predict
from fastsum.moments.bursts.candidates import Candidates, find_candidates
from fastsum.moments.bursts.choice import REACH, Gists, choose, gists_of
from fastsum.moments.bursts.evidence import Surroundings, describe, survey
from fastsum.moments.bursts.runs import elapsed_times, find_runs
from fastsum.moments.keywords import Keywords, find_keywords
from fastsum.moments.slices import Event, Slice
from fastsum.moments.stream import Stream
from fastsum.settings import Settings

FEWEST_POSTS = 20  # a shorter stream has no usual run of posts


class Reported(NamedTuple):
    """Live: the moments of earlier steps. Their places change with each slice, so they are found again by time."""

    gists: Gists
    time: Int64s
    ties: Int64s  # the posts of that time before the first


def propose(part: Slice) -> tuple[Stream, Candidates, Surroundings] | None:
    """All that the detector works out before it needs a model."""
    posts = part.posts
    stream = Stream(posts, np.flatnonzero(~(posts.copies | posts.spam)), np.flatnonzero(posts.copies))
    if len(stream) < FEWEST_POSTS:
        return None
    elapsed = elapsed_times(stream.time, part.stands_for[stream.rows])
    runs = find_runs(stream, elapsed)
    candidates = find_candidates(stream, runs, (part.after, part.end) if part.live else None)
    return (stream, candidates, survey(stream, elapsed, runs, candidates)) if len(candidates.first) else None


def judge(stream: Stream, rows: Float32s, keywords: Keywords) -> tuple[Float32s, Float32s]:
    """For candidates with these features: the value of telling each, and how much it would matter to an editor."""
    value, importance = (predict(stream.model.networks[name], rows) for name in ("moment", "importance"))
    flood = (keywords.flood & keywords.features["anchor"]).any(1)
    return value * (keywords.worth.any(1) & ~flood), importance


def detect(part: Slice, settings: Settings) -> Iterator[Event]:
    if not (proposal := propose(part)):
        return
    stream, candidates, surroundings = proposal
    keywords = find_keywords(stream, candidates.focus)
    value, importance = judge(stream, as_rows(describe(stream, candidates, surroundings, keywords)), keywords)
    model, gists, steps = stream.model, gists_of(stream, candidates, keywords, value), candidates.sure
    threshold = _scaled(model.live_threshold if part.live else model.threshold, settings.sensitivity)

    known = 0
    if reported := part.memory.get("reported"):
        earlier = reported.gists._replace(first=stream.time.searchsorted(reported.time) + reported.ties)
        earlier = earlier.take(np.flatnonzero(reported.time >= stream.time[0]))
        known, gists = len(earlier.first), Gists._make(map(np.concatenate, zip(earlier, gists, strict=True)))
        steps, importance = np.append(np.full(known, -1), steps), np.append(np.ones(known, np.float32), importance)
    chosen, added = choose(gists, model.networks["repeat"], steps, importance, threshold)
    if part.live:
        recent = gists.take(chosen[gists.first[chosen] > len(stream) - 2 * REACH])
        time = stream.time[recent.first]
        part.memory["reported"] = Reported(recent, time, recent.first - stream.time.searchsorted(time))

    strengths = 1 + (added[known:] - threshold) / threshold * importance[chosen[known:]]
    for number, strength in zip((chosen[known:] - known).tolist(), strengths.tolist(), strict=True):
        focus = candidates.focus.take(np.array([number]))
        start, last = stream.time[[focus.first[0], focus.end[0] - 1]].tolist()
        time = stream.time.item(candidates.second[number])
        yield Event(time, start, last + 1, strength, candidates.sure.item(number), (stream, focus))


def _scaled(threshold: float, sensitivity: float) -> float:
    """Sensitivity divides the odds."""
    return threshold / (threshold + (1 - threshold) * sensitivity)
