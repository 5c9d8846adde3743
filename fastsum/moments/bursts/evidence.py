"""The features by which the model judges a candidate. None is a duration, a rate, or a word of the recording."""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bytes, Float32s, Float64s, Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.models.network import Features
from fastsum.models.word_weights import EVENT, REPORT
from fastsum.moments.bursts.candidates import Candidates
from fastsum.moments.bursts.runs import Runs
from fastsum.moments.keywords import Keywords
from fastsum.moments.stream import EVERY_POST, Stream
from fastsum.text.tokenizer.marks import ASKS, SHOUTED
from fastsum.text.tokenizer.tokens import Tokens

# Spans of places, counted from a candidate's first.
USUAL_PACE = (-200, 0)
PACE_SPANS = np.array([(-2000, 0), (-600, -200), (-60, 0), (-20, 0), (0, 15), (0, 45), (45, 135), (135, 400)])
USUAL_TRAITS, OUTSET, OPENING = (-1500, 100), (0, 10), (0, 40)
RIVAL_SPANS = np.array([(-600, -150), (-150, 0), (0, 150), (-3000, 2000)])

TRAITS = ("short", "shouts", "questions", "reports", "event words", "plain event words")
KEYWORD_TRAITS = (
    *("rise", "recent rise", "usual share", "recent lift", "lift over what follows", "early", "share of the aftermath"),
    *("name", "hashtag", "report weight", "event weight", "commonness", "number"),
)
SHORT_TOKENS = 3
PRIOR_POSTS = 5  # of the usual kind, added to the opening ones
MOST_LOG_PACE = 4
CLUSTERING = 0, 3  # standard errors: more would tell recordings apart, and not moments
SCORE_STEPS = 16  # a score is kept in a byte, as so many times its logarithm


class Surroundings(NamedTuple):
    """What is known of a candidate before any weights are: only counts and ratios."""

    features: Features
    usual: tuple[Int64s, Int64s]  # the posts that its traits are compared with
    outset: tuple[Int64s, Int64s]
    opening: tuple[Int64s, Int64s]


@kernel
def _find_rivals(marks: Bytes, firsts: Int64s, ends: Int64s, own: Bytes, strongest: Float32s, above: Float32s) -> None:
    """For each candidate and span: the highest mark in it, and in the last span how many marks are above its own."""
    for candidate in range(len(own)):
        for span in range(firsts.shape[1]):
            highest, higher = np.uint8(0), np.int32(0)
            for place in range(firsts[candidate, span], ends[candidate, span]):
                highest = max(highest, marks[unsigned(place)])
                higher += marks[unsigned(place)] > own[candidate]
            strongest[candidate, span], above[candidate] = highest, higher


def _as_marks(scores: Float32s) -> Bytes:
    return np.minimum(np.log1p(scores) * SCORE_STEPS, 255).astype(np.uint8)


def survey(stream: Stream, elapsed: Float64s, runs: Runs, candidates: Candidates) -> Surroundings:
    first, horizon, score = candidates.first, candidates.focus.horizon, np.log1p(candidates.score)
    by_word, span = candidates.focus.anchor != EVERY_POST, candidates.last - first + 1

    def around(offsets: Int64s | tuple[int, int]) -> tuple[Int64s, Int64s]:
        starts, ends = np.clip(np.asarray(offsets).T[..., None] + first, 0, horizon)
        return starts, ends

    start, end = around((USUAL_PACE[0], 2))
    wait = (elapsed[end] - elapsed[start]) / (end - start)

    def pace(starts: Int64s, ends: Int64s) -> Float64s:
        """Against the usual one, to which an empty span falls back."""
        ratio = (ends - starts + 2) * wait / (elapsed[ends] - elapsed[starts] + 2 * wait)
        return np.log(ratio).clip(-MOST_LOG_PACE, MOST_LOG_PACE)

    features: Features = {
        "word score": score * by_word,
        "volume score": score * ~by_word,
        "by word": by_word,
        "second score": np.log1p(candidates.second_score),
        "uses": np.log(candidates.uses),
        "span": np.log(span),
        "past": np.log(np.minimum(first, 1000) + 5),
        "known ahead": np.log(np.minimum(horizon - first, 400)),
        "clustering before": candidates.clustering[:, 0].clip(*CLUSTERING),
        "clustering from its start": candidates.clustering[:, 1].clip(*CLUSTERING),
        "live": candidates.sure != 0,
        "pace of the run": pace(first, candidates.last + 1) - pace(np.maximum(first - 3 * span, 0), first),
        **{f"pace {a} to {b}": row for (a, b), row in zip(PACE_SPANS, pace(*around(PACE_SPANS)), strict=True)},
    }
    firsts, ends = (np.ascontiguousarray(edges.T) for edges in around(RIVAL_SPANS))
    ending, run_marks = stream.index.places[runs.last], _as_marks(runs.score)
    for kind, of_kind in ("word", runs.word != EVERY_POST), ("volume", runs.word == EVERY_POST):
        marks = np.zeros(len(stream), np.uint8)
        np.maximum.at(marks, ending[of_kind], run_marks[of_kind])
        strongest, above = np.empty(firsts.shape, np.float32), np.empty(len(first), np.float32)
        _find_rivals(marks, firsts, ends, _as_marks(candidates.score), strongest, above)
        features |= {f"{kind} runs {a} to {b}": strongest[:, n] / SCORE_STEPS for n, (a, b) in enumerate(RIVAL_SPANS)}
        features[f"stronger {kind} runs"] = np.log1p(above)
    return Surroundings(features, around(USUAL_TRAITS), around(OUTSET), around(OPENING))


