"""Options that narrow a moment's posts further: one side, a neutral tone, or its top TF-IDF words."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bools, Int64s
from fastsum.moments.reports.form import describe_form, grade
from fastsum.moments.stream import Stream
from fastsum.sentences.counts import WordCounts
from fastsum.sentences.spans import tokens_of, whole_posts
from fastsum.sentences.windows import Scene
from fastsum.text.tokenizer.marks import ABUSE, ASKS, FOREIGN, NO_CONTENT

UNTELLING = NO_CONTENT | FOREIGN | ABUSE
NEUTRAL = 0.3  # the grade of a bare statement, such as a score; remarks get less
FEWEST_REPORTS = 3  # with fewer, a neutral tone would leave a moment untold


class Corpus(NamedTuple):
    """Moments as documents: how many there are, and how many of them hold each word."""

    documents: int
    holding: Counter[str]


def narrow(scene: Scene, number: int, keyword_filter: int, corpus: Corpus | None) -> Int64s:
    rows = scene.rows[number]
    if scene.settings.sides:
        rows = rows[scene.shared(_on_side)[rows]]
    if keyword_filter:
        rows = _with_top_words(scene, number, rows, keyword_filter, corpus)
    if scene.settings.tone == "neutral":
        reports = rows[_are_reports(scene, rows)]
        rows = reports if len(reports) >= FEWEST_REPORTS else rows
    return rows


def _stream(scene: Scene) -> Stream:
    return scene.events[0].found.stream if scene.events[0].found else Stream(scene.posts, scene.kept[:0])


def _are_reports(scene: Scene, rows: Int64s) -> Bools:
    tokens, stream = scene.posts.tokens, scene.shared(_stream)
    reports = (tokens.post_marks[rows] & (ABUSE | ASKS) == 0) & (tokens.firsts[rows] < tokens.firsts[rows + 1])
    reports[reports] = (
        grade(stream, describe_form(tokens, whole_posts(tokens, rows[reports]), stream.weights)) > NEUTRAL
    )
    return reports


def _on_side(scene: Scene) -> Bools:
    """Posts that name the side, and the other posts of their authors."""
    posts = scene.posts
    assert posts.lexicon.sides
    naming = posts.lexicon.sides.any_in(posts.tokens, posts.texts)
    authors = posts.author[scene.kept[naming[scene.kept]]]
    return naming | np.isin(posts.author, authors[authors != 0])


def _documents(scene: Scene) -> list[WordCounts]:
    return [scene.counter.count(whole_posts(scene.posts.tokens, rows), UNTELLING) for rows in scene.rows]


def _holding(scene: Scene) -> Int64s:
    return np.bincount(np.concatenate([np.empty(0, int), *(counts.words for counts in scene.shared(_documents))]))


def corpus_of(scene: Scene) -> Corpus:
    holding = scene.shared(_holding)
    words = np.flatnonzero(holding)
    counts = zip(scene.posts.vocabulary.spell(words), holding[words].tolist(), strict=True)
    return Corpus(len(scene.events), Counter(dict(counts)))


def _with_top_words(scene: Scene, number: int, rows: Int64s, top: int, corpus: Corpus | None) -> Int64s:
    counts = scene.shared(_documents)[number]
    if corpus:  # the moment itself is one more document, so that a new word has a finite IDF
        holding = 1 + np.array([corpus.holding[word] for word in scene.posts.vocabulary.spell(counts.words)])
        weights = counts.uses * np.log((corpus.documents + 1) / holding)
    else:
        weights = counts.uses * np.log(len(scene.events) / scene.shared(_holding)[counts.words])
    best = np.lexsort((-counts.uses, -weights))[:top]
    owner, token = tokens_of(whole_posts(scene.posts.tokens, rows))
    return rows[np.unique(owner[np.isin(scene.posts.tokens.ids[token], counts.words[best], kind="table")])]
