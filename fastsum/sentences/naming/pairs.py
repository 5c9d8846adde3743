"""Counts of adjacent words, which show the phrases that a crowd keeps whole."""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bytes, Float32s, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.kernels.vector import scramble
from fastsum.moments.reports.profiles import rank_words
from fastsum.moments.stream import UNCLEAR, way_of
from fastsum.text.posts import Posts
from fastsum.text.tokenizer import marks as m
from fastsum.text.tokenizer.tokens import Tokens

SLOTS = 1 << 14  # pairs that share one are counted together, which is rare among a few hundred posts
WHOLE_SHARE = 0.4  # of a word's posts must have it in a phrase, for the phrase to stand in its place
LONGEST_PHRASE = 4
# How much a use says about the right spelling: for each of a stream's ways of writing, and lastly in CAPITALS.
CAPITALS, STYLE_WEIGHTS = UNCLEAR + 1, np.array([1, 2, 0.1, 0.3, 0.9])
UNNAMEABLE = m.NOT_PROSE | m.ABUSE | m.LAUGHTER | m.QUOTED


class Pairs(NamedTuple):
    counts: Int32s  # by `_slot`
    hashes: Int64s  # of each word
    spelled: Int64s  # where each word's spelling starts, and so its length


@step
def _slot(tokens: Tokens, pairs: Pairs, token: int) -> int:
    left, right = unsigned(tokens.ids[unsigned(token - 1)]), unsigned(tokens.ids[unsigned(token)])
    return unsigned(scramble(pairs.hashes[left], pairs.hashes[right]) & SLOTS - 1)


@step
def joined(tokens: Tokens, pairs: Pairs, token: int) -> int:
    """How often a token follows the one before; 0 if anything but a space, or a sign such as "$", parts them here."""
    word, mark = tokens.ids[token - 1], tokens.marks[token]
    gap = tokens.positions[token] - tokens.positions[token - 1] - (pairs.spelled[word + 1] - pairs.spelled[word])
    if mark & (m.OPENS | UNNAMEABLE) or tokens.marks[token - 1] & UNNAMEABLE or gap > 1 + (mark & m.HASHTAG != 0):
        return 0
    return wide(pairs.counts[_slot(tokens, pairs, token)])


@kernel
def _count(tokens: Tokens, rows: Int64s, pairs: Pairs) -> None:
    for row in rows:
        for token in range(tokens.firsts[row] + 1, tokens.firsts[row + 1]):
            pairs.counts[_slot(tokens, pairs, token)] += 1


def count_pairs(posts: Posts, rows: Int64s) -> Pairs:
    pairs = Pairs(np.zeros(SLOTS, np.int32), posts.word_hashes, posts.vocabulary.table.starts)
    _count(posts.tokens, rows, pairs)
    return pairs


@step
def _grown(tokens: Tokens, pairs: Pairs, post: int, token: int, least: float) -> tuple[int, int]:
    """A token with the neighbours that at least so many posts join to it, as (first, end)."""
    first, end, apart = token, token + 1, m.STOP | m.FRAGMENT | m.HASHTAG
    start, stop = tokens.firsts[post], tokens.firsts[post + 1]
    while not tokens.marks[token] & apart and end - first < LONGEST_PHRASE:
        back = first > start and not tokens.marks[first - 1] & apart and joined(tokens, pairs, first) >= least
        if not back and not (end < stop and not tokens.marks[end] & apart and joined(tokens, pairs, end) >= least):
            break
        first, end = first - back, end + (not back)
    return first, end


@kernel
def _find_phrases(
    tokens: Tokens, rows: Int64s, pairs: Pairs, words: Int32s, uses: Float32s, ranks: Bytes, found: Int64s
) -> None:
    """For each word and style: its uses, and the post, first token and end of its longest phrase.

    The usual style ends up as the word's first.
    """
    rank_words(ranks, words, True)
    for row in rows:
        for token in range(tokens.firsts[row], tokens.firsts[row + 1]):
            column, mark = ranks[unsigned(tokens.ids[unsigned(token)])] - 1, tokens.marks[unsigned(token)]
            if column < 0 or mark & m.STOP:
                continue
            first, end = _grown(tokens, pairs, row, token, max(WHOLE_SHARE * uses[column], 2))
            best = found[column, CAPITALS if mark & m.SHOUTED and not mark & m.HASHTAG else way_of(mark)]
            best[0] += 1
            if end - first > best[3] - best[2]:
                best[1], best[2], best[3] = row, first, end
    rank_words(ranks, words, False)
    for column in range(len(words)):
        usual, most = 0, 0.0
        for style in range(len(STYLE_WEIGHTS)):
            seen = found[column, style]
            votes = seen[0] * STYLE_WEIGHTS[style] * (seen[3] - seen[2])
            if votes > most:
                usual, most = style, votes
        for part in range(4):
            found[column, 0, part] = found[column, usual, part]


def phrases_of(posts: Posts, rows: Int64s, pairs: Pairs, words: Int32s, uses: Float32s) -> list[str]:
    """Each word as these posts mostly write it, with the words that it mostly stands with; "" if none has it."""
    found = np.zeros((len(words), len(STYLE_WEIGHTS), 4), np.int64)
    _find_phrases(posts.tokens, rows, pairs, words, uses, posts.ranks, found)
    return [" ".join(posts.words(post, first, end)) for _, post, first, end in found[:, 0].tolist()]
