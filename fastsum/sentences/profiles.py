"""The profiles of a scene's moments, whichever detector found them."""

import numpy as np

from fastsum.kernels.arrays import Int64s
from fastsum.moments.keywords import MOST_POSTS, Focus, find_keywords
from fastsum.moments.reports.profiles import Profiles, profile
from fastsum.moments.stream import EVERY_POST, Stream
from fastsum.sentences.windows import Scene

SAMPLE_POSTS = 200  # of a moment that another detector found, from which its keywords are taken


def profiles(scene: Scene) -> Profiles:
    """Worked out for all the moments at once."""
    if all(event.found for event in scene.events):
        found, numbers = scene.events[0].found, np.array([event.found.number for event in scene.events])
        stream, focus, keywords = found.stream, found.focus.take(numbers), found.keywords.take(numbers)
        quotable = scene.narrowed
    else:
        stream = Stream(scene.posts, _sample(scene))
        first, end = stream.time.searchsorted([(event.start, event.end) for event in scene.events]).T
        first = np.minimum(first, len(stream) - 1)
        anchor, horizon = np.full_like(first, EVERY_POST), np.full_like(first, len(stream))
        focus = Focus(anchor, first, np.clip(end, first + 1, first + MOST_POSTS), horizon)
        keywords, quotable = find_keywords(stream, focus), [_thinned(rows) for rows in scene.narrowed]
    edges = np.stack([stream.rows[focus.first], stream.rows[focus.end - 1] + 1], axis=1)
    rows = [some[slice(*some.searchsorted(edge))] for some, edge in zip(quotable, edges, strict=True)]
    return profile(stream, focus, keywords, np.concatenate(rows), np.array(list(map(len, rows))))


def _thinned(rows: Int64s) -> Int64s:
    return rows[:: len(rows) // SAMPLE_POSTS + 1]


def _sample(scene: Scene) -> Int64s:
    """Enough of each moment's posts, and of those between moments at a like rate."""
    wanted = np.zeros(len(scene.posts), bool)
    wanted[scene.kept[:: max(map(len, scene.rows)) // SAMPLE_POSTS + 1]] = True
    for rows in scene.rows:
        wanted[rows] = False
    for rows in scene.rows:
        wanted[_thinned(rows)] = True
    return np.flatnonzero(wanted)
