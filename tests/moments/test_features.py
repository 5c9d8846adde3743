"""The default detector's kernels, each beside a naive twin."""

import math
from itertools import pairwise

import numpy as np
import pytest

from fastsum.kernels.jit import kernel
from fastsum.kernels.vector import UNITS
from fastsum.models.network import Network, predict
from fastsum.moments import keywords as kw
from fastsum.moments.bursts import chance, runs
from fastsum.moments.rates import PAST, UNSEEN, excess
from fastsum.moments.stream import EVERY_POST, Stream
from tests.making import window_of

POSTS = 400


@pytest.fixture
def said(random):
    """Each post's distinct words. They drift, so that some burst."""
    numbers = [set((place // 25 * 3 + random.zipf(1.6, random.integers(1, 6))) % 40) for place in range(POSTS)]
    return [{f"word{number}x" for number in some} for some in numbers]


@pytest.fixture
def stream(said):
    texts = [" the ".join([*sorted(words), min(words)]) for words in said]
    return Stream(window_of(texts, language="en").scene.posts, np.arange(POSTS))


def places_of(said, word):
    return [place for place, words in enumerate(said) if word in words]


def naive_excess(count, exposure, before, exposure_before):
    def likelihood(rate, rate_before):
        return count * math.log(rate) - rate * exposure + before * math.log(rate_before) - rate_before * exposure_before

    pooled = (count + before) / (exposure + exposure_before)
    rises = count / exposure > before / exposure_before
    return likelihood(count / exposure, before / exposure_before) - likelihood(pooled, pooled) if rises else 0


@kernel
def compiled_excess(count, exposure, before, exposure_before):
    return excess(count, exposure, before, exposure_before)


def test_excess(random):
    for values in (*random.uniform(0.5, 50, (50, 4)), *random.integers(1, 4 * PAST, (50, 4)) / 2):
        assert compiled_excess(*values) == pytest.approx(naive_excess(*values), abs=1e-9)


def test_each_use_knows_its_words_uses_in_the_past(random, stream):
    index = Stream(stream.posts, random.integers(POSTS, size=PAST + 500)).index
    for start, stop in pairwise(index.starts[EVERY_POST + 1 :]):
        places = index.places[start:stop]
        assert (
            index.before[start:stop].tolist() == (np.arange(len(places)) - places.searchsorted(places - PAST)).tolist()
        )


def test_the_index_has_each_content_word_once_a_post(said, stream):
    index, vocabulary = stream.index, stream.posts.vocabulary
    uses = {word: index.places[index.starts[word] : index.starts[word + 1]].tolist() for word in range(len(vocabulary))}
    assert uses.pop(EVERY_POST) == list(range(POSTS))
    assert {vocabulary[word]: places for word, places in uses.items() if places} == {
        word: places_of(said, word) for word in set().union(*said)
    }


def naive_run_score(places, first, last):
    uses, span, past = last - first + 1, places[last] - places[first] + 1, min(places[first], PAST) + 1
    recent = min(max(runs.RECENT_SPANS * span, runs.LEAST_RECENT), past)
    lately = sum(place >= places[first] - recent for place in places[:first])
    if uses / span < runs.LEAST_LIFT * (first + UNSEEN) / past:
        return 0
    against_recent = runs.RECENT_CREDIT * naive_excess(uses - 0.5, span, lately + UNSEEN, recent)
    return min(naive_excess(uses - 0.5, span, first + UNSEEN, past), against_recent)


def test_word_runs(said, stream):
    expected = {}
    for word in set().union(*said):
        places = places_of(said, word)
        for last, place in enumerate(places):
            scores = [naive_run_score(places, last - uses + 1, last) for uses in runs.WORD_RUNS if uses <= last + 1]
            if max(scores, default=0) > runs.LEAST_WORD_SCORE:
                expected[word, place] = max(scores)
    found = runs.find_runs(stream, runs.elapsed_times(stream.time, np.ones(POSTS)))
    keys = zip(stream.posts.vocabulary.spell(found.word), stream.index.places[found.last].tolist(), strict=True)
    assert expected
    assert dict(zip(keys, found.score.tolist(), strict=True)) == pytest.approx(expected, rel=1e-5)


def test_runs_of_posts(random, stream):
    waits = random.exponential(np.where(abs(np.arange(POSTS) - 250) < 30, 1, 5))
    expected = {}
    for last in range(POSTS):
        for posts in runs.POST_RUNS[last - 1 >= runs.POST_RUNS]:
            second = last - posts + 2
            earlier = min(max(runs.POSTS_BEFORE * posts, runs.LEAST_POSTS_BEFORE), second - 1)
            score = naive_excess(
                posts - 1, waits[second : last + 1].sum(), earlier, waits[second - earlier : second].sum()
            )
            if score > expected.get(last, runs.LEAST_POST_SCORE):
                expected[last] = score
    found = runs.find_runs(stream, np.append(0, np.cumsum(waits)))
    of_posts = found.word == EVERY_POST
    assert expected
    assert dict(zip(found.last[of_posts].tolist(), found.score[of_posts], strict=True)) == pytest.approx(expected, 1e-5)


def test_keyword_counts(said, stream, random):
    anchor = max(range(1, len(stream.posts.vocabulary)), key=lambda word: np.diff(stream.index.starts)[word])
    first = int(random.integers(100, 250))
    end, horizon = first + 30, first + 100
    counts = kw.count_words(stream, kw.Focus(*np.array([[anchor], [first], [end], [horizon]])))
    holders = {place for place in places_of(said, stream.posts.vocabulary[anchor]) if first <= place < end}
    spans = {
        kw.POSTS: range(first, end),
        kw.HELD: holders,
        kw.EARLY: range(first, first + 10),
        kw.BEFORE: range(first),
        kw.JUST_BEFORE: range(first - 90, first),
        kw.AFTER: range(end, horizon),
    }
    assert counts.holders.tolist() == [len(holders)]
    assert counts.words[0, 2]
    for word, row in zip(filter(None, counts.words[0]), counts.table[0], strict=False):
        places = places_of(said, stream.posts.vocabulary[word])
        assert {column: row[column] for column in spans} == {
            column: sum(place in span for place in places) for column, span in spans.items()
        }


def test_words_are_clustered_until_the_posts_are_shuffled(stream, random):
    shuffled = Stream(stream.posts, random.permutation(POSTS))
    everywhere = np.array([POSTS // 2], np.int32), np.array([POSTS])
    real, by_chance = (chance.clustering(posts, *everywhere)[0, 0] for posts in (stream, shuffled))
    assert real > chance.LEAST_CLUSTERING > abs(by_chance)


def test_the_network(random):
    hidden, output, rows = (
        random.normal(0, 0.3, shape).astype(np.float32) for shape in ((8, UNITS), UNITS + 1, (30, 7))
    )
    logits = np.maximum(rows @ hidden[:-1] + hidden[-1], 0) @ output[:-1] + output[-1]
    assert predict(Network(hidden, output), rows) == pytest.approx(1 / (1 + np.exp(-logits)), rel=1e-4)
