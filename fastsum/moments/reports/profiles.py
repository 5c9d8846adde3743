"""For each of some moments: its keywords, and the posts that hold most of them."""

import math
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bytes, Float32s, Float64s, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.kernels.vector import lowest_bit
from fastsum.models.word_weights import EVENT, REPORT
from fastsum.moments.keywords import Focus, Keywords, bits_of
from fastsum.moments.stream import Stream
from fastsum.text.tokenizer.marks import ABUSE, SHOUTED
from fastsum.text.tokenizer.tokens import Tokens

BEST_POSTS = 11
SHOUT = 0.999  # so that a post in capitals does not tie with its calmer twin, and take its place
USUAL_TOKENS, LONG_POST = 16, 50  # a post that is so many tokens longer than usual counts half


class Shortlists(NamedTuple):
    rows: Int64s  # the posts that may be quoted, moment after moment
    edges: Int64s  # moment m has those from edges[m] to edges[m + 1]
    held: Int32s  # for each of those, a bit for each of its moment's keywords that it holds
    best: Int64s  # BEST_POSTS for each moment, the best first, and then -1


class Profiles(NamedTuple):
    stream: Stream
    focus: Focus
    keywords: Keywords
    posts: Shortlists

    def rows(self, moment: int) -> Int64s:
        return self.posts.rows[self.posts.edges[moment] : self.posts.edges[moment + 1]]


@step
def rank_words(ranks: Bytes, words: Int32s, present: bool) -> None:
    """Write each keyword's column, counted from 1, into a table for the whole vocabulary; or clear it again."""
    for column in range(len(words)):
        ranks[words[column]] = (column + 1) * (present and words[column] != 0)


@step
def _promise(tokens: Tokens, post: int, weights: Float32s) -> float:
    """How well a post would tell any moment whose keywords it holds."""
    size, report, event = tokens.firsts[post + 1] - tokens.firsts[post], 0.0, np.float32(0)
    for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
        word = unsigned(tokens.ids[unsigned(token)])
        report, event = report + weights[word, REPORT], max(event, weights[word, EVENT])
    promise = (1 + float(event)) * math.exp(report / math.sqrt(size + 3) / 2)
    promise *= SHOUT if tokens.post_marks[post] & SHOUTED else 1
    return promise / (1 + max(size - USUAL_TOKENS, 0) / LONG_POST)


@kernel
def _shortlist(
    tokens: Tokens,
    words: Int32s,
    worth: Float32s,
    flood: Int64s,
    weights: Float32s,
    ranks: Bytes,
    promises: Float64s,
    scores: Float32s,
    posts: Shortlists,
) -> None:
    """A rough score, which decides only which posts the model is asked about. A post that ties is taken for a copy.

    `promises` starts as zero, and keeps those that are worked out, since moments share posts.
    """
    for moment in range(len(words)):
        rank_words(ranks, words[moment], True)
        for number in range(posts.edges[moment], posts.edges[moment + 1]):
            post, held, total = posts.rows[number], wide(0), 0.0
            for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
                held |= 1 << ranks[unsigned(tokens.ids[unsigned(token)])]
            posts.held[number] = held = held >> 1
            if not held or held & flood[moment] or tokens.post_marks[post] & ABUSE:
                continue
            while held:
                total, held = total + worth[moment, unsigned(lowest_bit(held))], held & held - 1
            promises[post] = promises[post] or _promise(tokens, post, weights)
            score = np.float32(total * promises[post])
            for rank in range(BEST_POSTS if score > scores[moment, -1] else 0):
                if score == scores[moment, rank]:
                    break
                if score > scores[moment, rank]:
                    score, scores[moment, rank] = scores[moment, rank], score
                    post, posts.best[moment, rank] = posts.best[moment, rank], post
        rank_words(ranks, words[moment], False)


def profile(stream: Stream, focus: Focus, keywords: Keywords, rows: Int64s, sizes: Int64s) -> Profiles:
    """`rows` are the posts that may be quoted, moment after moment, and `sizes` how many each moment has."""
    best, scores = np.full((len(sizes), BEST_POSTS), -1), np.zeros((len(sizes), BEST_POSTS), np.float32)
    posts = Shortlists(rows, np.append(0, np.cumsum(sizes)), np.empty(len(rows), np.int32), best)
    own = keywords.words, keywords.worth, bits_of(keywords.flood)
    _shortlist(
        stream.posts.tokens, *own, stream.weights, stream.posts.ranks, np.zeros(len(stream.posts)), scores, posts
    )
    return Profiles(stream, focus, keywords, posts)
