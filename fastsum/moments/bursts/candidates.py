"""Groups runs into candidates for moments: the strongest run first, joined by the weaker ones that it explains."""

from typing import NamedTuple

import numpy as np

from fastsum.clock import SECOND
from fastsum.kernels.arrays import Float32s, Float64s, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.moments.bursts.chance import LEAST_CLUSTERING, SURE_SCORE, clustering
from fastsum.moments.bursts.runs import Runs
from fastsum.moments.keywords import Focus
from fastsum.moments.stream import EVERY_POST, Index, Stream

POSTS_PER_CANDIDATE, FEWEST_CANDIDATES = 110, 150  # the weakest runs beyond these are not worth weighing
VOLUME_PRIORITY = 3  # a run of posts scores less than a run of a word that is as telling
# Two runs begin together if their first places are within so many places, or this share of the shorter.
TOGETHER, TOGETHER_SHARE = 8, 0.3
POSTS_TOGETHER, POSTS_TOGETHER_SHARE = 20, 0.5
SHARED_POSTS = 0.4  # of a run's posts hold the word of a stronger one that explains it

# A candidate is told from its run and half as much again, within these limits, and from a few posts before.
TOLD_FROM, FEWEST_POSTS, MOST_POSTS = 1.5, 50, 300
LEAD, VOLUME_LEAD = 2, 5

# Live, the only durations: how often runs are weighed, and how long the first reports of an event take to be typed.
LIVE_STEP, LIVE_WAIT = 10 * SECOND, 35 * SECOND
LIVE_CANDIDATES = 4  # in a step


class Candidates(NamedTuple):
    focus: Focus
    first: Int64s  # the place of its run's first use
    second: Int64s  # and of the second, which times it: the first may be chance
    last: Int64s
    uses: Int64s
    score: Float32s
    second_score: Float32s  # of the strongest run that joined it
    sure: Int64s  # live: the time at which it is weighed
    clustering: Float64s  # just before it, and from its start

    def take(self, rows: Int64s) -> "Candidates":
        return Candidates._make([self.focus.take(rows), *(column[rows] for column in self[1:])])


class _Groups(NamedTuple):
    run: Int64s  # the one that opened each candidate
    second_score: Float32s
    earlier: Int32s  # for each candidate, the one before it that begins at the same place, or -1
    latest: Int32s  # for each place, the last candidate that begins there, or -1
    taken: Int32s  # for each use, the last candidate whose run has it, or -1


@step
def _shared_posts(index: Index, runs: Runs, run: int, other: int) -> int:
    """Of one run, the posts that hold the word of another too."""
    use, stop, shared = wide(runs.first[other]), index.starts[runs.word[other] + 1], 0
    for own in range(runs.first[run], runs.last[run] + 1):
        while use < stop and index.places[unsigned(use)] < index.places[unsigned(own)]:
            use += 1
        shared += use < stop and index.places[unsigned(use)] == index.places[unsigned(own)]
    return shared


@kernel
def _group(index: Index, runs: Runs, order: Int64s, steps: Int64s, most: int, groups: _Groups) -> int:
    """Runs come by step, and within one by strength. Each step opens up to `most` candidates of its own."""
    places, count, opened = index.places, 0, 0
    for number, run in enumerate(order):
        if number and steps[run] != steps[order[number - 1]]:
            opened = count
        by_word = runs.word[run] != EVERY_POST
        known = count - opened == most
        for use in range(runs.first[run], runs.last[run] + 1 if by_word and not known else 0):
            known |= groups.taken[unsigned(use)] >= opened
        if known:
            continue
        first, length = places[runs.first[run]], places[runs.last[run]] - places[runs.first[run]]
        least, share = (TOGETHER, TOGETHER_SHARE) if by_word else (POSTS_TOGETHER, POSTS_TOGETHER_SHARE)
        reach, owner = int(max(least, share * length)), count
        for place in range(max(first - reach, 0), min(first + reach + 1, len(groups.latest))):
            candidate = wide(groups.latest[place])
            while candidate >= opened:
                other = groups.run[candidate]
                near = abs(place - first) <= max(least, share * (places[runs.last[other]] - place))
                if near and candidate < owner and by_word == (runs.word[other] != EVERY_POST):
                    uses = runs.last[run] - runs.first[run] + 1
                    if not by_word or _shared_posts(index, runs, run, other) >= SHARED_POSTS * uses:
                        owner = candidate
                candidate = wide(groups.earlier[candidate])
        if owner < count:
            groups.second_score[owner] = max(groups.second_score[owner], runs.score[run] * by_word)
            continue
        groups.run[count], groups.earlier[count], groups.latest[first] = run, groups.latest[first], count
        for use in range(runs.first[run], runs.last[run] + 1):
            groups.taken[use] = count
        count += 1
    return count


