"""Chooses moments among the candidates, one at a time. Each lowers the value of those that may be the same event."""

import math
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Float32s, Int64s
from fastsum.kernels.jit import kernel, rare_step, step, wide
from fastsum.kernels.vector import count_bits
from fastsum.models.network import Network, evaluate
from fastsum.moments.bursts.candidates import Candidates
from fastsum.moments.bursts.closer_look import Reports
from fastsum.moments.keywords import Keywords
from fastsum.moments.stream import EVERY_POST, Stream

WORDS = 8  # of each candidate, by which two are compared
# Two candidates are one event, whatever the model says, if one has this share of the other's posts and of its best
# word's worth, if their best passages have this share of the same words, or if one of those, of so many words or
# more, has them all in the other.
SAME_POSTS, SAME_WORD, SAME_WORDING, FEWEST_WORDS = 0.5, 0.25, 0.62, 5
REACH = 1000  # places, beyond which two candidates are never one event
PACE_POSTS = 300  # either side of a candidate, whose pace is the unit of time
WORTH, ANCHOR, NAME, NUMBER, RISE, LIFT = range(6)
VALUE, SCORE, BY_WORD, WAIT = range(4)

# The features of a candidate beside a chosen one. What the words of each are worth to the other:
ITS_BEST_HERE, OWN_BEST_THERE, ITS_ANCHOR_HERE, OWN_ANCHOR_THERE, COSINE, BEST_SHARED = range(6)
# The best of the words that only the candidate has:
NEWS, NEW_NAME, NEW_NUMBER, NEW_RISE, OWN_LIFT, NEWS_SHARE = range(6, 12)
# Where they lie. LENGTHS_APART and OVERLAP are measured by the length of each, so they take two places.
APART, IS_LATER, LENGTHS_APART, OVERLAP = 12, 13, 14, 16
OWN_TRAITS, ITS_TRAITS, SCORE_LEAD, SAME_LEAD, WAITS_APART = 18, 21, 24, 25, 26
PAIR_FEATURES = WAITS_APART + 1


class Gists(NamedTuple):
    """What each candidate is about and where it lies, in a form that outlives the slice."""

    hashes: Int64s  # of its WORDS best keywords, the best first
    words: Float32s  # for each of them: WORTH, ANCHOR ...
    traits: Float32s  # VALUE, SCORE, BY_WORD, and the usual WAIT for a post
    time: Int64s
    first: Int64s
    length: Int64s
    lead: Int64s  # a bit for each word of its best passage

    def take(self, rows: Int64s) -> "Gists":
        return Gists._make(column[rows] for column in self)

    def joined(self, later: "Gists") -> "Gists":
        return Gists._make(np.concatenate([column, later[number]]) for number, column in enumerate(self))


def gists_of(stream: Stream, candidates: Candidates, keywords: Keywords, reports: Reports, value: Float32s) -> Gists:
    best = np.arange(len(value))[:, None], np.argsort(-keywords.worth, axis=1, kind="stable")[:, :WORDS]
    columns = [keywords.features[name] for name in ("anchor", "name", "number", "rise", "recent lift")]
    words = np.stack([keywords.worth, *columns], axis=2, dtype=np.float32)[best]
    focus = candidates.focus
    first, last = np.maximum(focus.first - PACE_POSTS, 0), np.minimum(focus.first + PACE_POSTS, focus.horizon - 1)
    wait = (stream.time[last] - stream.time[first] + 1) / (last - first + 1)
    traits = np.stack([value, np.log1p(candidates.score), focus.anchor != EVERY_POST, wait], axis=1, dtype=np.float32)
    hashes = stream.posts.word_hashes[keywords.words[best]]
    return Gists(hashes, words, traits, stream.time[focus.first], focus.first, focus.end - focus.first, reports.lead)


