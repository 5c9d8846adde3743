"""The first paper's clustering variant: split a moment's sentences into topics, and take the best of each."""

from collections.abc import Iterator

import numpy as np

from fastsum.kernels.arrays import Float64s, Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.sentences.papers.sparse import EUCLIDEAN, MOST_ROUNDS, Centres, SparseRows, k_means, rows_of
from fastsum.sentences.spans import Span
from fastsum.sentences.windows import Window
from fastsum.text.tokenizer.marks import HASHTAG, NO_CONTENT

SMOOTHING = 0.1  # uses of every word, credited to every topic
SETTLED = 1e-4  # gain in log-likelihood a sentence


@kernel
def expect(rows: SparseRows, log_words: Float64s, log_shares: Float64s, belongs: Float64s, uses: Float64s) -> float:
    """A step of EM for a mixture of multinomials: fill in memberships and expected uses; return the log-likelihood."""
    likelihood = 0.0
    topics = len(log_shares)
    for row in range(len(belongs)):
        highest, total = -np.inf, 0.0
        for topic in range(topics):
            belongs[row, topic] = log_shares[topic]
            for place in range(rows.starts[row], rows.starts[row + 1]):
                belongs[row, topic] += rows.values[place] * log_words[unsigned(rows.columns[place]), topic]
            highest = max(highest, belongs[row, topic])
        for topic in range(topics):
            belongs[row, topic] = np.exp(belongs[row, topic] - highest)
            total += belongs[row, topic]
        likelihood += highest + np.log(total)
        for topic in range(topics):
            belongs[row, topic] /= total
            for place in range(rows.starts[row], rows.starts[row + 1]):
                uses[unsigned(rows.columns[place]), topic] += rows.values[place] * belongs[row, topic]
    return likelihood


def mixture(rows: SparseRows, seeds: Float64s) -> Int64s:
    """Each row's likeliest topic. `seeds` has a column of word counts for each topic to start from."""
    uses, belongs = seeds, np.ones((len(rows.time), seeds.shape[1]))
    previous = -np.inf
    for _ in range(MOST_ROUNDS):
        smoothed, members = uses + SMOOTHING, belongs.sum(0) + SMOOTHING
        uses = np.zeros_like(seeds)
        likelihood = expect(rows, np.log(smoothed / smoothed.sum(0)), np.log(members / members.sum()), belongs, uses)
        if likelihood - previous < SETTLED * len(belongs):
            break
        previous = likelihood
    return belongs.argmax(1)


def _seeds(rows: SparseRows, scores: Float64s, words: int, topics: int) -> Float64s:
    """Not at random, so that runs agree: the best sentence, then each time the best that is least like those taken."""
    seeds = np.zeros((words, topics))
    owners = rows.owners()
    for topic in range(topics):
        shared = np.bincount(owners, seeds[rows.columns].any(1), len(scores))
        row = np.lexsort((-scores, shared))[0]
        places = slice(rows.starts[row], rows.starts[row + 1])
        seeds[rows.columns[places], topic] = rows.values[places]
    return seeds


def best_of_each_topic(window: Window, spans: Int64s, scores: Float64s) -> Iterator[Span]:
    scene, by_means = window.scene, window.scene.settings.cluster == "kmeans"
    spans, scores = spans[scores > 0], scores[scores > 0]
    words = scene.counter.count(spans, NO_CONTENT | HASHTAG).words
    if not len(words):
        return
    features = np.full(len(scene.posts.vocabulary), -1, np.int32)
    features[words] = np.arange(len(words))
    rows = rows_of(scene.posts.tokens, spans, NO_CONTENT | HASHTAG, features)
    rows = rows.at_unit_length() if by_means else rows
    seeds = _seeds(rows, scores, len(words), window.wanted)
    topic = k_means(rows, Centres(seeds, np.zeros(window.wanted)), EUCLIDEAN)[0] if by_means else mixture(rows, seeds)
    while (best := window.best(spans, scores)) is not None:
        yield Span(*spans[best].tolist())
        scores[topic == topic[best]] = 0
