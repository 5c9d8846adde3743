import re
from datetime import datetime

import numpy as np
import pytest

import fastsum
from fastsum.clock import HOUR, MINUTE, SECOND, from_datetime
from fastsum.evaluate import load_events
from tests.making import times_of

KINDS = ["match", "thread", "story"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_decides_the_posts(kind):
    first, again, other = (fastsum.simulate(1500, seed, kind=kind) for seed in (1, 1, 2))
    assert first == again != other
    assert len(first.posts) == 1500
    assert (np.diff(times_of(first.posts)) >= 0).all()
    assert not re.search(r"[][{}<>|]", " ".join(first.posts["text"].to_pylist()))


@pytest.mark.parametrize("kind", KINDS)
def test_the_crowd_tells_each_event_in_its_window(kind, tmp_path):
    simulation = fastsum.simulate(kind=kind)
    simulation.save(tmp_path)
    times, texts = times_of(simulation.posts), simulation.posts["text"].to_pylist()
    for event in load_events(tmp_path / f"{kind}.events.json"):
        first, end = times.searchsorted(from_datetime(event.time) + np.array([0, event.late_s * SECOND]))
        assert sum(all(re.search(word, text, re.I) for word in event.words) for text in texts[first:end]) >= 5


def test_a_thread_changes_subject_at_flat_volume():
    thread = fastsum.simulate(kind="thread")
    assert not any("#" in text for text in thread.posts["text"].to_pylist())
    time = from_datetime(datetime.fromisoformat(thread.events[1]["time"]))
    before, after = np.diff(times_of(thread.posts).searchsorted(time + np.array([-4, 0, 4]) * MINUTE))
    assert after == pytest.approx(before, rel=0.25)


def test_a_story_has_nights_and_reposts():
    story = fastsum.simulate(kind="story").posts
    by_hour = np.bincount(times_of(story) // HOUR % 24)
    assert np.ptp(times_of(story)) > 6 * 24 * HOUR
    assert by_hour.max() > 4 * by_hour.min()
    assert 0.3 < np.mean([text.startswith("RT @") for text in story["text"].to_pylist()]) < 0.5


def test_an_unknown_kind_is_refused():
    with pytest.raises(fastsum.InputError, match="match, thread, story"):
        fastsum.simulate(kind="debate")
