"""Hybrid TF-IDF (Sharifi and others, 2010): all the posts are one document for TF, and each is one for IDF."""

from collections.abc import Iterator

import numpy as np

from fastsum.sentences.papers.sparse import rows_of
from fastsum.sentences.spans import Span, quotable_posts
from fastsum.sentences.windows import Window
from fastsum.text.tokenizer.marks import NO_CONTENT


def rank(window: Window) -> Iterator[Span]:
    scene, settings = window.scene, window.scene.settings
    spans = quotable_posts(scene.posts.tokens, window.rows)
    counts = scene.counter.count(spans, NO_CONTENT)
    weights = counts.uses / max(counts.uses.sum(), 1) * np.log2(len(spans) / counts.posts)
    features = np.full(len(scene.posts.vocabulary), -1, np.int32)
    features[counts.words] = np.arange(len(counts.words))
    rows = rows_of(scene.posts.tokens, spans, NO_CONTENT, features).weighted(weights)
    owners, values, lengths = rows.owners(), rows.values, rows.lengths()
    scores = np.bincount(owners, values, len(spans)) / np.maximum(spans[:, 2] - spans[:, 1], settings.minimum_length)

    while (best := window.best(spans, scores)) is not None:
        yield Span(*spans[best].tolist())
        chosen = np.zeros(len(weights))
        chosen[rows.columns[owners == best]] = values[owners == best]
        products = np.bincount(owners, values * chosen[rows.columns], len(spans))
        scores[products > settings.similarity * lengths * lengths[best]] = 0
        scores[best] = 0
