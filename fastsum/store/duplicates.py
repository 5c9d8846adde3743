"""A post that is in two files counts once: the same time, text and id. Repeats within one file are real."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from fastsum.kernels.arrays import Ints
from fastsum.kernels.fingerprints import fingerprints
from fastsum.read.batch import Batch
from fastsum.store.archive import Archive
from fastsum.store.census import Census, add_up, take_census
from fastsum.store.runs import REPLY, REPOST, Piece, Run

POSTS_AT_ONCE = 1_000_000


def shared_minutes(by_file: Iterable[Census]) -> Ints:
    """The minutes in which more than one file has posts."""
    files = add_up(Census(census.minutes, np.ones_like(census.posts)) for census in by_file)
    return files.minutes[files.posts > 1]


def overlapping_minutes(archive: Archive) -> Ints:
    by_file = defaultdict(list)
    for run in archive.runs:
        by_file[run.origin].append(run.census)
    return shared_minutes(map(add_up, by_file.values())) if len(by_file) > 1 else np.empty(0, np.int64)


def mark_duplicates(archive: Archive) -> Census:
    """Hide the duplicates from later reads of the archive, and count them."""
    minutes = overlapping_minutes(archive)
    if not len(minutes):
        return add_up([])
    everything = archive.census()
    turns = np.cumsum(everything.posts[np.searchsorted(everything.minutes, minutes)]) // POSTS_AT_ONCE
    found, counts = defaultdict(list), []
    for some in np.split(minutes, np.flatnonzero(np.diff(turns)) + 1):
        pieces = list(archive.pieces(some, some + 1))
        ends = np.cumsum([len(piece.rows) for piece in pieces])
        for piece, repeated in zip(pieces, np.split(_repeated(pieces), ends[:-1]), strict=True):
            found[piece.run].append(piece.rows[repeated].astype(np.int32))
            counts.append(take_census(piece.numbers.time[piece.rows[repeated]])[0])
    for run, rows in found.items():
        run.duplicates = np.concatenate(rows)
    return add_up(counts)


def _repeated(pieces: list[Piece]) -> Ints:
    """Marks the nth copy of a post in a file, if an earlier file has n copies too."""
    keys = np.concatenate([_keys(piece) for piece in pieces])
    files = np.concatenate([np.full(len(piece.rows), piece.run.origin) for piece in pieces])
    order = np.lexsort((files, keys))
    keys, files = keys[order], files[order]
    places = np.arange(len(keys))
    opens = np.append(True, (keys[1:] != keys[:-1]) | (files[1:] != files[:-1]))
    nth = places - np.maximum.accumulate(places * opens)
    repeated = np.ones(len(keys), bool)
    repeated[order[np.unique(keys + nth, return_index=True)[1]]] = False
    return repeated


def _keys(piece: Piece) -> Ints:
    # Odd multipliers keep the three parts from cancelling each other.
    ids = fingerprints(piece.strings("id"))
    return piece.numbers.fingerprint[piece.rows] + ids * 3 + piece.numbers.time[piece.rows] * 0x2545F4914F6CDD1D


def without_duplicates(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The same posts, each batch in order of minute."""
    with Archive() as archive:
        for batch in batches:
            archive.add(Run(batch))
        mark_duplicates(archive)
        for run in archive.runs:
            if piece := run.piece(run.census.minutes[:1], run.census.minutes[-1:] + 1):
                flags = piece.numbers.flags[piece.rows]
                known = {
                    name: piece.strings(name)
                    for name in ("author", "id", "language")
                    if name in piece.table.schema.names
                }
                yield Batch(
                    piece.numbers.time[piece.rows],
                    piece.strings("text"),
                    flags & REPOST > 0,
                    flags & REPLY > 0,
                    platform=run.platform,
                    origin=run.origin,
                    **known,
                )
