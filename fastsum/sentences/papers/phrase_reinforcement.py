"""Phrase Reinforcement (Sharifi and others, 2010): the heaviest phrase through the topic word."""

from collections.abc import Iterator

import numpy as np

from fastsum.kernels.arrays import Float64s, Int64s
from fastsum.kernels.jit import kernel
from fastsum.kernels.vector import scramble
from fastsum.sentences.papers.phrase_graph import WEIGHTLESS
from fastsum.sentences.spans import Span, longest_sentences, tokens_of
from fastsum.sentences.windows import Window
from fastsum.text.tokenizer.tokens import Tokens

MOST_ROOTS = 20  # tried for one moment


@kernel
def _grow(
    tokens: Tokens, starts: Int64s, limits: Int64s, direction: int, keys: Int64s, counts: Int64s, nodes: Int64s
) -> None:
    """Build the tree of word sequences in a hash table keyed by (parent, word), and list each sentence's nodes."""
    written, mask = 0, len(keys) - 1
    for sentence in range(len(starts)):
        node = -1
        for token in range(starts[sentence] + direction, limits[sentence], direction):
            key = (node + 2) << 32 | tokens.ids[token]
            node = scramble(key, 0) & mask
            while keys[node] != 0 and keys[node] != key:
                node = (node + 1) & mask
            keys[node] = key
            counts[node] += 1
            nodes[written] = node
            written += 1


def path_weights(
    tokens: Tokens, starts: Int64s, limits: Int64s, direction: int, log_base: float
) -> tuple[Float64s, Int64s]:
    """The weight of each sentence's path away from the root, and the node at which its weight ends, or -1.

    A node weighs count - distance * log_b(count). Stop words, and sequences that only one sentence has, weigh 0.
    """
    lengths = np.abs(limits - starts) - 1
    keys, counts = np.zeros((2, 4 << int(lengths.sum()).bit_length()), np.int64)
    nodes = np.empty(lengths.sum(), np.int64)
    _grow(tokens, starts, limits, direction, keys, counts, nodes)
    owners = np.repeat(np.arange(len(starts)), lengths)
    distance = np.arange(len(nodes)) - (np.cumsum(lengths) - lengths)[owners] + 1
    count = counts[nodes]
    counted = (count > 1) & (tokens.marks[starts[owners] + direction * distance] & WEIGHTLESS == 0)
    weights = counted * np.maximum(count - distance * np.log(count) / np.log(log_base), 0)
    ends = np.full(len(starts), -1)
    ends[owners[weights > 0]] = nodes[weights > 0]
    return np.bincount(owners, weights, len(starts)).astype(np.float64, copy=False), ends


def rank(window: Window) -> Iterator[Span]:
    """The original gives one sentence. Each further one takes as its root the top word that is not yet told."""
    scene, tokens, base = window.scene, window.scene.posts.tokens, window.scene.settings.log_base
    spans = longest_sentences(tokens, window.rows)
    counts = scene.counter.count(spans, WEIGHTLESS)
    owners, places = tokens_of(spans)
    words = tokens.ids[places]
    told: set[int] = set()
    for root in counts.words[np.argsort(-counts.uses, kind="stable")[: window.wanted + MOST_ROOTS]].tolist():
        if root in told:
            continue
        uses = np.flatnonzero(words == root)
        holders, first_use = np.unique(owners[uses], return_index=True)
        holding, at = spans[holders], places[uses[first_use]]
        before, ends = path_weights(tokens, at, holding[:, 1] - 1, -1, base)
        on_path = ends == ends[before.argmax()]
        holding, at = holding[on_path], at[on_path]
        after, _ = path_weights(tokens, at, holding[:, 2], 1, base)
        if (best := window.best(holding, after + 1)) is not None:
            span = Span(*holding[best].tolist())
            yield span
            told |= window.content(span)
