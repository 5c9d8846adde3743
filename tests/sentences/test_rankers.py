import math
from collections import Counter
from itertools import islice, pairwise

import numpy as np
import pytest
import Stemmer

from fastsum.sentences import coverage
from fastsum.sentences.narrowing import Corpus, narrow
from fastsum.sentences.papers import centroid, hybrid_tfidf, phrase_graph, phrase_reinforcement, sparse, topics
from fastsum.sentences.spans import longest_sentences
from fastsum.text.language.lemmas import roots
from tests.making import random_texts, window_of

FIGURE_3 = ["Landon Donovan scores!", "Donovan scores a brilliant strike", "Landon Donovan is brilliant"]
STOP = {"the", "a", "is"}


def told(ranker, texts, wanted=3, **options):
    window = window_of(texts, wanted, **options)
    return [window.text(span) for span in islice(ranker.rank(window), wanted)]


def graph_scores(texts, **options):
    window = window_of(texts, **options)
    return phrase_graph.score_sentences(window, longest_sentences(window.scene.posts.tokens, window.rows)).tolist()


def test_the_first_papers_figure_3():
    # Landon 2, Donovan 3, scores 2, brilliant 2, strike 1; "a" and "is" 0.
    assert graph_scores(FIGURE_3) == [7, 8, 7]
    assert told(phrase_graph, FIGURE_3) == [FIGURE_3[1]]


def test_worked_edge_weights():
    # Landon-Donovan and Donovan-scores count 2, every other edge 1.
    assert graph_scores(FIGURE_3, edge_weights="all") == [7 + 4, 8 + 5, 7 + 4]
    assert graph_scores(FIGURE_3, edge_weights="content") == [7 + 4, 8 + 3, 7 + 2]


def test_worked_distance_penalty():
    # In base 4 a word of weight 2 loses a half for each step from "Donovan", and one of weight 1 nothing.
    assert graph_scores(FIGURE_3, distance_penalty=True, log_base=4) == pytest.approx(
        [1.5 + 3 + 1.5, 3 + 1.5 + 0.5 + 1, 1.5 + 3 + 1]
    )


def test_phrase_graph_agrees_with_a_naive_twin(random):
    texts = [text for text in random_texts(random) if text.replace("#final", "").strip()]
    content = [[word for word in text.lower().split() if word not in STOP and word[0] != "#"] for text in texts]
    weights = Counter(word for words in content for word in words)
    scores = [sum(weights[word] for word in set(words)) for words in content]
    assert graph_scores(texts) == scores

    chosen, used = [], set()
    for post in sorted(range(len(texts)), key=lambda post: -scores[post]):
        stems = set(Stemmer.Stemmer("porter").stemWords(content[post]))
        if stems and not stems & used:
            chosen.append(post)
            used |= stems
    assert [span.post for span in phrase_graph.rank(window_of(texts, 10))] == chosen


def test_worked_hybrid_tfidf():
    # Of 8 words in 4 posts: goal 3/8 x log2(4/3) = 0.156, header 2/8 x 1 = 0.25, and each other 1/8 x 2 = 0.25.
    texts = ["goal", "goal header", "goal header corner", "rain delay"]
    assert told(hybrid_tfidf, texts, 4, similarity=1) == [texts[n] for n in (2, 3, 1, 0)]
    assert told(hybrid_tfidf, texts, 4, minimum_length=1, similarity=1) == [texts[n] for n in (3, 2, 1, 0)]
    # The cosine of posts 1 and 2 is 0.295 / 0.386 = 0.763.
    assert texts[1] in told(hybrid_tfidf, texts, similarity=0.77)
    assert texts[1] not in told(hybrid_tfidf, texts, similarity=0.75)


def test_worked_phrase_reinforcement():
    texts = ["young Quillo scores twice", "young Quillo scores again today", "old Quillo rests", "Quillo scores twice"]
    window = window_of(texts)
    tokens = window.scene.posts.tokens
    at = np.add(tokens.firsts[:-1], [1, 1, 1, 0])
    after, _ = phrase_reinforcement.path_weights(tokens, at, tokens.firsts[1:], 1, 100)
    scores, twice = 3 - 1 * math.log(3, 100), 2 - 2 * math.log(2, 100)
    assert after.tolist() == pytest.approx([scores + twice, scores, 0, scores + twice])
    assert told(phrase_reinforcement, texts, 1) == [texts[0]]


@pytest.mark.parametrize("distance", sparse.DISTANCES)
def test_k_means_agrees_with_a_dense_twin(random, distance):
    dense = random.random((80, 6)) * (random.random((80, 6)) < 0.55)
    time, kind = random.random(80) * 3, sparse.DISTANCES[distance]
    rows = sparse.SparseRows(
        np.append(0, np.cumsum((dense > 0).sum(1))), np.nonzero(dense)[1].astype(np.int32), dense[dense > 0], time
    )
    nearest, distances = sparse.k_means(rows, sparse.Centres(np.zeros((6, 3)), np.array([0.5, 1.5, 2.5])), kind)

    words, times = np.zeros((3, 6)), np.array([0.5, 1.5, 2.5])
    middle = (lambda x: np.quantile(x, 0.5, axis=0, method="lower")) if distance == "manhattan" else lambda x: x.mean(0)
    for _ in range(sparse.MOST_ROUNDS):
        apart, norms = (
            abs(time[:, None] - times),
            np.outer(np.linalg.norm(dense, axis=1), np.linalg.norm(words, axis=1)),
        )
        table = {
            "euclidean": ((dense[:, None] - words) ** 2).sum(2) + apart**2,
            "cosine": 1 - dense @ words.T / np.maximum(norms, 1e-300) + apart,
            "manhattan": abs(dense[:, None] - words).sum(2) + apart,
        }[distance]
        for centre in set(table.argmin(1)):
            words[centre], times[centre] = (middle(values[table.argmin(1) == centre]) for values in (dense, time))
    assert nearest.tolist() == table.argmin(1).tolist()
    assert distances == pytest.approx(table.min(1))


