"""Summaries of invented posts, as fixtures for the tests of summaries, formats and pages."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random
from string import ascii_lowercase

import pytest

from fastsum.summary import Burst, Counts, Moment, Sentence, Stretch
from fastsum.summary.stored import load


@pytest.fixture
def saved():
    """A summary of invented posts in format version 1. Never regenerate it: it stands for files that users keep."""
    return Path(__file__).with_name("format-1.json")


@pytest.fixture
def summary(saved):
    return load(saved)


@pytest.fixture
def saying(summary):
    """Makes a summary with the same text in every place that a stranger or a loaded file controls."""

    def make(text, url=None):
        post = replace(summary.moments[0].sentences[0], text=text, author=text, id=text, url=url or text)
        moment = replace(
            summary.moments[0],
            keywords=(text,),
            label=text,
            title=text,
            sentences=(post, post),
            more=(post,),
            bursts=(Burst(text, 5, 1.0),),
        )
        return replace(
            summary,
            moments=(moment,),
            stretches=tuple(replace(stretch, keywords=(text,), title=text) for stretch in summary.stretches),
            counts=Counts(10, {text: 1}),
            settings={"method": text, text: [text]},
            sources=(text,),
            language_detector=text,
            note=text,
            title=text,
        )

    return make


@pytest.fixture
def season(summary):
    """Makes a season of 25 moments a match, in words that compress about as well as real posts."""

    def make(matches):
        random = Random(1)
        words = ["".join(random.choices(ascii_lowercase, k=random.randint(2, 7))) for _ in range(3000)]
        stream = iter(random.choices(words, [1 / rank for rank in range(1, 3001)], k=matches * 25 * 8 * 18))

        def post(time):
            author, id = "".join(random.choices(ascii_lowercase, k=10)), str(random.getrandbits(60))
            return Sentence(" ".join(islice(stream, 16)), time, id, author, f"https://social.example/{author}/{id}")

        moments, stretches = [], []
        for match in range(matches):
            start = summary.stretches[0].start + timedelta(days=match)
            volume = tuple(random.randint(200, 900) for _ in range(125))
            stretches.append(
                Stretch(start, start + timedelta(minutes=125), sum(volume), 60, volume, (f"Game {match}",))
            )
            for minute in range(2, 125, 5):
                time = start + timedelta(minutes=minute)
                posts = tuple(post(time) for _ in range(8))
                keywords = tuple(islice(stream, 4))
                bursts = tuple(Burst(word, random.randint(9, 300), random.random()) for word in keywords)
                end, strength = time + timedelta(minutes=2), 1 + 9 * random.random()
                moments.append(
                    Moment(time, time, end, 900, strength, keywords, posts[:3], match, None, bursts, posts[3:])
                )
        return replace(summary, moments=tuple(moments), stretches=tuple(stretches))

    return make


@pytest.fixture
def story(summary):
    """The same moments in one stretch of eight days, counted in steps of five minutes."""
    start = summary.stretches[0].start
    stretch = Stretch(start, start + timedelta(days=8), 2304 * 5, 300, (5,) * 2304, title="The cup", language="ja")
    return replace(summary, moments=tuple(replace(m, stretch=0) for m in summary.moments), stretches=(stretch,))


@pytest.fixture
def replay(summary):
    """The first stretch as the chat of a video, whose times are offsets."""
    stretch = summary.stretches[0]
    by = stretch.start - datetime(1970, 1, 1, tzinfo=UTC)

    def moved(value, *times, **parts):
        return replace(value, **{name: getattr(value, name) - by for name in times}, **parts)

    moments = tuple(
        moved(m, "time", "start", "end", sentences=tuple(moved(post, "time") for post in m.sentences), more=())
        for m in summary.moments[:2]
    )
    return replace(summary, moments=moments, stretches=(moved(stretch, "start", "end"),), offsets=True)
