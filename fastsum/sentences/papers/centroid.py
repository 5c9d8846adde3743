"""Gillani and others (2017): k-means over time and words, from one centre a moment; the posts nearest each centre."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Int32s, Int64s
from fastsum.sentences.papers.sparse import DISTANCES, Centres, k_means, rows_of
from fastsum.sentences.spans import Span, quotable_posts, whole_posts
from fastsum.sentences.windows import MOST_REJECTS, Scene, Window
from fastsum.text.language.lemmas import roots
from fastsum.text.tokenizer.marks import NO_CONTENT

PAPER_CUT, PAPER_POSTS = 151, 226_109  # the paper kept the words with this many uses, among this many posts
LEAST_CUT = 3
FULLEST_SHARE = 0.25  # of the posts, by the weight of their words: those that may stand for a cluster
RARE_FORM = 8  # a spelling with under an eighth of the cut is not looked up, as it could hardly lift its root over it


def frequency_cut(posts: int) -> int:
    return max(round(PAPER_CUT * posts / PAPER_POSTS), LEAST_CUT)


def _features(scene: Scene, spans: Int64s) -> Int32s:
    """For each word, the number of its root if that is frequent, else -1."""
    counts = scene.counter.count(spans, NO_CONTENT)
    cut = scene.settings.frequency_cut or frequency_cut(len(spans))
    common = counts.uses * RARE_FORM >= cut
    words = counts.words[common]
    numbers: dict[str, int] = {}
    found = roots(scene.posts.vocabulary.spell(words), scene.posts.language)
    root = np.array([numbers.setdefault(name, len(numbers)) for name in found], np.int64)
    frequent = np.bincount(root, counts.uses[common]) >= cut
    features = np.full(len(scene.posts.vocabulary), -1, np.int32)
    features[words] = np.where(frequent, np.cumsum(frequent) - 1, -1)[root]
    return features


def _clusters(scene: Scene) -> list[Int64s]:
    """Each moment's posts, the nearest to its centre first, but the fullest before all others.

    A post that is only the cluster's top word is nearer than any that says what happened.
    """
    posts, settings = scene.posts, scene.settings
    spans = quotable_posts(posts.tokens, np.unique(np.concatenate(scene.rows)))
    around = spans[:, 0]
    features = _features(scene, spans)
    origin, unit = scene.events[0].time, settings.time_scale * MINUTE
    rows = rows_of(posts.tokens, spans, NO_CONTENT, features, (posts.time[around] - origin) / unit)
    # Without IDF, the tags that the posts were collected by decide every distance.
    rows = rows.weighted(np.log(len(spans) / np.bincount(rows.columns)))
    weights = rows.lengths()
    is_slight = weights < (np.quantile(weights, 1 - FULLEST_SHARE) if len(weights) else 0)
    peaks = np.array([(event.time - origin) / unit for event in scene.events])
    centres = Centres(np.zeros((features.max(initial=0) + 1, len(peaks))), peaks)
    nearest, distances = k_means(rows.at_unit_length(), centres, DISTANCES[settings.distance])
    order = np.lexsort((distances, is_slight, nearest))
    order = order[np.diff(rows.starts)[order] > 0]  # a post with no frequent word says nothing
    return [around[order[a:b]] for a, b in pairwise(np.searchsorted(nearest[order], np.arange(len(peaks) + 1)))]


def rank(window: Window) -> Iterator[Span]:
    posts = window.scene.posts
    cluster = window.scene.shared(_clusters)[window.number]
    if len(window.rows) < len(window.scene.rows[window.number]):  # narrowed by an option
        cluster = cluster[np.isin(cluster, window.rows)]
    chosen: dict[str, Span] = {}
    for span in map(Span._make, whole_posts(posts.tokens, cluster[: window.wanted + MOST_REJECTS]).tolist()):
        if len(chosen) == window.wanted:
            break
        if window.in_language(span):
            chosen.setdefault(window.text(span), span)
    return iter(sorted(chosen.values()))
