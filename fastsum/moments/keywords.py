"""The words that set a moment apart, and what each is worth to a telling of it."""

import math
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bools, Float32s, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.models.network import Features, as_rows, predict
from fastsum.models.word_weights import COMMON, EVENT, REPORT
from fastsum.moments.rates import PAST, UNSEEN, excess
from fastsum.moments.stream import EVERY_POST, NAMED, PLAIN, TAGGED, WAY_BITS, Index, Stream, use_at
from fastsum.text.tokenizer.marks import ABUSE, LAUGHTER, NUMBER, SCORE

WORDS = 20  # that are weighed for each moment
FEW_HOLDERS = 8  # among so few posts, a word that only one has may matter
NEAR = 3  # the recent past, and what follows, are so many times as long as the moment
AFTERMATH = 1000  # places after a moment: the words of an incident stay in use
WAYS_SEEN = 24  # a word's last uses, which show whether it is a name
PRIOR_POSTS = 5  # added to every span of posts that a count is divided by
# A word belongs to a flood if its uses in copies are more than so many, and so many times its other uses.
FLOOD_USES, FLOOD_RATIO = 10, 3

# The counts of a word: in the moment, among the holders, in the moment's first third, in its posts in the main
# language, before it, just before it, just after it, in its AFTERMATH, and in copies.
POSTS, HELD, EARLY, NATIVE, BEFORE, JUST_BEFORE, AFTER, LONG_AFTER, COPIED = range(9)
AS_PLAIN, AS_NAME, AS_TAG = range(9, 12)  # how it was written
RISE, HELD_RISE, NEAR_RISE = range(12, 15)  # in the moment, among the holders, and against the recent past
assert (AS_NAME - AS_PLAIN, AS_TAG - AS_PLAIN) == (NAMED - PLAIN, TAGGED - PLAIN)


class Focus(NamedTuple):
    """Where some moments lie in a stream. A moment's holders are those of its posts that use its anchor."""

    anchor: Int64s  # the word whose burst found it, or EVERY_POST
    first: Int64s
    end: Int64s
    horizon: Int64s  # nothing from this place on is known yet

    def take(self, rows: Int64s) -> "Focus":
        return Focus(*(column[rows] for column in self))


class Counts(NamedTuple):
    words: Int32s  # WORDS for each moment; 0 where it has fewer
    table: Float32s  # the columns above, for each of them
    holders: Int64s


class Keywords(NamedTuple):
    """A row for each moment, and a column for each of its WORDS."""

    words: Int32s
    worth: Float32s  # the chance that a post with this word tells what happened
    name: Float32s  # the share of its uses that have a capital
    flood: Bools
    counts: Counts
    features: Features


@step
def _shortlist(counts: Int32s, before: float, first: int, size: int, holders: int, anchored: bool) -> float:
    """A rough worth, which decides only which words the model is asked about."""
    posts, held, past = float(counts[POSTS]), float(counts[HELD]), min(first, PAST) + PRIOR_POSTS
    worth = math.sqrt(counts[NATIVE]) * (1 + excess(posts, size, before, past))
    if anchored:
        worth = math.sqrt(worth) * (1 + excess(held, holders, before + posts - held, past + size - holders))
    return worth


@step
def _measure(index: Index, word: int, first: int, end: int, horizon: int, holders: int, row: Float32s) -> None:
    start, stop, size = index.starts[word], index.starts[word + 1], end - first
    now = use_at(index, start, stop, first)
    oldest, later = use_at(index, start, now, first - PAST), now + wide(row[POSTS])
    row[BEFORE], row[JUST_BEFORE] = now - oldest, now - use_at(index, oldest, now, first - NEAR * size)
    row[AFTER] = use_at(index, later, stop, min(end + NEAR * size, horizon)) - later
    row[LONG_AFTER] = use_at(index, later, stop, min(end + AFTERMATH, horizon)) - later
    for use in range(max(later - WAYS_SEEN, oldest), later):
        row[AS_PLAIN + min(index.ways[unsigned(use)], TAGGED)] += index.ways[unsigned(use)] <= TAGGED
    posts, held, before = float(row[POSTS]), float(row[HELD]), row[BEFORE] + UNSEEN
    past, near = min(first, PAST) + PRIOR_POSTS, min(first, NEAR * size) + PRIOR_POSTS
    row[RISE], row[NEAR_RISE] = excess(posts, size, before, past), excess(posts, size, row[JUST_BEFORE] + UNSEEN, near)
    row[HELD_RISE] = excess(held, holders, before + posts - held, past + size - holders)


