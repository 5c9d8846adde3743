"""Small inputs for tests."""

from dataclasses import replace
from datetime import datetime

import numpy as np
import pyarrow as pa

import fastsum
from fastsum.clock import MINUTE, from_datetime
from fastsum.evaluate import KnownEvent, score_events
from fastsum.kernels.strings import locate
from fastsum.moments.slices import Event as Detected
from fastsum.read import Batch
from fastsum.sentences.windows import Scene, Window
from fastsum.settings import Settings
from fastsum.simulator.phrases import CHATTER
from fastsum.simulator.simulation import START
from fastsum.store.runs import Run
from fastsum.text.language.detectors import choose_detector
from fastsum.text.lexicon import shared_lexicon
from fastsum.text.posts import Posts

T0 = from_datetime(START)
WORDS = ["goal", "goals", "save", "keeper", "Tamsford", "corner", "post", "header", "the", "a", "is", "#final"]


def window_of(texts, wanted=3, **options):
    """One moment that holds these posts, in this order."""
    no = np.zeros(len(texts), bool)
    run = Run(Batch(T0 + np.arange(len(texts)), pa.array(texts), no, no))
    settings = Settings(**{"language": "any"} | options)
    posts = Posts([run.select(np.array([0]), np.array([2**40]))], shared_lexicon(settings.language))
    rows = np.arange(len(texts))
    scene = Scene(posts, [Detected(T0, T0, T0 + MINUTE)], rows, settings, choose_detector(None), [rows])
    return Window(scene, 0, rows, wanted)


def located(texts):
    return locate([pa.array(texts, pa.string())])


def random_texts(random, count=60):
    return [" ".join(random.choice(WORDS, random.integers(1, 9))) for _ in range(count)]


def table(times, texts, **columns):
    stamps = pa.array(np.asarray(times, np.int64), pa.timestamp("ms", "UTC"))
    return pa.table({"created_at": stamps, "text": pa.array(list(texts), pa.large_string()), **columns})


def times_of(posts):
    return posts["created_at"].cast(pa.int64()).to_numpy()


def with_times(posts, times):
    return posts.set_column(
        posts.schema.get_field_index("created_at"), "created_at", table(times, posts["text"].to_pylist())[0]
    )


def chatter(posts=20_000, seed=0):
    """A simulated match's posts at random times."""
    times = T0 + np.sort(np.random.default_rng(seed).integers(120 * MINUTE, size=posts))
    texts = fastsum.simulate(posts, seed).posts["text"].to_pylist()
    return table(times, np.random.default_rng(seed).permutation(texts))


def talk(random, posts):
    """Texts about nothing."""
    return [" ".join(words) for words in zip(*(random.choice(words.split(), posts) for words in CHATTER), strict=True)]


def joined(*tables):
    return pa.concat_tables([t.select(["created_at", "text"]) for t in tables]).sort_by("created_at")


def score(moments, match):
    events = [KnownEvent(**event | {"time": datetime.fromisoformat(event["time"])}) for event in match.events]
    return score_events([(moments, events)])


def minute_of(moment):
    return (from_datetime(moment.time) - T0) // MINUTE


def without_stretch(moments):
    return [replace(moment, stretch=0) for moment in moments]