def test_a_step_of_em_agrees_with_a_dense_twin(random):
    dense = random.poisson(0.8, (30, 5)).astype(float)
    rows = sparse.SparseRows(
        np.append(0, np.cumsum((dense > 0).sum(1))),
        np.nonzero(dense)[1].astype(np.int32),
        dense[dense > 0],
        np.zeros(30),
    )
    words, shares = random.dirichlet(np.ones(5), 2).T.copy(), np.array([0.3, 0.7])
    belongs, uses = np.empty((30, 2)), np.zeros((5, 2))
    likelihood = topics.expect(rows, np.log(words), np.log(shares), belongs, uses)
    joint = shares * (words ** dense[:, :, None]).prod(1)
    assert likelihood == pytest.approx(np.log(joint.sum(1)).sum())
    assert uses == pytest.approx(dense.T @ (joint / joint.sum(1, keepdims=True)))


@pytest.mark.parametrize("cluster", ["kmeans", "em"])
def test_clustering_takes_the_best_of_each_topic(cluster):
    texts = [
        "Quillo header goal",
        "Quillo goal",
        "header goal",
        "Quillo header",
        "keeper slipped badly",
        "keeper slipped",
    ]
    assert told(phrase_graph, texts, 2, cluster=cluster) == [texts[0], texts[4]]


def test_ltc_gives_the_posts_nearest_the_centre_in_order_of_time():
    texts = [
        "Quillo scored header",
        "cold pies",
        "header",
        "Quillo",
        "Quillo scores headers",
        "cold rain",
        "scoring",
        "pies rain",
    ]
    assert told(centroid, texts, 2, frequency_cut=3) == [texts[0], texts[4]]


@pytest.mark.parametrize("distance", ["euclidean", "cosine", "manhattan"])
def test_ltc_passes_over_a_shout_that_lies_nearest_the_centre(distance):
    texts = ["Solvenna!!!"] * 12 + ["Quillo scores for Solvenna"] * 8 + ["pies"] * 9
    assert told(centroid, texts, 1, frequency_cut=3, distance=distance)[0].startswith("Quillo")


def test_ltc_roots_and_cut():
    assert roots(["ran", "running", "feet", "generously"], "en") == ["run", "run", "foot", "generous"]
    assert [centroid.frequency_cut(posts) for posts in (226_109, 22_611, 100)] == [151, 15, 3]


def test_keyword_filter_with_earlier_events_as_its_corpus():
    scene = window_of(["goal goal", "goal Quillo", "goal pies", "Quillo again"]).scene
    assert narrow(scene, 0, 1, None).tolist() == [0, 1, 2]
    assert narrow(scene, 0, 1, Corpus(9, Counter(goal=9))).tolist() == [1, 3]


@pytest.mark.parametrize(
    "flawed",
    [
        "Quillo scores the fucking winner with a header",
        "QUILLO SCORES THE WINNER WITH A HEADER",
        "Quillo scores the winner with a header and the…",
        "Quillo scores the winner with a header for #Solvenna",
        "If Quillo scores the winner with a header?",
        "so true RT @fan: Quillo scores the winner with a header",
    ],
)
def test_a_clean_sentence_beats_a_flawed_one_that_says_the_same(flawed):
    clean = "Quillo scores the winner with a header."
    assert told(coverage, [flawed, clean, "Quillo!", "winner", "what a header"])[0] == clean


def test_a_near_repeat_adds_nothing():
    texts = [
        "Quillo scores a late header.",
        "Quillo scores with a late header!",
        "Quillo beat the keeper, who slipped.",
        "keeper slipped",
    ]
    chosen = told(coverage, texts)
    assert sum("header" in text for text in chosen) == 1
    assert texts[2] in chosen


def test_neutral_tone_keeps_reports():
    texts = ["I love Quillo", "Quillo scores", "wow what a goal", "It is 1-0", "Solvenna lead", "Is it 2-0?"]
    assert narrow(window_of(texts, tone="neutral").scene, 0, 0, None).tolist() == [1, 3, 4]


def test_edge_scores_agree_with_a_naive_twin(random):
    texts = [text.replace("#", "") for text in random_texts(random)]
    pairs = [list(pairwise(text.lower().split())) for text in texts]
    counts = Counter(pair for each in pairs for pair in each)
    extra = np.subtract(graph_scores(texts, edge_weights="all"), graph_scores(texts))
    assert extra.tolist() == [sum(counts[pair] for pair in set(each)) for each in pairs]
