"""Finds runs: some uses of one word, or some posts, that come much closer together than those before them.

A run rests on nothing after its last use, so a live stream has the same ones.
"""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Float32s, Float64s, Int32s, Int64s
from fastsum.kernels.jit import kernel, unsigned, wide
from fastsum.moments.rates import PAST, UNSEEN, excess
from fastsum.moments.stream import EVERY_POST, Index, Stream, use_at

# Runs are tried at every scale, each half as long again as the last.
WORD_RUNS = np.array([3, 4, 6, 9, 14, 21, 32, 48, 72, 108, 160])
POST_RUNS = np.array([8, 12, 18, 27, 40, 60, 90, 135])
LONGEST_RUN = 800  # places
LEAST_WORD_SCORE, LEAST_POST_SCORE = 4.0, 2.0  # chance gives weaker runs all the time
LEAST_LIFT = 2  # times a word's usual share
# A word must also rise against the recent past, or a topic would burst for as long as it lasts. That is shorter, so its
# evidence gets a handicap.
RECENT_SPANS, LEAST_RECENT, RECENT_CREDIT = 6, 150, 1.5
POSTS_BEFORE, LEAST_POSTS_BEFORE = 3, 60  # the pace of a run of posts is compared with that of so many times as many
GAP_POSTS, GAP_RATIO = 30, 8  # a wait counts as at most so many times the mean of so many before: it may be an outage


class Runs(NamedTuple):
    """For each use that ends a run, the best such run."""

    word: Int32s
    first: Int32s  # use
    last: Int32s
    score: Float32s  # a log-likelihood ratio


@kernel
def _measure_waits(time: Int64s, stands_for: Float64s, raw: Float64s, elapsed: Float64s) -> None:
    """Posts with one time share the wait before it, so that coarse times still give each step its own pace."""
    first = 0
    while first < len(time):
        end = first + 1
        while end < len(time) and time[end] == time[first]:
            end += 1
        wait = max(time[first] - time[first - 1] if first else time[min(end, len(time) - 1)] - time[0], 1) / (
            end - first
        )
        for place in range(first, end):
            raw[place + 1] = raw[place] + wait
            usual = (raw[place] - raw[place - GAP_POSTS]) / GAP_POSTS if place >= GAP_POSTS else wait
            elapsed[place + 1] = elapsed[place] + min(wait, GAP_RATIO * usual) / stands_for[place]
        first = end


def elapsed_times(time: Int64s, stands_for: Float64s) -> Float64s:
    """A running total, before each place, of the time that one post took to come. Only its ratios are ever used."""
    raw, elapsed = np.zeros((2, len(time) + 1))
    _measure_waits(time, stands_for, raw, elapsed)
    return elapsed


@kernel
def _find(index: Index, elapsed: Float64s, before: Int32s, runs: Runs) -> int:
    places, count = index.places, 0
    for last in range(index.starts[EVERY_POST + 1]):
        best, best_first = LEAST_POST_SCORE, wide(-1)
        for posts in POST_RUNS:
            first = last - posts + 1
            earlier = min(max(POSTS_BEFORE * posts, LEAST_POSTS_BEFORE), first)
            if earlier < 2:
                break
            took, took_before = (
                elapsed[last + 1] - elapsed[first + 1],
                elapsed[first + 1] - elapsed[first + 1 - earlier],
            )
            # Pearson's statistic bounds the score, and needs no logarithm.
            surplus = (posts - 1) * took_before - earlier * took
            if surplus > 0 and surplus * surplus > best * (posts - 1 + earlier) * took * took_before:
                score = excess(posts - 1.0, took, float(earlier), took_before)
                if score > best:
                    best, best_first = score, first
        if best_first >= 0:
            runs.word[count], runs.first[count], runs.last[count], runs.score[count] = (
                EVERY_POST,
                best_first,
                last,
                best,
            )
            count += 1

    for word in range(EVERY_POST + 1, len(index.starts) - 1):
        start = oldest = index.starts[word]
        for last in range(start, index.starts[word + 1]):
            while places[unsigned(oldest)] < places[unsigned(last)] - PAST:
                oldest += 1
            before[unsigned(last)] = last - oldest
            best, best_first = LEAST_WORD_SCORE, wide(-1)
            for uses in WORD_RUNS:
                first = last - uses + 1
                if first < start:
                    break
                place = wide(places[unsigned(first)])
                span, past = places[unsigned(last)] - place + 1, min(place, PAST) + 1
                if span > LONGEST_RUN:
                    break
                usual = before[unsigned(first)] + UNSEEN
                if uses * past < LEAST_LIFT * usual * span:
                    continue
                score = excess(uses - 0.5, float(span), usual, float(past))
                if score > best:
                    recent = min(max(RECENT_SPANS * span, LEAST_RECENT), past)
                    lately = first - use_at(index, first - before[unsigned(first)], first, place - recent) + UNSEEN
                    score = min(score, RECENT_CREDIT * excess(uses - 0.5, float(span), lately, float(recent)))
                    if score > best:
                        best, best_first = score, first
            if best_first >= 0:
                runs.word[count], runs.first[count], runs.last[count], runs.score[count] = word, best_first, last, best
                count += 1
    return count


def find_runs(stream: Stream, elapsed: Float64s) -> Runs:
    """In order of their last uses."""
    uses = stream.index.starts[-1]
    word, first, last, before = np.empty((4, uses), np.int32)
    runs = Runs(word, first, last, np.empty(uses, np.float32))
    count = _find(stream.index, elapsed, before, runs)
    return Runs._make(column[:count] for column in runs)
