"""The posts from which a stretch's main language is found. They depend only on its posts, not on how they were read."""

import numpy as np

from fastsum.kernels.arrays import Bytes, to_numpy
from fastsum.kernels.strings import Strings, locate
from fastsum.store import Store
from fastsum.store.census import Census
from fastsum.store.runs import Selection
from fastsum.store.sampling import Chances, Sampling, sample

POSTS_A_MINUTE = 8  # are taken from a few minutes, which is far cheaper than one from each of many


def texts_of(selections: list[Selection]) -> Strings:
    return locate([selection.table["text"] for selection in selections], [selection.rows for selection in selections])


def labels_of(selections: list[Selection]) -> Bytes:
    """The number of the language that the platform gave each post."""
    labels = [
        to_numpy(some.table["label"], np.uint8)[some.rows]
        if "label" in some.table.schema.names
        else np.zeros(len(some.rows), np.uint8)
        for some in selections
    ]
    return np.concatenate([np.empty(0, np.uint8), *labels])


def sample_chances(census: Census, sampling: Sampling, size: int) -> Chances:
    """For about `size` of the posts that a method reads, from minutes that are evenly spread over them."""
    total = int(census.posts.sum())
    rate = int(np.clip(total // max(len(census.minutes), 1), 1, POSTS_A_MINUTE))
    points = min(size // rate, total)
    middles = (2 * np.arange(points) + 1) * total // max(2 * points, 1)
    places, repeats = np.unique(np.cumsum(census.posts).searchsorted(middles, "right"), return_counts=True)
    chosen = census.take(places)
    chances, read = sampling.chances(chosen), np.maximum(sampling.sizes(chosen), 1)
    chances.draws[:-1] = chances.draws[:-1] * np.minimum(rate * repeats, read)[:, None] // read[:, None]
    return chances


def language_sample(store: Store, census: Census, sampling: Sampling, size: int) -> tuple[Strings, Bytes]:
    """About `size` of the posts that `census` counts, in order of time and content, with the platform's labels."""
    chances = sample_chances(census, sampling, size)
    minutes = chances.minutes[:-1]
    selections = [sample(whole, chances) for whole in store.select(minutes, minutes + 1)]
    labels, keys = labels_of(selections), [np.empty((2, 0), np.int64)]
    keys += [np.stack([some.numbers.fingerprint[some.rows], some.numbers.time[some.rows]]) for some in selections]
    order = np.lexsort((labels, *np.concatenate(keys, axis=1)))
    order = order[:: len(order) // (2 * size) + 1]  # a flood of one text at one time is all in the sample, or all out
    return texts_of(selections).take(order), labels[order]