def find_candidates(stream: Stream, runs: Runs, live: tuple[int, int] | None) -> Candidates:
    """Live, those that are weighed after one time and up to another, each knowing only the posts before then."""
    places, by_word = stream.index.places, runs.word != EVERY_POST
    if live:
        due = np.maximum(stream.time[places[runs.last]] + 1, stream.time[places[runs.first]] + LIVE_WAIT)
        steps, most = -(-due // LIVE_STEP) * LIVE_STEP, LIVE_CANDIDATES
        wanted = np.flatnonzero((steps > live[0]) & (steps <= live[1]))
    else:
        steps, most = np.zeros(len(by_word), np.int64), max(len(stream) // POSTS_PER_CANDIDATE, FEWEST_CANDIDATES)
        # A run is passed over if it scores more with one use more or less.
        adjoins, rises = (np.diff(runs.last) == 1) & (np.diff(runs.word) == 0), np.diff(runs.score) > 0
        beaten = np.append(adjoins & rises, False) | np.append(False, adjoins & ~rises)
        wanted = np.flatnonzero(~beaten[: len(by_word)])
    priority = runs.score[wanted] * np.where(by_word[wanted], 1, VOLUME_PRIORITY)
    # Ties break on the words' hashes, since their ids depend on where a slice begins.
    hashes = stream.posts.word_hashes.take(runs.word[wanted], mode="clip")
    order = wanted[np.lexsort((hashes, -priority, steps[wanted]))]
    earlier, latest, taken = (
        np.full(size, -1, np.int32) for size in (len(order), len(stream), stream.index.starts[-1])
    )
    groups = _Groups(np.empty(len(order), np.int64), np.zeros(len(order), np.float32), earlier, latest, taken)
    count = _group(stream.index, runs, order, steps, most, groups)

    chosen = groups.run[:count]
    horizon = stream.time.searchsorted(steps[chosen]) if live else np.full(count, len(stream))
    clustered = clustering(stream, places[runs.first[chosen]], horizon)
    real = (clustered[0] > LEAST_CLUSTERING) | (runs.score[chosen] * by_word[chosen] > SURE_SCORE)
    chosen, horizon, second_score = chosen[real], horizon[real], groups.second_score[:count][real]
    first, second, last = places[[runs.first[chosen], runs.first[chosen] + 1, runs.last[chosen]]].astype(np.int64)
    length = np.clip((last - first + 1) * TOLD_FROM, FEWEST_POSTS, MOST_POSTS).astype(np.int64)
    start = np.maximum(first - np.where(by_word[chosen], LEAD, VOLUME_LEAD), 0)
    focus = Focus(runs.word[chosen].astype(np.int64), start, np.minimum(first + length, horizon), horizon)
    uses = (runs.last[chosen] - runs.first[chosen] + 1).astype(np.int64)
    return Candidates(
        focus, first, second, last, uses, runs.score[chosen], second_score, steps[chosen], clustered[1:, real].T
    )
