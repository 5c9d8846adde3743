"""The default detector: bursts of words and of posts at every scale, among which a learned model chooses."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bools, Float32s, Int64s
from fastsum.models.network import as_rows, predict
from fastsum.moments.bursts.candidates import Candidates, find_candidates
from fastsum.moments.bursts.choice import REACH, Gists, choose, gists_of
from fastsum.moments.bursts.closer_look import Reports, look_closer
from fastsum.moments.bursts.evidence import Surroundings, describe, describe_keywords, survey
from fastsum.moments.bursts.runs import elapsed_times, find_runs
from fastsum.moments.keywords import Findings, Keywords, find_keywords
from fastsum.moments.slices import Event, Slice
from fastsum.moments.stream import Stream
from fastsum.settings import Settings

FEWEST_POSTS = 20  # a shorter stream has no usual run of posts
LEAST_PROMISE = 0.09  # the value, at first sight, from which a candidate gets a closer look
DOUBT_POWER = 0.6  # of the typical value; this did best on whole kinds of event left out of training
# A run of the user's terms with this score, and no moment within so many places, is worth so many thresholds.
TERM_SCORE, TERM_ALONE, TERM_VALUE = 13, 300, 1.15
# Times are coarse where so many posts share each. A moment is then timed after one in so many uses of its keyword.
COARSE_POSTS, EARLY_USES = 15, 8
STRONGEST = 10  # the strength of a sure moment that matters most


class Reported(NamedTuple):
    """Live: the moments of earlier steps. Their places change with each slice, so they are found again by time."""

    gists: Gists
    ties: Int64s  # the posts of that time before the first


def propose(part: Slice) -> tuple[Stream, Candidates, Surroundings] | None:
    """All that the detector works out before it needs a model."""
    posts = part.posts
    stream = Stream(posts, np.flatnonzero(~(posts.copies | posts.spam)), np.flatnonzero(posts.copies), part.settled)
    if len(stream) < FEWEST_POSTS:
        return None
    elapsed = elapsed_times(stream.time, part.stands_for[stream.rows])
    runs = find_runs(stream, elapsed)
    candidates = find_candidates(stream, runs, (part.after, part.end) if part.live else None)
    return (stream, candidates, survey(stream, elapsed, runs, candidates)) if len(candidates.first) else None


def screen(stream: Stream, rows: Float32s) -> Bools:
    """Of candidates with these features, those that are worth a closer look."""
    return predict(stream.model.networks["screen"], rows) > LEAST_PROMISE


def with_details(rows: Float32s, candidates: Candidates, keywords: Keywords, reports: Reports) -> Float32s:
    return np.hstack([rows, as_rows(describe_keywords(candidates, keywords) | reports.features)])


def judge(stream: Stream, rows: Float32s, keywords: Keywords, reports: Reports) -> tuple[Float32s, Float32s]:
    """From features with their details: the value of telling each candidate, and how much it matters to an editor."""
    value, importance = (predict(stream.model.networks[name], rows) for name in ("moment", "importance"))
    flood = (keywords.flood & keywords.features["anchor"]).any(1)
    return value * ((reports.lead != 0) & ~flood), importance


def confidence(value: Float32s) -> float:
    """From 0 to 1. A model doubts every candidate in a kind of event that is new to it, so less is asked of them."""
    return float(((value**2).sum() + 1e-6) / (value.sum() + 1e-6)) ** DOUBT_POWER


def detect(part: Slice, settings: Settings) -> Iterator[Event]:
    if not (proposal := propose(part)):
        return
    stream, candidates, surroundings = proposal
    rows = as_rows(describe(stream, candidates, surroundings))
    asked_for = (candidates.focus.anchor >= len(stream.posts.vocabulary)) & (candidates.score > TERM_SCORE)
    if not len(promising := np.flatnonzero(screen(stream, rows) | asked_for)):
        return
    candidates = candidates.take(promising)
    keywords = find_keywords(stream, candidates.focus)
    reports = look_closer(stream, candidates.focus, keywords)
    value, importance = judge(stream, with_details(rows[promising], candidates, keywords, reports), keywords, reports)
    model, steps = stream.model, candidates.sure
    threshold = model.live_threshold if part.live else model.threshold * confidence(value)
    threshold = _scaled(threshold, settings.sensitivity)
    for one in np.flatnonzero(asked_for[promising] & (value > 0)):
        near = (abs(candidates.first - candidates.first[one]) < TERM_ALONE) & (steps == steps[one])
        value[one] = value[one] if (value[near] > threshold).any() else TERM_VALUE * threshold
    gists = gists_of(stream, candidates, keywords, reports, value)
    if part.live:
        chosen, added = _choose_live(part.memory, stream, gists, steps, importance, threshold)
    else:
        chosen, added = choose(gists, model.networks["repeat"], steps, importance, threshold)

    strengths = 1 + (STRONGEST - 1) * np.sqrt(added) * importance[chosen]
    for number, strength in zip(chosen.tolist(), strengths.tolist(), strict=True):
        found = Findings(stream, candidates.focus, keywords, number)
        times = stream.time[found.focus.first.item(number) : found.focus.end.item(number)]
        time = stream.time.item(max(candidates.second.item(number), _first_said(found, times)))
        yield Event(time, times.item(0), times.item(-1) + 1, strength, candidates.sure.item(number), found)


def _choose_live(
    memory: dict[str, Any], stream: Stream, gists: Gists, steps: Int64s, importance: Float32s, threshold: float
) -> tuple[Int64s, Float32s]:
    """As `choose` does, but after the moments of earlier steps."""
    known = 0
    if reported := memory.get("reported"):
        earlier = reported.gists._replace(first=stream.time.searchsorted(reported.gists.time) + reported.ties)
        earlier = earlier.take(np.flatnonzero(reported.gists.time >= stream.time[0]))
        known, gists = len(earlier.first), earlier.joined(gists)
        steps, importance = np.append(np.full(known, -1), steps), np.append(np.ones(known, np.float32), importance)
    chosen, added = choose(gists, stream.model.networks["repeat"], steps, importance, threshold)
    recent = gists.take(chosen[gists.first[chosen] > len(stream) - 2 * REACH])
    memory["reported"] = Reported(recent, recent.first - stream.time.searchsorted(recent.time))
    return chosen[known:] - known, added[known:]


def _first_said(found: Findings, times: Int64s) -> int:
    """The first post with a moment's best keyword. A run of something else may have begun by chance before it.

    Posts that share a time are in no order, so where many do, a few early ones must not move it a whole step back.
    """
    stream, focus, keywords, number = found
    index, word = stream.index, keywords.words.item(number, keywords.worth[number].argmax())
    places = index.places[index.starts.item(word) : index.starts.item(word + 1)]
    first, end = (bisect_left(places.data, edges.item(number)) for edges in (focus.first, focus.end))
    is_coarse = len(times) > COARSE_POSTS * (1 + np.count_nonzero(times[1:] != times[:-1]))
    return places.item(first + (end - first) // EARLY_USES * is_coarse)


def _scaled(threshold: float, sensitivity: float) -> float:
    """Sensitivity divides the odds."""
    return threshold / (threshold + (1 - threshold) * sensitivity)
