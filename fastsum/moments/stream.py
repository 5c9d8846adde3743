"""Posts as a sequence, with an index of the places at which each word is used.

A post's place is its number in that sequence. The default method measures every distance in places, never in seconds.
"""

import math
from typing import NamedTuple

import numpy as np

from fastsum import models
from fastsum.kernels.arrays import Bools, Bytes, Float32s, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.kernels.vector import either
from fastsum.models.word_weights import EVENT
from fastsum.moments.rates import PAST
from fastsum.text.posts import Posts
from fastsum.text.tokenizer.marks import CAPITAL, HASHTAG, NO_CONTENT, OPENS, SHOUTED, TERM
from fastsum.text.tokenizer.tokens import Tokens
from fastsum.threads import cached_property

EVERY_POST = 0  # in an index, this word is used at every place. Its id is the links', which are never content
TERM_EVENT = 1.5  # the EVENT weight of the user's terms: that of the plainest learned ones, such as "wicket"

# How a word was written. A capital that opens a sentence, or a shout, says nothing about whether it is a name.
PLAIN, NAMED, TAGGED, UNCLEAR = range(4)
WAY_BITS = 2
_WRITING = OPENS | HASHTAG | CAPITAL | SHOUTED
_WAYS = np.array(
    [
        TAGGED if mark & HASHTAG else PLAIN if not mark & CAPITAL else UNCLEAR if mark & (OPENS | SHOUTED) else NAMED
        for mark in range(_WRITING + 1)
    ],
    np.uint8,
)


class Index(NamedTuple):
    """Each post's distinct content words, both by place and by word."""

    firsts: Int64s  # place p has the entries from firsts[p] to firsts[p + 1]
    entries: Int32s  # a word's id, shifted left by WAY_BITS, and its way
    uses: Int32s  # the use that each entry is
    starts: Int64s  # word w has the uses from starts[w] to starts[w + 1]
    places: Int32s  # of each use, ascending within a word
    ways: Bytes  # of each use
    before: Int32s  # for each use of a word other than EVERY_POST, its uses in the PAST


@step
def way_of(mark: int) -> int:
    return wide(_WAYS[mark & _WRITING])


def way_of_marks(marks: Int32s) -> Bytes:
    return _WAYS[marks & _WRITING]


@step
def use_at(index: Index, first: int, end: int, place: int) -> int:
    """Among some uses of one word, the first at or after a place."""
    count = end - first
    while count > 0:
        half = count >> 1
        before = index.places[unsigned(first + half)] < place
        first, count = either(before, first + half + 1, first), either(before, count - half - 1, half)
    return first


@kernel
def _fill(tokens: Tokens, rows: Int64s, authors: Int64s, kinds: Int64s, scratch: Int64s, index: Index) -> None:
    """`kinds` gives a post one more word, if above 0. `scratch` is zero, with a value for each word."""
    entries, starts, written = index.entries, index.starts, wide(0)
    for place, row in enumerate(rows):
        # A use counts unless the word's last was by the same author or, where there are none, in the same post.
        index.firsts[place], voice = written, authors[row] or place + 1
        for token in range(tokens.firsts[row], tokens.firsts[row + 1]):
            word, mark = tokens.ids[unsigned(token)], tokens.marks[unsigned(token)]
            entries[unsigned(written)] = word << WAY_BITS | way_of(mark)
            written += (mark & NO_CONTENT == 0) & (scratch[unsigned(word)] != voice)
            scratch[unsigned(word)] = voice
        entries[unsigned(written)] = kinds[row] << WAY_BITS
        written += kinds[row] > 0
        index.places[place], index.before[place] = place, 0
    index.firsts[len(rows)], starts[EVERY_POST + 1] = written, len(rows)
    for entry in range(written):
        starts[unsigned((entries[entry] >> WAY_BITS) + 1)] += 1
    for word in range(len(scratch)):
        scratch[word] = starts[word]  # its next use; and from bit 32 up, its uses in the PAST
        starts[word + 1] += starts[word]
    oldest = wide(0)
    for place in range(len(rows)):
        while oldest < index.firsts[max(place - PAST, 0)]:
            scratch[unsigned(entries[unsigned(oldest)] >> WAY_BITS)] -= 1 << 32
            oldest += 1
        for entry in range(index.firsts[place], index.firsts[place + 1]):
            word = unsigned(entries[unsigned(entry)] >> WAY_BITS)
            use = unsigned(scratch[word] & (1 << 32) - 1)
            index.places[use], index.ways[use] = place, entries[unsigned(entry)] & (1 << WAY_BITS) - 1
            index.uses[unsigned(entry)], index.before[use] = use, scratch[word] >> 32
            scratch[word] += 1 + (1 << 32)


def index_of(posts: Posts, rows: Int64s) -> Index:
    """Each kind of event among the user's terms is one more word, after the vocabulary's."""
    words, firsts = len(posts.vocabulary), posts.tokens.firsts
    kinds = np.where(posts.kinds >= 0, posts.kinds + words, 0)
    words += len(posts.lexicon.kinds)
    room = int((firsts[1:] - firsts[:-1])[rows].sum()) + 2 * len(rows) + 1
    entries, uses, places, before = np.empty((4, room), np.int32)
    starts, ways = np.zeros(words + 1, np.int64), np.empty(room, np.uint8)
    index = Index(np.empty(len(rows) + 1, np.int64), entries, uses, starts, places, ways, before)
    _fill(posts.tokens, rows, posts.author, kinds, np.zeros(words, np.int64), index)
    return index._replace(before=before[: starts[-1]])


class Stream:
    """The posts that count as evidence, and the model that weighs them."""

    def __init__(self, posts: Posts, rows: Int64s, copies: Int64s | None = None, settled: float = math.inf) -> None:
        """`rows` are those posts, and `copies` the ones among them in time that were left out as floods.

        The model is chosen by the posts before the time `settled`.
        """
        self.posts, self.rows, self._settled = posts, rows, settled
        self.time: Int64s = posts.time[rows]
        self.native: Bools = ~posts.foreign[rows]  # the others are evidence, but are never quoted
        self.index = index_of(posts, rows)
        self.copies = rows[:0] if copies is None else copies

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def copy_index(self) -> Index:
        return index_of(self.posts, self.copies)

    @cached_property
    def weighed(self) -> tuple[models.Model, Float32s]:
        """The model for this kind of event, and a row of its weights for each word of the vocabulary."""
        library, vocabulary = models.shipped(), self.posts.vocabulary
        if (shown := int(self.time.searchsorted(self._settled))) == len(self):
            uses = np.diff(self.index.starts)
        else:
            uses = np.bincount(self.index.entries[: self.index.firsts[shown]] >> WAY_BITS, minlength=len(vocabulary))
        table = library.word_weights(self.posts.language).of(vocabulary)
        model, weights = library.choose(table, (uses[: len(vocabulary)] / max(shown, 1)).astype(np.float32))
        if self.posts.lexicon.terms and not model.signature:  # a familiar kind has better weights of its own
            weights[vocabulary.table.traits[: len(vocabulary)] & TERM != 0, EVENT] = TERM_EVENT
        return model, weights

    @property
    def model(self) -> models.Model:
        return self.weighed[0]

    @property
    def weights(self) -> Float32s:
        return self.weighed[1]