@rare_step
def _describe_pair(gists: Gists, new: int, old: int, features: Float32s) -> None:
    """The features by which the model judges whether a candidate adds nothing to one already chosen."""
    own, other = gists.words[new], gists.words[old]
    for feature in range(PAIR_FEATURES):
        features[feature] = 0
    own_best, other_best = own[0, WORTH] + 1e-6, other[0, WORTH] + 1e-6
    own_size = other_size = total = 1e-6
    for word in range(WORDS):
        worth, there, anchors_there = own[word, WORTH], np.float32(0), np.float32(0)
        for twin in range(WORDS):
            if gists.hashes[new, word] == gists.hashes[old, twin]:
                there, anchors_there = other[twin, WORTH], other[twin, ANCHOR]
                features[ITS_BEST_HERE] += (twin == 0) * worth / own_best
        features[OWN_BEST_THERE] += (word == 0) * there / other_best
        features[ITS_ANCHOR_HERE] += anchors_there * worth / own_best
        features[OWN_ANCHOR_THERE] += own[word, ANCHOR] * there / other_best
        features[COSINE] += worth * there
        features[BEST_SHARED] = max(features[BEST_SHARED], worth * there)
        news = worth * (there == 0)
        features[NEWS] = max(features[NEWS], news)
        features[NEW_NAME] = max(features[NEW_NAME], news * own[word, NAME])
        features[NEW_NUMBER] = max(features[NEW_NUMBER], news * own[word, NUMBER])
        features[NEW_RISE] = max(features[NEW_RISE], news * own[word, RISE])
        features[OWN_LIFT] += worth * own[word, LIFT]
        own_size, other_size, total = own_size + worth**2, other_size + other[word, WORTH] ** 2, total + worth
    features[COSINE], features[OWN_LIFT] = (
        features[COSINE] / math.sqrt(own_size * other_size),
        features[OWN_LIFT] / total,
    )
    features[NEWS_SHARE] = features[NEWS] / own_best
    apart, length, other_length = gists.first[new] - gists.first[old], gists.length[new], gists.length[old]
    overlap = max(min(apart + length, other_length) - max(apart, 0), 0)
    features[APART], features[IS_LATER] = math.log1p(abs(apart)), apart > 0
    features[LENGTHS_APART], features[LENGTHS_APART + 1] = (
        math.log1p(abs(apart) / length),
        math.log1p(abs(apart) / other_length),
    )
    features[OVERLAP], features[OVERLAP + 1] = overlap / length, overlap / other_length
    for trait in range(BY_WORD + 1):
        features[OWN_TRAITS + trait], features[ITS_TRAITS + trait] = gists.traits[new, trait], gists.traits[old, trait]
    features[SCORE_LEAD] = gists.traits[new, SCORE] - gists.traits[old, SCORE]
    most_words = max(count_bits(gists.lead[new]), count_bits(gists.lead[old]))
    features[SAME_LEAD] = count_bits(gists.lead[new] & gists.lead[old]) / (most_words + 2)
    features[WAITS_APART] = math.log(5 + abs(gists.time[new] - gists.time[old]) / gists.traits[new, WAIT])


@step
def _says_no_more(gists: Gists, new: int, old: int) -> bool:
    """Whether one's best passage has all the words of the other's, and those are not few."""
    shared = gists.lead[new] & gists.lead[old]
    if shared != gists.lead[new] and shared != gists.lead[old]:
        return False
    return count_bits(shared) >= FEWEST_WORDS


@kernel
def describe_pairs(gists: Gists, new: Int64s, old: Int64s, features: Float32s) -> None:
    """For training."""
    for pair in range(len(new)):
        _describe_pair(gists, new[pair], old[pair], features[pair])


@kernel
def _choose(
    gists: Gists,
    network: Network,
    steps: Int64s,
    importance: Float32s,
    threshold: float,
    features: Float32s,
    table: Float32s,
    left: Float32s,
    chosen: Int64s,
) -> int:
    """A chosen candidate's value stays in `left`, as a negative number. `table` is `features` as one column."""
    count = 0
    while True:
        best = -1
        for one in range(len(left)):
            if left[one] > threshold and (
                best < 0 or (steps[one] == steps[best] and left[one] * importance[one] > left[best] * importance[best])
            ):
                best = one
        if best < 0:
            return count
        chosen[count], left[best] = best, -left[best]
        count += 1
        for one in range(len(left)):
            if left[one] > threshold and steps[one] >= 0 and abs(gists.first[one] - gists.first[best]) < REACH:
                _describe_pair(gists, one, best, features)
                overlap, same_word = (
                    max(features[OVERLAP], features[OVERLAP + 1]),
                    max(features[ITS_BEST_HERE], features[OWN_BEST_THERE]),
                )
                says_the_same = features[SAME_LEAD] > SAME_WORDING or _says_no_more(gists, one, best)
                is_same = says_the_same or (overlap > SAME_POSTS and same_word > SAME_WORD)
                left[one] *= 0 if is_same else 1 - evaluate(network, table, wide(0))


def choose(
    gists: Gists, network: Network, steps: Int64s, importance: Float32s, threshold: float
) -> tuple[Int64s, Float32s]:
    """The chosen candidates, and the value that each adds.

    `steps` ascend: a candidate is weighed against those of its own step and earlier ones. One with a negative step
    has been reported already, and is chosen whatever its value.
    """
    left = np.where(steps < 0, np.float32(np.inf), gists.traits[:, VALUE])
    chosen, features = np.empty(len(left), np.int64), np.empty(PAIR_FEATURES, np.float32)
    count = _choose(gists, network, steps, importance, threshold, features, features.reshape(-1, 1), left, chosen)
    return chosen[:count], -left[chosen[:count]]