@kernel
def _add_up_traits(tokens: Tokens, rows: Int64s, weights: Float32s, totals: Float64s) -> None:
    """Running totals of TRAITS."""
    for place, row in enumerate(rows):
        size, report, event = tokens.firsts[row + 1] - tokens.firsts[row], np.float32(0), np.float32(0)
        for token in range(tokens.firsts[row], tokens.firsts[row + 1]):
            word = unsigned(tokens.ids[unsigned(token)])
            report, event = report + weights[word, REPORT], max(event, weights[word, EVENT])
        before, after, marks = totals[place], totals[place + 1], tokens.post_marks[row]
        after[0], after[1] = before[0] + (size <= SHORT_TOKENS), before[1] + (marks & SHOUTED != 0)
        after[2], after[3] = before[2] + (marks & ASKS != 0), before[3] + report / np.sqrt(size + 3.0)
        after[4], after[5] = before[4] + event, before[5] + event**3


def describe(stream: Stream, candidates: Candidates, surroundings: Surroundings) -> Features:
    """What is known at first sight."""
    totals = np.zeros((len(stream) + 1, len(TRAITS)))
    _add_up_traits(stream.posts.tokens, stream.rows, stream.weights, totals)
    spans = np.array([surroundings.usual, surroundings.outset, surroundings.opening, candidates.focus[1:3]])
    starts, ends = totals[spans].swapaxes(0, 1)
    sums, posts = ends - starts, np.diff(spans, axis=1).reshape(len(spans), -1, 1)
    usual = sums[0] / posts[0]
    above_usual = (sums[1:] + PRIOR_POSTS * usual) / (posts[1:] + PRIOR_POSTS) - usual
    return surroundings.features | {
        f"{name} {trait}": column
        for name, columns in zip(("outset", "opening", "told"), above_usual, strict=True)
        for trait, column in zip(TRAITS, columns.T, strict=True)
    }


def describe_keywords(candidates: Candidates, keywords: Keywords) -> Features:
    worth, words = keywords.worth, keywords.features
    ranked, emphasis = np.log(np.sort(worth, axis=1) + 0.01), worth**2 / ((worth**2).sum(1, keepdims=True) + 1e-9)
    features: Features = {f"keyword {rank}": ranked[:, -rank] for rank in (1, 2, 3, 6)}
    features |= {
        "holders": np.log(keywords.counts.holders / (candidates.focus.end - candidates.focus.first)),
        "best name": np.log((worth * keywords.name).max(1) + 0.01),
        "best event word": (worth * words["event weight"]).max(1),
        "event word rise": np.ravel(words["best event word"]),
        "anchor's worth": (worth * words["anchor"]).max(1),
    }
    means = np.einsum("fcw,cw->fc", np.array([words[name] for name in KEYWORD_TRAITS], np.float32), emphasis)
    return features | {f"keywords' {name}": mean for name, mean in zip(KEYWORD_TRAITS, means, strict=True)}
