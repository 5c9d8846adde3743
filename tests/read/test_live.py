import json
import os
import queue
import sys
import zlib
from contextlib import closing

import pyarrow as pa
import pytest

from fastsum.read import ReadLog, ReadOptions, read_live


def line(text):
    return json.dumps({"time": 1710618904, "text": text}).encode() + b"\n"


def until_silent(batches):
    """The texts that come before the source falls quiet."""
    texts, silences = [], 0
    while silences < (1 if texts else 3):
        arrived = next(batches).text.to_pylist()
        silences = 0 if arrived else silences + 1
        texts += arrived
    return texts


def wait_for(batches, count):
    texts = []
    for _ in range(200):
        if len(texts := texts + next(batches).text.to_pylist()) >= count:
            break
    return texts


@pytest.fixture(autouse=True)
def quick_heartbeat(monkeypatch):
    monkeypatch.setattr("fastsum.read.live._HEARTBEAT_SECONDS", 0.03)


@pytest.fixture
def pipe(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "wb", buffering=0) as writer:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield writer


def test_json_through_a_pipe(pipe):
    log = ReadLog()
    batches = read_live("-", ReadOptions(), log)
    assert until_silent(batches) == []
    pipe.write(b"2024-03-16 19:55:04,123 INFO connecting\n")
    assert until_silent(batches) == []
    pipe.write(b'{"status": "ok"}\n' + line("one") + line("two")[:20])
    assert wait_for(batches, 1) == ["one"]
    pipe.write(line("two")[20:] + b"not json\n" + line("three").rstrip())
    assert wait_for(batches, 1) == ["two"]
    pipe.close()
    assert [text for batch in batches for text in batch.text.to_pylist()] == ["three"]
    assert log.skipped == {"unreadable": 2, "not_post": 1}


def test_a_greeting_that_looks_like_a_post_does_not_hide_the_posts(pipe):
    batches = read_live("-", ReadOptions(), ReadLog())
    pipe.write(b'{"time": 1710618904, "message": "connected"}\n')
    wait_for(batches, 1)
    pipe.write(line("one") + line("two"))
    assert wait_for(batches, 2) == ["one", "two"]


def test_csv_through_a_pipe(pipe):
    batches = read_live("-", ReadOptions(), ReadLog())
    pipe.write(b"time,text\n")
    assert until_silent(batches) == []
    pipe.write(b'1710618904,one\n1710618904,"two,\n')
    assert wait_for(batches, 1) == ["one"]
    pipe.write(b'lines"\n1710618904,"cut\n' + b"1710618904,three\n" * 60)
    assert wait_for(batches, 61) == ["two,\nlines"] + ["three"] * 60


def test_compressed_posts_are_not_held_back(pipe):
    batches = read_live("-", ReadOptions(), ReadLog())
    packer = zlib.compressobj(wbits=31)
    for text in ("one", "two"):
        pipe.write(packer.compress(line(text)) + packer.flush(zlib.Z_SYNC_FLUSH))
        assert wait_for(batches, 1) == [text]


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be renamed")
def test_tail_through_half_lines_rotation_and_truncation(tmp_path):
    path = tmp_path / "posts.jsonl"
    path.write_bytes(line("one") + line("two")[:20])
    with closing(read_live(path, ReadOptions(), ReadLog(), tail=True)) as batches:
        assert wait_for(batches, 1) == ["one"]
        with path.open("ab") as file:
            file.write(line("two")[20:])
        path.rename(tmp_path / "posts.1")
        path.write_bytes(line("three"))
        assert wait_for(batches, 2) == ["two", "three"]
        path.write_bytes(line("four, which is longer"))
        assert wait_for(batches, 1) == ["four, which is longer"]


def test_a_recording_ends_at_its_end_whatever_is_bad(read):
    result = read(line("one") + b"{bad\n" * 5, reader=read_live)
    assert (result.texts, result.skipped) == (["one"], {"unreadable": 5})


def test_items_are_posts_or_batches(read):
    (batch,) = read([(1710618904, "five")]).batches
    frame = pa.table({"time": [1710618904], "text": ["four"]})
    items = [{"time": 1710618904, "text": "one"}, (1710618904, "two"), [(1710618904, "three")], frame, batch, 7]
    assert read(iter(items), reader=read_live).texts == ["one", "two", "three", "four", "five"]


def test_a_slow_iterable_gives_empty_batches_and_its_own_errors():
    items = queue.Queue()

    def posts():
        yield from iter(items.get, None)
        raise ConnectionResetError("gone")

    batches = read_live(posts(), ReadOptions(), ReadLog())
    assert until_silent(batches) == []
    items.put((1710618904, "one"))
    assert wait_for(batches, 1) == ["one"]
    items.put(None)
    with pytest.raises(ConnectionResetError):
        list(batches)


def test_tail_waits_for_a_file_to_appear(tmp_path):
    with closing(read_live(tmp_path / "later.jsonl", ReadOptions(), ReadLog(), tail=True)) as batches:
        assert until_silent(batches) == []
        (tmp_path / "later.jsonl").write_bytes(line("one"))
        assert wait_for(batches, 1) == ["one"]
