import errno
import io
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.feather
import pytest

import fastsum
from fastsum.clock import MINUTE
from fastsum.read import Batch
from fastsum.store import Store, without_duplicates
from fastsum.store import store as storing
from fastsum.store.census import census_of, take_census
from fastsum.store.rows import count_posts
from fastsum.store.runs import Run
from fastsum.store.sampling import Sampling
from tests.making import T0


@pytest.mark.parametrize("ordered", [True, False])
def test_census_agrees_with_a_counter(random, ordered):
    times = T0 + random.integers(50 * MINUTE, size=500)
    times = np.sort(times) if ordered else np.append(times, 0)
    census, order = take_census(times, flags := random.integers(4, size=len(times), dtype=np.uint8))
    assert dict(zip(census.minutes, census.posts, strict=True)) == Counter(times // MINUTE)
    assert Counter(dict(zip(census.minutes, census.reposts, strict=True))) == Counter(times[flags % 2 == 1] // MINUTE)
    assert (order is None) == ordered


def test_rows_are_put_in_order_of_minute_across_centuries(random):
    times = T0 + random.integers(10**8, size=500) * MINUTE
    assert times[take_census(times, np.zeros(500, np.uint8))[1]].tolist() == sorted(times)


def run_at(times, reposts=None):
    no = np.zeros(len(times), bool)
    return Run(Batch(times, pa.array(times.astype(str)), no if reposts is None else reposts, no))


def all_of(store):
    return list(store.select(np.array([0]), np.array([2**40])))


def test_held_posts_agree_with_a_naive_count(random):
    times, edges = (T0 + random.integers(9 * MINUTE, size=size) for size in (400, 12))
    reposts, end = random.random(400) < 0.3, T0 + 4 * MINUTE
    spans = np.sort(edges.reshape(-1, 2)).tolist()
    sizes, by_flags = count_posts([run_at(times, reposts).select(np.array([0]), np.array([2**40]))], spans, T0, end)
    assert sizes == [((first <= times) & (times < last)).sum() for first, last in spans]
    assert by_flags[:2].tolist() == np.bincount(reposts[times < end]).tolist()


def test_scattered_runs_are_spilled_as_runs_that_follow_each_other(random, monkeypatch):
    monkeypatch.setattr(storing, "MERGED_BYTES", 5000)
    times = T0 + random.integers(1000 * MINUTE, size=(60, 100))
    with Store(20 * run_at(times[0]).size - 1) as store:
        for some in times:
            store.add(run_at(some))
        found = [text for selection in all_of(store) for text in selection.strings("text").to_pylist()]
        assert sorted(found) == sorted(times.astype(str).flat)
        assert len(list(store.select(np.array([T0 // MINUTE]), np.array([T0 // MINUTE + 50])))) < 10


@pytest.mark.parametrize("text_type", [pa.string(), pa.string_view()])
@pytest.mark.parametrize("in_order", [True, False])
def test_small_batches_give_the_same_sample_when_merged_and_spilled(
    text_type, in_order, match, shuffled, tmp_path, monkeypatch
):
    monkeypatch.setattr(storing, "MEMORY_BUDGET", 1 << 20)
    monkeypatch.setattr(storing, "MERGED_BYTES", 1 << 17)
    posts = (match.posts if in_order else shuffled).select(["created_at", "text"])
    batches = [batch.cast(posts.schema.set(1, pa.field("text", text_type))) for batch in posts.to_batches(500)]
    pyarrow.feather.write_feather(pa.Table.from_batches(batches), tmp_path / "match.arrow", "uncompressed")
    found, expected = (fastsum.summarize(source, max_rate=400) for source in (tmp_path / "match.arrow", posts))
    assert (found.moments, found.counts) == (expected.moments, expected.counts)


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
    monkeypatch.setattr(storing, "MEMORY_BUDGET", budget)
    pyarrow.csv.write_csv(shuffled[:25_000], tmp_path / "a.csv")
    pyarrow.csv.write_csv(shuffled[20_000:], tmp_path / "b.csv")
    found = fastsum.summarize(tmp_path)
    assert (found.moments, found.stretches) == (summary.moments, summary.stretches)
    assert found.counts.dropped == summary.counts.dropped | {"duplicate": 5000}


def test_a_sample_is_the_same_from_memory_and_from_disk(match_folder, monkeypatch):
    in_memory = fastsum.summarize(match_folder / "match.csv", max_rate=400)
    monkeypatch.setattr(storing, "MEMORY_BUDGET", 0)
    assert fastsum.summarize(match_folder / "match.csv", max_rate=400) == in_memory


def test_a_full_temporary_folder_is_named(match_folder, monkeypatch, tmp_path):
    monkeypatch.setattr(storing, "MEMORY_BUDGET", 0)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    with pytest.raises(fastsum.InputError, match="TMPDIR"):
        fastsum.summarize(match_folder / "match.csv")


def test_a_full_disk_is_explained_also_when_the_file_is_closed(match_folder, monkeypatch):
    class Full(io.BytesIO):
        def flush(self):
            raise OSError(errno.ENOSPC, "No space left on device")

        def close(self):
            monkeypatch.setattr(Full, "close", io.BytesIO.close)
            self.flush()

    monkeypatch.setattr(storing, "MEMORY_BUDGET", 0)
    monkeypatch.setattr("tempfile.TemporaryFile", Full)
    with pytest.raises(fastsum.InputError, match=r"No space left on device.*TMPDIR"):
        fastsum.summarize(match_folder / "match.csv")


@pytest.mark.parametrize(
    ("first", "second", "posts"),
    [
        ({"author": ["ann", "bob"]}, {"author": ["cy", "bob"]}, 3),
        ({"author": ["ann", "bob"], "id": [1, 2]}, {"author": ["renamed", "bob"], "id": [1, 2]}, 2),
        ({"author": ["ann", "bob"]}, {}, 2),
    ],
)
def test_one_shout_in_two_files_is_two_posts_if_two_people_wrote_it(first, second, posts):
    no, time, text = np.zeros(2, bool), np.full(2, T0), pa.array(["GOAL"] * 2)
    files = [
        Batch(time, text, no, no, origin=origin, **{name: pa.array(values) for name, values in columns.items()})
        for origin, columns in enumerate([first, second])
    ]
    assert sum(len(batch.time) for batch in without_duplicates(files)) == posts


def test_a_name_on_most_posts_is_no_author(match):
    posts = match.posts.drop_columns("author")
    named = posts.append_column("author", pa.array(["Gast"] * len(posts)))
    assert fastsum.summarize(named).counts == fastsum.summarize(posts).counts


def test_a_sampled_post_stands_for_its_share_of_its_minute(random):
    minutes = np.unique(random.integers(50, size=20))
    crowds = dict(zip(minutes.tolist(), random.integers(1, 500, len(minutes)).tolist(), strict=True))
    time = np.sort(random.integers(60 * MINUTE, size=300))
    weights = Sampling(100).chances(census_of(minutes, np.array([*crowds.values()]))).weights(time)
    assert weights == pytest.approx([max(crowds.get(when // MINUTE, 0) / 100, 1) for when in time])
