"""Learns which words report and which name an event, by logistic regression on the words of posts."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from fastsum.kernels.arrays import ranges
from fastsum.text.posts import Posts
from fastsum.text.tokenizer.marks import NO_CONTENT
from training.examples import examples_of, graded_posts
from training.recordings import Recording
from training.vocabulary import ordinary_words

OWN_WEIGHT_RECORDINGS = 3  # a word in fewer has only what its embedding gives it, so no event's own words are learned
TELLING_POSTS, OTHERS_EACH = 20, 4  # for each key event, and other posts for each of those
# Penalties on a word's own weight, and on the weights of the embedding.
REPORT_PENALTIES, EVENT_PENALTIES, KIND_PENALTIES = (0.3, 0.3), (2.5, 3.0), (1.0, 3.0)
MOST_REPORT = 0.8  # so that one word cannot make a remark a report
SIGNATURE_WORDS = 30
RARE_SHARE = 0.001  # uses for each post: a word's absence elsewhere says no more than this
SIGNATURE_MARGIN = 0.35  # of the lowest share within a kind: below it, a stream may be of a kind never seen


class Lesson(NamedTuple):
    kind: str
    words: sparse.csr_array  # a row for each post
    tokens: np.ndarray
    targets: np.ndarray


@cache
def _look_up(language: str):
    return ordinary_words().look_up(language)


@cache
def listing_of(posts: Posts) -> tuple[np.ndarray, np.ndarray]:
    """For each word of the posts' vocabulary, its place among the ordinary words or -1, and its commonness."""
    places, commonness = _look_up(posts.language).of(posts.vocabulary).T
    return places.astype(np.int64) - 1, commonness


def _bags(posts: Posts, rows: np.ndarray, skip: int) -> tuple[sparse.csr_array, np.ndarray]:
    firsts, ends = posts.tokens.firsts[rows], posts.tokens.firsts[rows + 1]
    tokens, owners = ranges(firsts, ends), np.repeat(np.arange(len(rows)), ends - firsts)
    words = listing_of(posts)[0][posts.tokens.ids[tokens]]
    kept = (words >= 0) & (posts.tokens.marks[tokens] & skip == 0)
    bags = sparse.csr_array(
        (np.ones(kept.sum()), (owners[kept], words[kept])), (len(rows), len(ordinary_words().spellings))
    )
    return bags.minimum(1), ends - firsts


@cache
def _report_lesson(recording: Recording) -> Lesson | None:
    if not (graded := graded_posts(recording)):
        return None
    bags, tokens = _bags(graded[0], np.arange(len(graded[1])), 0)
    return Lesson(recording.kind, sparse.diags_array((tokens + 3.0) ** -0.5) @ bags, tokens, graded[1])


@cache
def _event_lesson(recording: Recording) -> Lesson:
    example, random = examples_of(recording)[0], np.random.default_rng(0)
    by_event = example.matches.T[example.values == 1]
    telling = np.concatenate([random.permutation(np.flatnonzero(posts))[:TELLING_POSTS] for posts in by_event])
    others = random.permutation(np.flatnonzero(~example.matches.any(1)))[: OTHERS_EACH * len(telling)]
    bags, tokens = _bags(example.stream.posts, example.stream.rows[np.append(telling, others)], NO_CONTENT)
    return Lesson(recording.kind, bags, tokens, np.arange(len(tokens)) < len(telling))


def _regress(lessons: list[Lesson], penalties: tuple[float, float]) -> np.ndarray:
    """A word's weight is its own part, and a linear function of its embedding. Each recording has its own bias."""
    vectors, kinds, sizes = (
        ordinary_words().vectors,
        Counter(one.kind for one in lessons),
        [len(one.targets) for one in lessons],
    )
    weights = np.repeat(
        [(kinds[one.kind] * max(size, 1)) ** -0.5 for one, size in zip(lessons, sizes, strict=True)], sizes
    )
    weights, targets = weights / weights.mean(), np.concatenate([one.targets for one in lessons])
    spread = sum(one.words.sum(0) > 0 for one in lessons)
    used = np.flatnonzero(spread)
    bags, own, known = (
        sparse.vstack([one.words for one in lessons]).tocsr()[:, used],
        spread[used] >= OWN_WEIGHT_RECORDINGS,
        vectors[used],
    )
    length = np.log1p(np.concatenate([one.tokens for one in lessons]))
    others = sparse.csr_array(np.column_stack([length, np.repeat(np.eye(len(lessons)), sizes, axis=0)]))
    edges = [len(used), len(used) + vectors.shape[1]]
    penalty = np.repeat([*penalties, 0], [len(used), vectors.shape[1], others.shape[1]])

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        words, directions, rest = np.split(values, edges)
        logits = bags @ (words * own + known @ directions.astype(np.float32)) + others @ rest
        errors = weights * (1 / (1 + np.exp(-logits)) - targets)
        by_word = bags.T @ errors
        gradient = np.concatenate([by_word * own, by_word.astype(np.float32) @ known, others.T @ errors])
        return weights @ (
            np.logaddexp(0, logits) - targets * logits
        ) + penalty @ values**2 / 2, gradient + penalty * values

    words, directions, _ = np.split(
        minimize(loss, np.zeros(len(penalty)), jac=True, method="L-BFGS-B", options={"maxiter": 50}).x, edges
    )
    result = vectors @ directions
    result[used] += words * own
    return result / 2  # so that the plainest words weigh about 1


def report_weights(recordings: list[Recording]) -> np.ndarray:
    weights = _regress([lesson for lesson in map(_report_lesson, recordings) if lesson], REPORT_PENALTIES)
    return weights.clip(max=MOST_REPORT)


def event_weights(recordings: list[Recording]) -> np.ndarray:
    one_kind = len({recording.kind for recording in recordings}) == 1
    return _regress(list(map(_event_lesson, recordings)), KIND_PENALTIES if one_kind else EVENT_PENALTIES).clip(0)


@cache
def _shares(recording: Recording) -> np.ndarray:
    """Each ordinary word's uses for each post."""
    stream = examples_of(recording)[0].stream
    return _bags(stream.posts, stream.rows, NO_CONTENT)[0].sum(0) / len(stream)


def signature(own: list[Recording], others: list[Recording]) -> tuple[np.ndarray, float]:
    """The English words that every recording of a kind uses more than any other does, and the share that parts them."""
    inside, outside = np.array(list(map(_shares, own))), np.array(list(map(_shares, others)))
    english = np.array(ordinary_words().by_language["en"])
    lift = (np.median(inside, axis=0) + inside.min(0)) / (outside.max(0) + outside.mean(0) + RARE_SHARE)
    words = english[np.argsort(-lift[english], kind="stable")[:SIGNATURE_WORDS]]
    least_inside, most_outside = inside[:, words].sum(1).min(), outside[:, words].sum(1).max()
    return words, float(max(np.sqrt(least_inside * most_outside), SIGNATURE_MARGIN * least_inside))
