"""For each moment of a scene: its keywords, and the posts that hold most of them."""

import math
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bools, Bytes, Float32s, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned
from fastsum.models.word_weights import EVENT, REPORT
from fastsum.moments.keywords import Focus, Keywords, find_keywords
from fastsum.moments.stream import EVERY_POST, Stream
from fastsum.sentences.windows import Scene
from fastsum.text.tokenizer.marks import ABUSE
from fastsum.text.tokenizer.tokens import Tokens

BEST_POSTS = 14
MOST_POSTS = 200  # of a moment that another detector found, from which its keywords are taken
USUAL_TOKENS, LONG_POST = 16, 50  # a post that is so many tokens longer than usual counts half


class Profiles(NamedTuple):
    stream: Stream
    focus: Focus
    keywords: Keywords
    rows: list[Int64s]  # each moment's posts that may be quoted
    best: Int64s  # BEST_POSTS of them for each moment, the best first, and then -1


@step
def rank_words(ranks: Bytes, words: Int32s, present: bool) -> None:
    """Write each keyword's column, counted from 1, into a table for the whole vocabulary; or clear it again."""
    for column, word in enumerate(words):
        ranks[word] = (column + 1) * (present and word != 0)


@kernel
def _shortlist(
    tokens: Tokens,
    rows: Int64s,
    words: Int32s,
    worth: Float32s,
    flood: Bools,
    weights: Float32s,
    ranks: Bytes,
    scores: Float32s,
    best: Int64s,
) -> None:
    """A rough score, which decides only which posts the model is asked about. A post that ties is taken for a copy."""
    rank_words(ranks, words, True)
    for row in rows:
        seen, total, report, event, unfit = 1, 0.0, 0.0, 0.0, tokens.post_marks[row] & ABUSE != 0
        for token in range(tokens.firsts[row], tokens.firsts[row + 1]):
            word = unsigned(tokens.ids[unsigned(token)])
            report, event = report + weights[word, REPORT], max(event, weights[word, EVENT])
            if not seen >> ranks[word] & 1:
                seen |= 1 << ranks[word]
                total, unfit = total + worth[ranks[word] - 1], unfit or flood[ranks[word] - 1]
        size = tokens.firsts[row + 1] - tokens.firsts[row]
        total *= (
            (1 + event) * math.exp(report / math.sqrt(size + 3) / 2) / (1 + max(size - USUAL_TOKENS, 0) / LONG_POST)
        )
        score, post = np.float32(total), row
        for place in range(len(best) if score > scores[-1] and not unfit else 0):
            if score == scores[place]:
                break
            if score > scores[place]:
                score, scores[place], post, best[place] = scores[place], score, best[place], post
    rank_words(ranks, words, False)


def profile(stream: Stream, focus: Focus, keywords: Keywords, quotable: list[Int64s]) -> Profiles:
    """`quotable` has rows for each moment, of which those in its focus are used."""
    edges = zip(stream.rows[focus.first].tolist(), (stream.rows[focus.end - 1] + 1).tolist(), strict=True)
    rows = [some[slice(*some.searchsorted(edge))] for some, edge in zip(quotable, edges, strict=True)]
    best, scores = np.full((len(rows), BEST_POSTS), -1), np.zeros((len(rows), BEST_POSTS), np.float32)
    ranks = np.zeros(len(stream.posts.vocabulary), np.uint8)
    for number, some in enumerate(rows):
        own = keywords.words[number], keywords.worth[number], keywords.flood[number]
        _shortlist(stream.posts.tokens, some, *own, stream.weights, ranks, scores[number], best[number])
    return Profiles(stream, focus, keywords, rows, best)


def profiles(scene: Scene) -> Profiles:
    """Worked out for all the moments at once."""
    if all(event.found for event in scene.events):
        streams, foci = zip(*(event.found for event in scene.events), strict=True)
        stream, focus, quotable = streams[0], Focus._make(np.concatenate(foci, axis=1)), scene.narrowed
    else:
        stream = Stream(scene.posts, _sample(scene))
        first, end = stream.time.searchsorted([(event.start, event.end) for event in scene.events]).T
        first = np.minimum(first, len(stream) - 1)
        focus = Focus(
            np.full_like(first, EVERY_POST), first, np.maximum(end, first + 1), np.full_like(first, len(stream))
        )
        quotable = [_thinned(rows) for rows in scene.narrowed]
    return profile(stream, focus, find_keywords(stream, focus), quotable)


def _thinned(rows: Int64s) -> Int64s:
    return rows[:: len(rows) // MOST_POSTS + 1]


def _sample(scene: Scene) -> Int64s:
    """Enough of each moment's posts, and of those between moments at a like rate."""
    wanted = np.zeros(len(scene.posts), bool)
    wanted[scene.kept[:: max(map(len, scene.rows)) // MOST_POSTS + 1]] = True
    for rows in scene.rows:
        wanted[rows] = False
    for rows in scene.rows:
        wanted[_thinned(rows)] = True
    return np.flatnonzero(wanted)
