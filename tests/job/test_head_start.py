import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest

import fastsum
from fastsum.clock import HOUR, to_datetime
from fastsum.job import head_start, offline
from fastsum.store import Store
from tests.making import T0, times_of, with_times


@pytest.fixture(scope="module")
def season():
    return pa.concat_tables(fastsum.simulate(8000, n, to_datetime(T0 + n * 3 * HOUR)).posts for n in range(4))


def moved(posts, row, time):
    times = times_of(posts).copy()
    times[row] = time
    return with_times(posts, times)


CASES = {
    "in order": (lambda posts: [posts], 1),
    "split within a match": (lambda posts: [posts[:12_000], posts[12_000:]], 1),
    "stray clocks": (lambda posts: [moved(moved(posts, 20_000, T0 - 10**11), 9000, T0 + 10**12)], 1),
    "shuffled": (lambda posts: [posts.take(np.random.default_rng(0).permutation(len(posts)))], 1),
    "an earlier file after a later one": (lambda posts: [posts[8000:], posts[:8000]], 1),
    "an earlier file between two later ones": (lambda posts: [posts[8000:20_000], posts[:8000], posts[20_000:]], 1),
    "a straggler": (lambda posts: [moved(posts, 30_000, T0 + HOUR)], 2),
    "one that bridges a silence": (lambda posts: [moved(posts, 30_000, T0 + int(2.6 * HOUR))], 2),
    "a second file with the same posts": (lambda posts: [posts, posts[:9000]], 2),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("method", ["bursts", "nichols"])
def test_the_summary_is_that_of_reading_everything_first(case, method, season, tmp_path, monkeypatch):
    make, readings = CASES[case]
    for number, posts in enumerate(make(season)):
        pyarrow.parquet.write_table(posts, tmp_path / f"{number}.parquet")
    monkeypatch.setattr("fastsum.read.formats.tables.BATCH_ROWS", 1500)
    monkeypatch.setattr("fastsum.job.intake.SMALL_BYTES", 0)
    stores, released = [], []
    monkeypatch.setattr(offline, "Store", lambda budget: stores.append(Store(budget)) or stores[-1])
    release = Store.release
    monkeypatch.setattr(Store, "release", lambda *arguments: released.append(1) or release(*arguments))
    found = fastsum.summarize(tmp_path, method=method)
    assert (len(stores), len(found.stretches) > 2) == (readings, True)
    assert released or case in ("shuffled", "split within a match")

    monkeypatch.setattr(head_start, "MOST_RUNS", 0)
    monkeypatch.setattr(offline, "ROOMY_BYTES", -1)
    assert found == fastsum.summarize(tmp_path, method=method)
