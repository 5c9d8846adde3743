"""Builds an archive of five million posts that is unlike the season of football.

    python benchmarks/shapes.py month|stories|chat|forum|cyrillic|shuffled OUT.csv

The season's Parquet must lie beside OUT.
"""

import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from measuring import SHARED

from fastsum.clock import HOUR
from fastsum.read import ReadLog, ReadOptions, read_posts

POSTS, START, DAY = 5_000_000, 1_400_000_400_000, 24 * HOUR
AUTHORS = 400_000


def _table(times: np.ndarray, texts: pa.Array, **more: pa.Array) -> pa.Table:
    return pa.table({"created_at": pa.array(times, pa.timestamp("ms", "UTC")), "text": texts, **more})


def _repeated(pattern: str, apart: int) -> Iterator[pa.Table]:
    """These recordings in turn, each `apart` after the end of the last."""
    recordings = []
    for path in sorted(SHARED.glob(pattern)):
        batches = list(read_posts(path, ReadOptions(), ReadLog()))
        times = np.concatenate([batch.time for batch in batches])
        texts = pa.concat_arrays([batch.text for batch in batches])
        recordings.append((np.sort(times) - times.min(), texts.take(times.argsort(kind="stable"))))
    start, left = START, POSTS
    for times, texts in cycle(recordings):
        yield _table(start + times, texts)[:left]
        start, left = start + times[-1] // 1000 * 1000 + apart, left - len(times)
        if left <= 0:
            return


def month(season: pa.Table) -> Iterator[pa.Table]:
    """The season's texts, with authors, in thirty days that rise and fall but never go quiet."""
    random, seconds = np.random.default_rng(0), np.arange(30 * DAY // 1000)
    due = np.cumsum(1.3 + np.sin(2 * np.pi * seconds * 1000 / DAY))
    times = START + 1000 * due.searchsorted(np.sort(random.random(len(season))) * due[-1])
    names = pa.array([f"fan_{number}" for number in range(AUTHORS)])
    yield _table(times, season["text"], author=names.take(random.integers(AUTHORS, size=len(season))))


def stories(season: pa.Table) -> Iterator[pa.Table]:
    """Slow stories of days or weeks, some thousands of them, one after another with no hard silence."""
    return _repeated("corpus/story/*.csv.gz", 0)


def chat(season: pa.Table) -> Iterator[pa.Table]:
    return _repeated("corpus/languages/*-ja-*.csv.gz", DAY)


def forum(season: pa.Table) -> Iterator[pa.Table]:
    return _repeated("matches/cricket-*.csv.gz", 4 * DAY)


def cyrillic(season: pa.Table) -> Iterator[pa.Table]:
    swap = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")
    texts = [text if text.startswith("RT @") else text.translate(swap) for text in season["text"].to_pylist()]
    yield season.set_column(2, "text", pa.array(texts))


def shuffled(season: pa.Table) -> Iterator[pa.Table]:
    yield season.take(np.random.default_rng(0).permutation(len(season)))


if __name__ == "__main__":
    shapes = {shape.__name__: shape for shape in (month, stories, chat, forum, cyrillic, shuffled)}
    out = Path(sys.argv[2])
    parts = shapes[sys.argv[1]](pyarrow.parquet.read_table(out.with_name("season.parquet")))
    pyarrow.csv.write_csv(pa.concat_tables(parts), out)
