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
TALLY_BITS = 16  # the counts up to NATIVE are kept in one integer, its tally
MOST_POSTS = (1 << TALLY_BITS) - 1  # of a moment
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

    def take(self, rows: Int64s) -> "Keywords":
        counts = Counts._make(column[rows] for column in self.counts)
        features = {name: column[rows] for name, column in self.features.items()}
        return Keywords(counts.words, self.worth[rows], self.name[rows], self.flood[rows], counts, features)


class Findings(NamedTuple):
    """What the default detector has worked out of its candidates, which a ranker need not work out again."""

    stream: Stream
    focus: Focus
    keywords: Keywords
    number: int  # of the one that is this moment


def bits_of(keywords: Bools) -> Int64s:
    """For each moment, a bit for each of these of its keywords."""
    return keywords @ (1 << np.arange(WORDS))


@step
def _part(tally: int, column: int) -> int:
    return tally >> TALLY_BITS * column & MOST_POSTS


@step
def _rises(tally: int, before: float, first: int, size: int, holders: int) -> tuple[float, float]:
    """Of a word: in the moment, and among its holders."""
    posts, held, past = float(_part(tally, POSTS)), float(_part(tally, HELD)), float(min(first, PAST) + PRIOR_POSTS)
    among_holders = excess(held, float(holders), before + posts - held, past + size - holders)
    return excess(posts, float(size), before, past), among_holders


@step
def _measure(index: Index, word: int, now: int, first: int, end: int, horizon: int, row: Float32s) -> None:
    """`now` is the word's first use in the moment."""
    stop, size, later = index.starts[word + 1], end - first, now + wide(row[POSTS])
    oldest = use_at(index, index.starts[word], now, first - PAST)
    row[BEFORE], row[JUST_BEFORE] = now - oldest, now - use_at(index, oldest, now, first - NEAR * size)
    row[AFTER] = use_at(index, later, stop, min(end + NEAR * size, horizon)) - later
    row[LONG_AFTER] = use_at(index, later, stop, min(end + AFTERMATH, horizon)) - later
    ways = 0  # a byte for each
    for use in range(max(later - WAYS_SEEN, oldest), later):
        ways += 1 << 8 * index.ways[unsigned(use)]
    for way in range(TAGGED + 1):
        row[AS_PLAIN + way] = ways >> 8 * way & 0xFF
    near = float(min(first, NEAR * size) + PRIOR_POSTS)
    row[NEAR_RISE] = excess(float(row[POSTS]), float(size), row[JUST_BEFORE] + UNSEEN, near)


@kernel
def _count(
    index: Index,
    native: Bools,
    focus: Focus,
    words: int,
    tallies: Int64s,
    found: Int64s,
    best: Float32s,
    counts: Counts,
) -> None:
    """Only the first so many `words` can be keywords. `tallies` is zero, with a place for each of all.

    `found` and `best` are room to work in.
    """
    entries, sums, chosen = found[0], found[1], found[2]
    for moment in range(len(focus.first)):
        anchor, first, end = focus.anchor[moment], focus.first[moment], focus.end[moment]
        stop, size = index.starts[anchor + 1], end - first
        use, distinct, holders = use_at(index, index.starts[anchor], stop, first), wide(0), wide(0)
        for place in range(first, end):
            holds = (use < stop) & (index.places[unsigned(use)] == place)
            use, holders = use + holds, holders + holds
            adds = 1 | holds << TALLY_BITS * HELD | (3 * (place - first) < size) << TALLY_BITS * EARLY
            adds |= native[unsigned(place)] << TALLY_BITS * NATIVE
            for entry in range(index.firsts[unsigned(place)], index.firsts[unsigned(place + 1)]):
                word = unsigned(index.entries[unsigned(entry)] >> WAY_BITS)
                entries[unsigned(distinct)] = entry
                distinct += tallies[word] == 0
                tallies[word] += adds
        kept = wide(0)
        for number in range(distinct):
            word = unsigned(index.entries[unsigned(entries[number])] >> WAY_BITS)
            tally, tallies[word] = tallies[word], 0
            entries[unsigned(kept)], sums[unsigned(kept)] = entries[number], tally
            matters = (_part(tally, POSTS) > 1) | ((_part(tally, HELD) > 0) & (holders <= FEW_HOLDERS))
            kept += matters & (_part(tally, NATIVE) > 0) & (word < unsigned(words))
        listed = wide(0)
        for number in range(kept):  # a rough worth decides which words the model is asked about
            usual = index.before[unsigned(index.uses[unsigned(entries[number])])] + UNSEEN
            rise, among_holders = _rises(sums[number], usual, first, size, holders)
            worth = math.sqrt(_part(sums[number], NATIVE)) * (1 + rise)
            worth = math.sqrt(worth) * (1 + among_holders) if anchor != EVERY_POST else worth
            rank = listed
            while rank and best[unsigned(rank - 1)] < worth:
                best[unsigned(rank)], chosen[unsigned(rank)] = best[unsigned(rank - 1)], chosen[unsigned(rank - 1)]
                rank -= 1
            best[rank], chosen[rank], listed = worth, number, min(listed + 1, WORDS)
        for column in range(listed):
            entry, tally, row = entries[chosen[column]], sums[chosen[column]], counts.table[moment, column]
            counts.words[moment, column] = keyword = wide(index.entries[entry] >> WAY_BITS)
            for part in range(NATIVE + 1):
                row[part] = _part(tally, part)
            _measure(index, keyword, wide(index.uses[entry]), first, end, focus.horizon[moment], row)
            row[RISE], row[HELD_RISE] = _rises(tally, row[BEFORE] + UNSEEN, first, size, holders)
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
    tallies = np.zeros(len(stream.index.starts), np.int64)
    found = np.empty((3, len(tallies) + WORDS), np.int64)
    _count(stream.index, stream.native, focus, words, tallies, found, np.empty(WORDS + 1, np.float32), counts)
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
