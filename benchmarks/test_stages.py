"""One benchmark for each stage, on a simulated match: scripts/test benchmarks"""

import numpy as np
import pytest

import fastsum
from fastsum.kernels.strings import locate
from fastsum.methods import METHODS, RANKERS
from fastsum.read import ReadLog, ReadOptions, read_posts
from fastsum.text.lexicon import shared_lexicon
from fastsum.text.noise.copies import find_copies

POSTS = 200_000


@pytest.fixture(scope="module")
def match():
    return fastsum.simulate(POSTS)


def test_read_csv(benchmark, match, tmp_path):
    match.save(tmp_path)
    batches = benchmark(lambda: list(read_posts(tmp_path / "match.csv", ReadOptions(), ReadLog())))
    assert sum(len(batch.time) for batch in batches) == POSTS


def test_tokenize(benchmark, match):
    tokens, _ = benchmark(shared_lexicon("en").tokenize, locate(match.posts["text"].chunks))
    assert len(tokens.post_marks) == POSTS


def test_find_copies(benchmark, match):
    tokens, vocabulary = shared_lexicon("en").tokenize(locate(match.posts["text"].chunks))
    time = match.posts["created_at"].cast("int64").to_numpy()
    assert benchmark(find_copies, tokens, vocabulary.hashes(), time, np.zeros_like(time)).any()


@pytest.mark.parametrize("method", METHODS)
def test_method(benchmark, match, method):
    assert benchmark(fastsum.summarize, match.posts, method=method).moments


@pytest.mark.parametrize("ranker", RANKERS)
def test_ranker(benchmark, match, ranker):
    assert benchmark(fastsum.summarize, match.posts, method="nichols", ranker=ranker).moments


def test_follow(benchmark, match):
    assert benchmark(lambda: list(fastsum.follow(match.posts)))


@pytest.mark.parametrize("format", ["text", "json", "html"])
def test_render(benchmark, match, format):
    assert "Solvenna" in benchmark(fastsum.summarize(match.posts).render, format)
