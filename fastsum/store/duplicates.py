"""A post that is in two files counts once: the same time, text and id. Repeats within one file are real."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from fastsum.kernels.arrays import Bools, Int64s
from fastsum.kernels.fingerprints import fingerprints
from fastsum.read.batch import Batch
from fastsum.store.census import Census, add_up, census_of, take_census
from fastsum.store.flags import REPLY, REPOST
from fastsum.store.runs import Run, Selection
from fastsum.store.store import Store

POSTS_AT_ONCE = 1_000_000


def shared_minutes(by_file: Iterable[Census]) -> Int64s:
    """The minutes in which more than one file has posts."""
    files = add_up(census_of(census.minutes, np.ones_like(census.posts)) for census in by_file)
    return files.minutes[files.posts > 1]


def overlapping_minutes(store: Store) -> Int64s:
    by_file = defaultdict(list)
    for run in store.runs:
        by_file[run.origin].append(run.census)
    return shared_minutes(map(add_up, by_file.values())) if len(by_file) > 1 else np.empty(0, np.int64)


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
    keys = np.concatenate([_keys(selection) for selection in selections])
    files = np.concatenate([np.full(len(selection.rows), selection.run.origin) for selection in selections])
    order = np.lexsort((files, keys))
    keys, files = keys[order], files[order]
    places = np.arange(len(keys))
    opens = np.append(True, (keys[1:] != keys[:-1]) | (files[1:] != files[:-1]))
    nth = places - np.maximum.accumulate(places * opens)
    repeated = np.ones(len(keys), bool)
    repeated[order[np.unique(keys + nth, return_index=True)[1]]] = False
    return repeated


def _keys(selection: Selection) -> Int64s:
    # Odd multipliers keep the three parts from cancelling each other.
    ids = fingerprints(selection.strings("id"))
    return (
        selection.numbers.fingerprint[selection.rows]
        + ids * 3
        + selection.numbers.time[selection.rows] * 0x2545F4914F6CDD1D
    )


def without_duplicates(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The same posts, each batch in order of minute."""
    with Store() as store:
        for batch in batches:
            store.add(Run(batch))
        mark_duplicates(store)
        for run in store.runs:
            if selection := run.select(run.census.minutes[:1], run.census.minutes[-1:] + 1):
                flags = selection.numbers.flags[selection.rows]
                known = {
                    name: selection.strings(name)
                    for name in ("author", "id", "language")
                    if name in selection.table.schema.names
                }
                yield Batch(
                    selection.numbers.time[selection.rows],
                    selection.strings("text"),
                    flags & REPOST > 0,
                    flags & REPLY > 0,
                    platform=run.platform,
                    origin=run.origin,
                    **known,
                )
