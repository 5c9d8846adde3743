from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest

import fastsum
from fastsum.clock import MINUTE
from fastsum.read import Batch
from fastsum.store import archive, without_duplicates
from fastsum.store.census import take_census
from tests.making import T0


@pytest.mark.parametrize("ordered", [True, False])
def test_census_agrees_with_a_counter(random, ordered):
    times = T0 + random.integers(50 * MINUTE, size=500)
    times = np.sort(times) if ordered else np.append(times, 0)
    census, order = take_census(times)
    assert dict(zip(*census, strict=True)) == Counter(times // MINUTE)
    assert (order is None) == ordered


def test_each_post_is_kept_as_often_as_any_one_file_has_it(random):
    files = [[tuple(row) for row in random.integers(3, size=(40, 3)).tolist()] for _ in range(3)]
    batches = []
    for origin, rows in enumerate(files):
        time, text, id = np.array(rows).T
        no = np.zeros(len(rows), bool)
        batches.append(Batch(T0 + time * 40_000, pa.array(text.astype(str)), no, no, id=pa.array(id), origin=origin))
    kept = Counter(
        ((time - T0) // 40_000, int(text), int(id))
        for batch in without_duplicates(batches)
        for time, text, id in zip(batch.time.tolist(), batch.text.to_pylist(), batch.id.to_pylist(), strict=True)
    )
    assert kept == Counter(files[0]) | Counter(files[1]) | Counter(files[2])


@pytest.mark.parametrize("budget", [0, 1 << 30])
def test_overlapping_shuffled_files_give_the_same_moments_in_memory_or_spilled(
    budget, shuffled, summary, tmp_path, monkeypatch
):
    monkeypatch.setattr(archive, "MEMORY_BUDGET", budget)
    pyarrow.csv.write_csv(shuffled[:25_000], tmp_path / "a.csv")
    pyarrow.csv.write_csv(shuffled[20_000:], tmp_path / "b.csv")
    found = fastsum.summarize(tmp_path)
    assert (found.moments, found.stretches) == (summary.moments, summary.stretches)
    assert found.counts.dropped == summary.counts.dropped | {"duplicate": 5000}


def test_a_sample_is_the_same_from_memory_and_from_disk(match_folder, monkeypatch):
    in_memory = fastsum.summarize(match_folder / "match.csv", max_rate=400)
    monkeypatch.setattr(archive, "MEMORY_BUDGET", 0)
    assert fastsum.summarize(match_folder / "match.csv", max_rate=400) == in_memory


def test_a_full_temporary_folder_is_named(match_folder, monkeypatch, tmp_path):
    monkeypatch.setattr(archive, "MEMORY_BUDGET", 0)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    with pytest.raises(fastsum.InputError, match="TMPDIR"):
        fastsum.summarize(match_folder / "match.csv")
