"""A post that is in two files counts once. Repeats within one file are real.

It is the same post if it has the same time, text and id; or, where it has no id, the same time, text and author.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from fastsum.kernels.arrays import Bools, Int64s
from fastsum.kernels.fingerprints import fingerprints
from fastsum.read.batch import Batch
from fastsum.store.census import Census, add_up, census_of, take_census
from fastsum.store.runs import ORIGIN_BITS, SEVERAL, Run, Selection
from fastsum.store.store import Store

POSTS_AT_ONCE = 1_000_000


def shared_minutes(by_file: Iterable[Census]) -> Int64s:
    """The minutes in which more than one file has posts."""
    files = add_up(census_of(census.minutes, np.ones_like(census.posts)) for census in by_file)
    return files.minutes[files.posts > 1]


def overlapping_minutes(store: Store) -> Int64s:
    if len({run.origin for run in store.runs}) <= 1 and all(run.origin != SEVERAL for run in store.runs):
        return np.empty(0, np.int64)
    minutes = np.unique(np.concatenate([run.minutes_by_file for run in store.runs])) >> ORIGIN_BITS
    return np.unique(minutes[1:][minutes[1:] == minutes[:-1]])


def mark_duplicates(store: Store) -> None:
    """Hide the duplicates from later reads of the store, and count them as dropped."""
    minutes = overlapping_minutes(store)
    if not len(minutes):
        return
    everything = store.census
    turns = np.cumsum(everything.posts[np.searchsorted(everything.minutes, minutes)]) // POSTS_AT_ONCE
    found, counts = defaultdict(list), []
    for some in np.split(minutes, np.flatnonzero(np.diff(turns)) + 1):
        selections = list(store.select(some, some + 1))
        ends = np.cumsum([len(selection.rows) for selection in selections])
        for selection, repeated in zip(selections, np.split(_repeated(selections), ends[:-1]), strict=True):
            rows = selection.rows[repeated]
            found[selection.run].append(rows.astype(np.int32))
            counts.append(take_census(selection.numbers.time[rows], selection.numbers.flags[rows])[0])
    for run, parts in found.items():
        run.duplicates = np.concatenate(parts)
    store.discount(add_up(counts), "duplicate")


def _repeated(selections: list[Selection]) -> Bools:
    """Marks the nth copy of a post in a file, if an earlier file has n copies too."""
    keys = _keys(selections)
    files = np.concatenate([selection.origins() for selection in selections])
    order = np.lexsort((files, keys))
    keys, files = keys[order], files[order]
    places = np.arange(len(keys))
    opens = np.append(True, (keys[1:] != keys[:-1]) | (files[1:] != files[:-1]))
    nth = places - np.maximum.accumulate(places * opens)
    repeated = np.ones(len(keys), bool)
    repeated[order[np.unique(keys + nth, return_index=True)[1]]] = False
    return repeated


def _keys(selections: list[Selection]) -> Int64s:
    time, text = (
        np.concatenate([getattr(some.numbers, name)[some.rows] for some in selections])
        for name in ("time", "fingerprint")
    )
    ids, authors = (
        np.concatenate([fingerprints(some.strings(name)) for some in selections]) for name in ("id", "author")
    )
    keys = text + ids * 3 + time * 0x2545F4914F6CDD1D  # odd multipliers keep the parts from cancelling each other
    # An account may have been renamed between two exports, and one of them may name no authors.
    authors[(ids != 0) | np.isin(keys, keys[authors == 0])] = 0
    return keys + authors * 5


def without_duplicates(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The same posts, each batch in order of minute."""
    with Store() as store:
        for batch in batches:
            store.add(Run(batch))
        mark_duplicates(store)
        yield from (some.batch() for some in store.between(-math.inf, math.inf))
