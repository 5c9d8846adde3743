from collections import Counter

import numpy as np
import pytest

from fastsum.clock import MINUTE
from fastsum.moments.evidence import UNSEEN
from fastsum.moments.slices import Event
from fastsum.sentences.extras import topic_of
from fastsum.sentences.profile import KEYWORDS, profiles
from fastsum.sentences.worth import MOST_WORDS
from fastsum.text.content import TAGGED, WAY, WAY_BITS, is_tag
from tests.making import T0, window_of

WORDS = ["goal", "#goal", "Goal", "keeper", "#Final", "corner", "the", "@fan"]


def test_content_has_each_word_once_as_a_hashtag_and_once_not(random):
    texts = [" ".join(random.choice(WORDS, random.integers(1, 9))) for _ in range(200)]
    posts = window_of(texts).scene.posts
    for post, text in enumerate(texts):
        entries = posts.content.entries[posts.content.firsts[post] : posts.content.firsts[post + 1]]
        words = posts.vocabulary.spell(entries >> WAY_BITS)
        expected = [word for word in dict.fromkeys(text.lower().split()) if word not in ("the", "@fan")]
        signs = np.where(is_tag.py_func(entries), "#", "")
        assert [sign + word for sign, word in zip(signs, words, strict=True)] == expected
        assert sorted(np.array(words, str)[entries & WAY <= TAGGED]) == sorted(set(words))


def test_keywords_agree_with_naive_counts(random):
    pool = [f"word{letter}" for letter in "abcefghijk"]
    texts = [" ".join(random.choice(pool[: 10 if 50 <= post < 80 else 5], 4)) for post in range(200)]
    scene = window_of(texts).scene
    scene.events, scene.kept = [Event(T0, T0 + 50, T0 + 80)], np.flatnonzero(random.random(200) < 0.8)
    inside = [set(texts[post].split()) for post in scene.kept if 50 <= post < 80]
    here = Counter(word for words in inside for word in words)
    everywhere = Counter(word for post in scene.kept for word in set(texts[post].split()))
    bursts = profiles(scene)[0].bursts
    assert {burst.word for burst in bursts} >= {word for word in pool[5:] if here[word] > 1}
    assert len(bursts) <= KEYWORDS
    for word, posts, expected in ((burst.word, burst.posts, burst.expected) for burst in bursts):
        share = len(inside) / (len(scene.kept) - len(inside))
        assert (posts, expected) == (here[word], pytest.approx((everywhere[word] - posts + UNSEEN) * share, abs=0.051))


def test_a_profile_keeps_the_words_that_rose_most():
    texts = [" ".join(f"w{word}x" for word in range(post, 99)) for post in range(99, -1, -1) for _ in range(2)]
    scene = window_of(texts).scene
    scene.events = [Event(T0, T0, T0 + MINUTE)]
    kept = scene.posts.vocabulary.spell(profiles(scene)[0].first.words)
    assert kept == [f"w{word}x" for word in range(98, 98 - MOST_WORDS, -1)]


def test_the_topic_has_hashtags_and_names_as_most_people_write_them():
    texts = ["go Quillo #CupFinal"] * 3 + ["go QUILLO #CupFinal #CupFinal", "a goal #once", "a Goal", "a goal"]
    assert topic_of(window_of(texts).scene) == {"#CupFinal": 4, "Quillo": 3}
