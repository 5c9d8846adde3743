"""`fastsum posts -o`, time ranges in Parquet, and video offsets, each as far as the summary."""

import json
import random
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet
import pytest

import fastsum
from fastsum.cli.main import main
from fastsum.clock import from_datetime, to_datetime
from fastsum.read import ReadLog, ReadOptions, read_posts


@pytest.fixture(scope="module")
def posts():
    (batch,) = read_posts(fastsum.simulate(6000).posts, ReadOptions(), ReadLog())
    return sorted(zip(batch.time.tolist(), batch.text.to_pylist(), strict=True))


def save(source, tmp_path):
    assert main(["posts", str(source), "-o", str(tmp_path / "posts.parquet")]) == 0
    return tmp_path / "posts.parquet"


def summary_of(source, **options):
    return replace(fastsum.summarize(source, **options), sources=())


def test_saved_posts_are_sorted_and_give_the_same_summary(posts, tmp_path, monkeypatch):
    monkeypatch.setattr("fastsum.job.saving.ROW_GROUP_POSTS", 1000)
    tweets = [
        {"created_at": time, "id_str": str(10**17 + i), "text": text, "user": {"screen_name": f"fan{i % 997}"}}
        for i, (time, text) in enumerate(posts)
    ]
    random.Random(1).shuffle(tweets)
    others = [{"limit": {"track": 9, "timestamp_ms": posts[99][0]}}, tweets[0] | {"text": ""}]
    (folder := tmp_path / "in").mkdir()
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, tweets[:4000] + others)))
    (folder / "b.jsonl").write_text("\n".join(map(json.dumps, tweets[3000:])))
    (folder / "c.csv").write_text(f"time,text\n{posts[50][0]},from &amp;lt; elsewhere\n")
    expected = summary_of(folder)
    saved = pyarrow.parquet.ParquetFile(save(folder, tmp_path))
    times = saved.read()["time"].to_pylist()
    assert (times == sorted(times), len(times), saved.num_row_groups > 3) == (True, len(posts) + 1, True)
    assert summary_of(tmp_path / "posts.parquet") == expected
    assert expected.moments[0].sentences[0].url and expected.counts.dropped["duplicate"] == 1000


def test_saving_never_overwrites_a_source(posts, tmp_path):
    (source := tmp_path / "posts.csv").write_text(f"time,text\n{posts[0][0]},a goal\n")
    for _ in range(2):
        assert len(pyarrow.parquet.read_table(save(tmp_path, tmp_path))) == 1
    pyarrow.parquet.write_table(pa.table({"time": [posts[0][0]], "text": ["mine"]}), own := tmp_path / "own.parquet")
    assert [main(["posts", str(tmp_path), "-o", str(target)]) for target in (own, source)] == [2, 2]


@pytest.mark.parametrize("kind", [pa.int64(), pa.timestamp("ms", "UTC"), pa.timestamp("ms")])
def test_row_groups_outside_the_range_are_counted_unread(posts, tmp_path, kind):
    times, texts = map(list, zip(*posts, strict=True))
    texts[5] = None
    table = pa.table({"time": pa.array(times).view(kind), "text": texts})
    pyarrow.parquet.write_table(table, path := tmp_path / "a.parquet", row_group_size=500)
    since, until, log = times[2100], times[3900], ReadLog()
    assert sum(len(batch.time) for batch in read_posts(path, ReadOptions(), log, since, until)) == 2499
    assert log.skipped == {"time_range": len(posts) - 2500, "no_text": 1}
    options = {"since": to_datetime(since), "until": to_datetime(until)}
    assert summary_of(path, **options) == summary_of(table, **options)


def test_replays_are_summarized_by_their_offsets(posts, tmp_path):
    start = posts[0][0] // 60_000 * 60_000
    rows = [{"time_in_seconds": (time - start) / 1000, "message": text, "timestamp": time} for time, text in posts]
    (both := tmp_path / "both.json").write_text(json.dumps(rows))
    (replay := tmp_path / "replay.json").write_text(json.dumps([dict(list(row.items())[:2]) for row in rows]))
    dated, bare = summary_of(both), summary_of(replay)
    assert (dated.offsets, bare.offsets) == (False, True)
    assert [moment.offset for moment in dated.moments] == [
        (from_datetime(m.time) - start) / 1000 for m in dated.moments
    ]
    assert dated.moments and 0 <= from_datetime(bare.moments[0].time) < posts[-1][0] - start
    assert (summary_of(save(both, tmp_path)), summary_of(save(replay, tmp_path))) == (dated, bare)
