"""Nichols, Mahmud and Drews (2012): score sentences on a graph of words, and take the best that share no stem."""

import math
from collections.abc import Iterator

import numpy as np

from fastsum.kernels.arrays import Bools, Float32s, Float64s, Int32s, Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.sentences.spans import Span, longest_sentences, tokens_of
from fastsum.sentences.windows import MOST_REJECTS, Window
from fastsum.text.tokenizer.marks import HASHTAG, NO_CONTENT
from fastsum.text.tokenizer.tokens import Tokens

WEIGHTLESS = NO_CONTENT | HASHTAG


@kernel
def node_scores(
    tokens: Tokens, spans: Int64s, weights: Float32s, root: int, log_base: float, last_spans: Int32s, scores: Float64s
) -> None:
    """Each span's sum over its distinct words. With a `root`, a word loses log_b(weight) a step from that word."""
    for span in range(len(spans)):
        first, end = spans[span, 1], spans[span, 2]
        anchor = -1
        for token in range(end - 1, first - 1 if root > 0 else end, -1):
            anchor = token if tokens.ids[token] == root else anchor
        total = 0.0
        for token in range(first, end):
            word, counts = unsigned(tokens.ids[unsigned(token)]), tokens.marks[unsigned(token)] & WEIGHTLESS == 0
            weight = float(weights[word]) * (counts & (last_spans[word] != span + 1))
            last_spans[word] = max(last_spans[word], (span + 1) * counts)
            if root > 0 and weight > 0:
                steps = abs(token - anchor) if anchor >= 0 else end - first
                weight = max(weight - steps * math.log(weight) / math.log(log_base), 0.0)
            total += weight
        scores[span] = total


def edge_scores(tokens: Tokens, spans: Int64s, content_only: bool) -> Float64s:
    """Each span's sum of the counts of its distinct pairs of adjacent words."""
    owner, left = tokens_of(spans - (0, 0, 1))
    if content_only:
        wanted = (tokens.marks[left] | tokens.marks[left + 1]) & WEIGHTLESS == 0
        owner, left = owner[wanted], left[wanted]
    pairs = tokens.ids[left].astype(np.int64) << 32 | tokens.ids[left + 1]
    _, edge, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    once = np.unique(owner * len(counts) + edge, return_index=True)[1]
    return np.bincount(owner[once], counts[edge[once]], len(spans)).astype(np.float64, copy=False)


@kernel
def best_disjoint(tokens: Tokens, spans: Int64s, scores: Float64s, used: Bools) -> int:
    """The best span with no weighted word that is `used`, or -1. The first wins a tie."""
    best, best_score = -1, 0.0
    for span in range(len(spans)):
        if scores[span] > best_score:
            clash = False
            for token in range(spans[span, 1], spans[span, 2]):
                clash |= used[unsigned(tokens.ids[unsigned(token)])] & (tokens.marks[unsigned(token)] & WEIGHTLESS == 0)
            if not clash:
                best, best_score = span, scores[span]
    return best


def score_sentences(window: Window, spans: Int64s) -> Float64s:
    scene, settings = window.scene, window.scene.settings
    nodes = scene.counter.count(spans, WEIGHTLESS)
    root = nodes.words.item(nodes.uses.argmax()) if settings.distance_penalty and len(nodes.words) else 0
    words, scores = len(scene.posts.vocabulary), np.empty(len(spans))
    weights, last_spans = np.zeros(words, np.float32), np.zeros(words, np.int32)
    weights[nodes.words] = nodes.uses
    node_scores(scene.posts.tokens, spans, weights, root, settings.log_base, last_spans, scores)
    if settings.edge_weights != "none":
        scores += edge_scores(scene.posts.tokens, spans, settings.edge_weights == "content")
    return scores


def rank(window: Window) -> Iterator[Span]:
    spans = longest_sentences(window.scene.posts.tokens, window.rows)
    scores = score_sentences(window, spans)
    if window.scene.settings.cluster:
        from fastsum.sentences.papers.topics import best_of_each_topic

        return best_of_each_topic(window, spans, scores)
    return _without_shared_stems(window, spans, scores)


def _without_shared_stems(window: Window, spans: Int64s, scores: Float64s) -> Iterator[Span]:
    """Words are stemmed only when their sentence is about to win; one whose stem is taken is then barred."""
    scene, tokens = window.scene, window.scene.posts.tokens
    used = np.zeros(len(scene.posts.vocabulary), bool)
    taken: set[str] = set()
    for _ in range(window.wanted + MOST_REJECTS):
        if (best := best_disjoint(tokens, spans, scores, used)) < 0:
            return
        span = Span(*spans[best].tolist())
        words = list(window.content(span, WEIGHTLESS))
        stems = scene.stems(words)
        barred = [word for word, stem in zip(words, stems, strict=True) if stem in taken]
        if not barred and window.in_language(span):
            yield span
            taken.update(stems)
            barred = words
        elif not barred:
            scores[scene.posts.fingerprint[spans[:, 0]] == scene.posts.fingerprint[span.post]] = 0
        for word in barred:
            used[word] = True