@kernel
def _count(
    index: Index,
    before: Int32s,
    native: Bools,
    focus: Focus,
    tally: Int32s,
    found: Int32s,
    best: Float32s,
    counts: Counts,
) -> None:
    """`tally` is zero, with the counts up to NATIVE for each word. `found` gets each word's first entry."""
    for moment in range(len(focus.first)):
        anchor, first, end = focus.anchor[moment], focus.first[moment], focus.end[moment]
        stop, words = index.starts[anchor + 1], counts.words[moment]
        use, distinct, holders = use_at(index, index.starts[anchor], stop, first), 0, 0
        for place in range(first, end):
            holds = use < stop and index.places[unsigned(use)] == place
            use, holders = use + holds, holders + holds
            for entry in range(index.firsts[place], index.firsts[place + 1]):
                word = unsigned(index.entries[unsigned(entry)] >> WAY_BITS)
                if word < unsigned(len(tally)):
                    found[unsigned(distinct)] = entry
                    distinct += tally[word, POSTS] == 0
                    tally[word, POSTS] += 1
                    tally[word, HELD] += holds
                    tally[word, EARLY] += 3 * (place - first) < end - first
                    tally[word, NATIVE] += native[place]
        for rank in range(WORDS):
            best[rank] = -1
        for number in range(distinct):
            word = wide(index.entries[unsigned(found[number])] >> WAY_BITS)
            if tally[word, NATIVE] and (tally[word, POSTS] > 1 or (tally[word, HELD] and holders <= FEW_HOLDERS)):
                usual = before[unsigned(index.uses[unsigned(found[number])])] + UNSEEN
                worth = _shortlist(tally[word], usual, first, end - first, holders, anchor != EVERY_POST)
                rank = WORDS
                while rank > 0 and best[rank - 1] < worth:
                    rank -= 1
                    if rank + 1 < WORDS:
                        best[rank + 1], words[rank + 1] = best[rank], words[rank]
                    best[rank], words[rank] = worth, word
        for rank in range(WORDS):
            if words[rank]:
                word, row = wide(words[rank]), counts.table[moment, rank]
                for column in range(NATIVE + 1):
                    row[column] = tally[word, column]
                _measure(index, word, first, end, focus.horizon[moment], holders, row)
        for number in range(distinct):
            for column in range(NATIVE + 1):
                tally[unsigned(index.entries[unsigned(found[number])] >> WAY_BITS), column] = 0
        counts.holders[moment] = holders


@kernel
def _count_copies(index: Index, firsts: Int64s, ends: Int64s, counts: Counts) -> None:
    for moment in range(len(firsts)):
        for rank in range(WORDS if ends[moment] - firsts[moment] > FLOOD_USES else 0):
            word = counts.words[moment, rank]
            start, stop = index.starts[word], index.starts[word + 1]
            uses = use_at(index, start, stop, ends[moment]) - use_at(index, start, stop, firsts[moment])
            counts.table[moment, rank, COPIED] = uses


