"""Finds runs: some uses of one word, or some posts, that come much closer together than those before them.

A run rests on nothing after its last use, so a live stream has the same ones.
"""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Float32s, Float64s, Int32s, Int64s
from fastsum.kernels.jit import kernel, unsigned, wide
from fastsum.kernels.vector import lowest_bit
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


def _least_lift(uses: float) -> float:
    """Below which so many uses score too little, even if the word's usual share were known exactly."""
    lifts = np.arange(LEAST_LIFT, 30, 0.125)
    return float(lifts[max(int(np.argmax(uses * (np.log(lifts) - 1 + 1 / lifts) > LEAST_WORD_SCORE)) - 1, 0)])


_LEAST_LIFTS = np.array([_least_lift(uses - 0.5) for uses in WORD_RUNS])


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
def _find_post_runs(elapsed: Float64s, runs: Runs) -> int:
    count = 0
    for last in range(len(elapsed) - 1):
        best, best_first = LEAST_POST_SCORE, wide(-1)
        for posts in POST_RUNS:
            first = last - posts + 1
            earlier = min(max(POSTS_BEFORE * posts, LEAST_POSTS_BEFORE), first)
            if earlier < 2:
                break
            took = elapsed[unsigned(last + 1)] - elapsed[unsigned(first + 1)]
            took_before = elapsed[unsigned(first + 1)] - elapsed[unsigned(first + 1 - earlier)]
            # Pearson's statistic bounds the score, and needs no logarithm.
            surplus = (posts - 1) * took_before - earlier * took
            if surplus * abs(surplus) > best * (posts - 1 + earlier) * took * took_before:
                score = excess(posts - 1.0, took, float(earlier), took_before)
                if score > best:
                    best, best_first = score, first
        runs.word[count], runs.first[count], runs.last[count], runs.score[count] = EVERY_POST, best_first, last, best
        count += best_first >= 0
    return count


@kernel
def _sift(places: Int32s, before: Int32s, lengths: Int32s) -> None:
    """For each use, a bit for each of WORD_RUNS, from the last, that ends there and is dense enough to score.

    It may cross words.
    """
    for number in range(len(WORD_RUNS)):
        back, uses, lift = WORD_RUNS[number] - 1, np.float32(WORD_RUNS[number]), np.float32(_LEAST_LIFTS[number])
        bit = len(WORD_RUNS) - 1 - number
        for first in range(len(before) - back):  # in vector instructions
            place, last = places[unsigned(first)], unsigned(first + back)
            span, past = np.float32(places[last] - place + 1), np.float32(min(place, np.int32(PAST)) + np.int32(1))
            usual = np.float32(before[unsigned(first)]) + np.float32(UNSEEN)
            lengths[last] |= np.int32((uses * past >= lift * usual * span) & (span > 0) & (span <= LONGEST_RUN)) << bit


@kernel
def _find_word_runs(index: Index, lengths: Int32s, runs: Runs, count: int) -> int:
    places, before, word = index.places, index.before, EVERY_POST + 1
    for last in range(index.starts[word], len(before)):
        left = wide(lengths[unsigned(last)])
        if not left:
            continue
        while index.starts[word + 1] <= last:
            word += 1
        best, best_first = LEAST_WORD_SCORE, wide(-1)
        while left:  # the longest first, since it mostly scores best, which spares the others their second test
            uses, left = WORD_RUNS[unsigned(len(WORD_RUNS) - 1 - lowest_bit(left))], left & left - 1
            first = last - uses + 1
            if first < index.starts[word]:
                continue
            place, usual = wide(places[unsigned(first)]), before[unsigned(first)] + UNSEEN
            span, past = places[unsigned(last)] - place + 1, min(place, PAST) + 1
            score = excess(uses - 0.5, float(span), usual, float(past))
            if score > best:
                recent = min(max(RECENT_SPANS * span, LEAST_RECENT), past)
                lately = first - use_at(index, first - before[unsigned(first)], first, place - recent) + UNSEEN
                score = min(score, RECENT_CREDIT * excess(uses - 0.5, float(span), lately, float(recent)))
                if score > best:
                    best, best_first = score, first
        runs.word[count], runs.first[count], runs.last[count], runs.score[count] = word, best_first, last, best
        count += best_first >= 0
    return count


def find_runs(stream: Stream, elapsed: Float64s) -> Runs:
    """In order of their last uses."""
    index, before = stream.index, stream.index.before
    word, first, last = np.empty((3, len(before) + 1), np.int32)
    runs, lengths = Runs(word, first, last, np.empty(len(word), np.float32)), np.zeros(len(before), np.int32)
    _sift(index.places, before, lengths)
    count = _find_word_runs(index, lengths, runs, _find_post_runs(elapsed, runs))
    return Runs._make(column[:count] for column in runs)