def count_words(stream: Stream, focus: Focus) -> Counts:
    moments, words = len(focus.first), len(stream.posts.vocabulary)
    counts = Counts(
        np.zeros((moments, WORDS), np.int32),
        np.zeros((moments, WORDS, NEAR_RISE + 1), np.float32),
        np.empty(moments, np.int64),
    )
    tally, found = np.zeros((words, NATIVE + 1), np.int32), np.empty(words + 1, np.int32)
    _count(stream.index, stream.before, stream.native, focus, tally, found, np.empty(WORDS, np.float32), counts)
    if len(stream.copies) <= FLOOD_USES:
        return counts
    later = np.minimum(focus.end + NEAR * (focus.end - focus.first), focus.horizon)
    firsts, ends = (stream.copies.searchsorted(stream.rows[places]) for places in (focus.first, later - 1))
    _count_copies(stream.copy_index, firsts, ends, counts)
    return counts


def describe_words(stream: Stream, focus: Focus, counts: Counts) -> Features:
    """All are relative to the stream's own past, so that none depends on its pace."""
    column = np.ascontiguousarray(np.moveaxis(counts.table, 2, 0))
    first, end, horizon = (places.astype(np.float32)[:, None] for places in focus[1:])
    size, posts = end - first, column[POSTS]
    rise, held_rise = np.log1p(column[RISE]), np.log1p(column[HELD_RISE])
    share = np.log((posts + 0.1) / size)
    usual = np.log((column[BEFORE] + UNSEEN) / (np.minimum(first, PAST) + PRIOR_POSTS))
    recent = np.log((column[JUST_BEFORE] + UNSEEN) / (np.minimum(first, NEAR * size) + PRIOR_POSTS))
    following = np.log((column[AFTER] + UNSEEN) / (np.minimum(horizon - end, NEAR * size) + PRIOR_POSTS))
    name = column[AS_NAME] / (column[AS_NAME] + column[AS_PLAIN] + 1)
    weights, traits = stream.weights[counts.words], stream.posts.vocabulary.table.traits[counts.words]
    return {
        "rise": rise,
        "rise among holders": held_rise,
        "recent rise": np.log1p(column[NEAR_RISE]),
        "rise against the best": rise - rise.max(1, keepdims=True),
        "rise among holders against the best": held_rise - held_rise.max(1, keepdims=True),
        "posts": np.log1p(posts),
        "share": share,
        "holders": np.log1p(column[HELD]),
        "share of holders": column[HELD] / np.maximum(counts.holders, 1).astype(np.float32)[:, None],
        "only among holders": column[HELD] / (posts + 1),
        "in the main language": column[NATIVE] / np.maximum(posts, 1),
        "early": (column[EARLY] + 0.5) / (posts + 1.5),
        "usual share": usual,
        "recent lift": share - recent,
        "lift over what follows": share - following,
        "share of the aftermath": np.sqrt(
            column[LONG_AFTER] / (np.minimum(horizon - end, AFTERMATH) + 20 * PRIOR_POSTS)
        ),
        "name": name,
        "name against the most named": name * posts / ((name * posts).max(1, keepdims=True) + 0.1),
        "hashtag": column[AS_TAG] / (column[AS_TAG] + column[AS_NAME] + column[AS_PLAIN] + 1),
        "anchor": counts.words == focus.anchor[:, None],
        "no anchor": (focus.anchor == EVERY_POST)[:, None],
        "report weight": weights[..., REPORT],
        "event weight": weights[..., EVENT],
        "best event word": (weights[..., EVENT] * rise).max(1, keepdims=True),
        "commonness": weights[..., COMMON],
        "number": traits & NUMBER != 0,
        "score": traits & SCORE != 0,
        "abuse or laughter": traits & (ABUSE | LAUGHTER) != 0,
        "past": np.log(np.minimum(first, PAST) + PRIOR_POSTS),
    }


def find_keywords(stream: Stream, focus: Focus, counts: Counts | None = None) -> Keywords:
    counts = counts or count_words(stream, focus)
    features, table = describe_words(stream, focus, counts), counts.table
    flood = table[..., COPIED] > FLOOD_USES + FLOOD_RATIO * (table[..., POSTS] + table[..., AFTER])
    worth = predict(stream.model.networks["keyword"], as_rows(features)) * ((counts.words != 0) & ~flood)
    return Keywords(counts.words, worth, features["name"], flood, counts, features)
