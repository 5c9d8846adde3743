import json
import os
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pyarrow.csv
import pytest

import fastsum
from fastsum.clock import HOUR, MINUTE, SECOND, from_datetime, to_datetime
from fastsum.job.live import arrivals, record
from fastsum.job.live import follower as live
from tests.making import T0, minute_of, score, table, times_of, with_times


@pytest.fixture(scope="module")
def small():
    return fastsum.simulate(12_000)


@pytest.fixture(scope="module")
def reported(small):
    return list(fastsum.follow(small.posts))


def jittered(posts, seconds):
    return posts.take(
        np.argsort(times_of(posts) + np.random.default_rng(0).integers(seconds * SECOND, size=len(posts)))
    )


def test_every_event_is_reported_within_a_minute_or_so(match):
    moments = list(fastsum.follow(match.posts))
    assert score(moments, match).f1 >= 0.85
    assert all(timedelta(0) < moment.reported - moment.time < timedelta(seconds=65) for moment in moments)


@pytest.mark.parametrize("method", ["bursts", "nichols", "ltc"])
def test_cutting_the_input_changes_nothing_reported_before_the_cut(method, small, random):
    posts = jittered(small.posts, 15)
    whole = list(fastsum.follow(posts, method=method))
    point = random.choice(whole).reported + timedelta(seconds=int(random.integers(1, 200)))
    cut = posts[: np.argmax(times_of(posts) > from_datetime(point) + 20 * SECOND)]
    before = [moment for moment in whole if moment.reported <= point]
    assert before
    assert list(fastsum.follow(cut, method=method))[: len(before)] == before


@pytest.mark.parametrize("options", [{}, {"method": "nichols"}, {"max_rate": 100}])
def test_batch_size_changes_nothing(options, small, monkeypatch):
    posts = jittered(small.posts, 15)
    whole = list(fastsum.follow(posts, **options))
    monkeypatch.setattr(live, "MOST_WAITING", 0)
    assert list(fastsum.follow(iter(posts.to_batches(61)), **options)) == whole


def test_single_posts(small, reported):
    assert list(fastsum.follow(iter(small.posts.to_pylist()))) == reported


def test_late_posts_count_and_keep_their_own_times(small):
    follower = fastsum.follow(jittered(small.posts, 30), keep=True)
    moments = list(follower)
    assert score(moments, small).told["goal"] == (3, 3)
    assert "late" not in follower.summary().counts.dropped
    times = dict(zip(map(str, small.posts["id"].to_pylist()), small.posts["created_at"].to_pylist(), strict=True))
    own = [sentence for moment in moments for sentence in moment.sentences if sentence.id]  # a repost has none
    assert [sentence.time for sentence in own] == [times[sentence.id] for sentence in own] != []


@pytest.mark.parametrize(
    ("rows", "offset"),
    [
        ([0], 10**12),
        ([3000], 100 * SECOND),
        ([5, 4000, 4001], 10**12),
        ([4000], -(10**11)),
        (range(3000, 3030), 10**12),
    ],
)
def test_far_off_clocks_do_not_move_the_streams_time(rows, offset, small, reported):
    times = times_of(small.posts).copy()
    times[list(rows)] += offset
    moments = list(fastsum.follow(with_times(small.posts, times)))
    assert set(map(minute_of, reported)) - set(map(minute_of, moments)) <= {41}  # the quiet card, if the clock was lost


def test_a_reconnect_and_its_backlog_are_no_moment(small, reported):
    times = times_of(small.posts)
    held_up = (times > T0 + 62 * MINUTE) & (times < T0 + 67 * MINUTE)
    moments = fastsum.follow(with_times(small.posts, np.where(held_up, T0 + 67 * MINUTE, times)))
    assert list(map(minute_of, moments)) == list(map(minute_of, reported))


def test_a_silence_closes_the_open_moment_once(small, reported, monkeypatch):
    monkeypatch.setattr(arrivals, "SILENCE_SECONDS", 0.01)
    split = np.searchsorted(times_of(small.posts), from_datetime(reported[1].time) + 25 * SECOND)
    heard = threading.Event()

    def source():
        yield small.posts[:split]
        assert heard.wait(60)
        yield small.posts[split:]

    minutes = []
    for moment in fastsum.follow(source()):
        minutes.append(minute_of(moment))
        if len(minutes) == 2:
            heard.set()
    assert minutes == pytest.approx(list(map(minute_of, reported)), abs=1)


def test_a_season_keeps_little_and_tells_each_match(small, reported):
    days = (with_times(small.posts, times_of(small.posts) + day * 24 * HOUR) for day in range(3))
    follower = fastsum.follow(days, keep=True)
    moments = list(follower)
    assert [moment.time - timedelta(days=2) for moment in moments[-len(reported) :]] == [m.time for m in reported]
    summary = follower.summary()
    assert [replace(moment, stretch=0) for moment in summary.moments] == moments
    assert [moment.stretch for moment in summary.moments] == sorted(list(range(3)) * len(reported))


def test_a_replay_waits_as_its_speed_says(monkeypatch):
    slept = []
    monkeypatch.setattr(arrivals, "time", type("Time", (), {"monotonic": lambda: sum(slept), "sleep": slept.append}))
    assert list(fastsum.follow(table(T0 + np.arange(620) * SECOND, ["hello there"] * 620), speed=60)) == []
    assert sum(slept) == pytest.approx(10, abs=0.3)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_pipe_with_a_bad_line_then_ctrl_c(small, reported, tmp_path):
    early = small.posts.filter(times_of(small.posts) < from_datetime(reported[1].reported) + SECOND * 10)
    lines = [json.dumps(row, default=str) for row in early.to_pylist()]
    lines.insert(500, '{"text": "cut of')
    command = [sys.executable, "-m", "fastsum", "follow", "-", "-f", "json", "-o", tmp_path / "all.json"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        print(*lines, sep="\n", file=process.stdin, flush=True)
        printed = [json.loads(process.stdout.readline()) for _ in range(2)]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        assert "Traceback" not in process.stderr.read()
    assert printed == [moment.to_dict() for moment in reported[:2]]
    saved = fastsum.load(tmp_path / "all.json")
    assert (list(saved.moments), saved.counts.dropped["unreadable"]) == (reported[:2], 1)


def test_the_end_of_a_file_flushes_the_open_moment(small, reported, tmp_path, run):
    end = from_datetime(reported[1].time) + 25 * SECOND
    pyarrow.csv.write_csv(small.posts.filter(times_of(small.posts) < end), tmp_path / "cut.csv")
    status, output, _ = run("follow", tmp_path / "cut.csv", "-f", "json")
    last = json.loads(output.splitlines()[-1])
    assert (status, len(output.splitlines())) == (0, 2)
    assert last["time"] < last["reported"] <= to_datetime(end).isoformat()


def test_pages_newest_first_give_the_same_moments(small, reported):
    times = times_of(small.posts)
    moments = list(fastsum.follow(small.posts.take(np.lexsort((-times, times // MINUTE)))))
    assert [replace(moment, reported=None) for moment in moments] == [replace(m, reported=None) for m in reported]


def test_after_the_clock_steps_back_moments_have_their_posts_times(small):
    times = times_of(small.posts)
    moments = list(fastsum.follow(with_times(small.posts, times - HOUR * (times > T0 + 82 * MINUTE))))
    assert all(abs(moment.sentences[0].time - moment.time) < timedelta(minutes=3) for moment in moments)
    assert all(timedelta(0) < moment.reported - moment.time < timedelta(minutes=3) for moment in moments)
    stepped = next(n for n in range(1, len(moments)) if moments[n].time < moments[n - 1].time)
    moments[stepped:] = [replace(moment, time=moment.time + timedelta(hours=1)) for moment in moments[stepped:]]
    assert score(moments, small).told["goal"] == (3, 3)


def test_posts_that_come_twice_report_no_moment_twice(small, reported):
    first, end = times_of(small.posts).searchsorted(T0 + np.array([80, 90]) * MINUTE)
    moments = fastsum.follow(iter([small.posts[:end], small.posts[first:]]))
    assert [minute_of(moment) for moment in moments].count(84) == 1


def test_the_latest_summary_is_bounded_and_counts_everything(small, reported, monkeypatch):
    monkeypatch.setattr(record, "LATEST_MOMENTS", 2)
    monkeypatch.setattr(record, "LATEST_MINUTES", 40)
    follower = fastsum.follow(small.posts)
    assert follower.latest().counts.read == 0
    list(follower)
    latest = follower.latest()
    assert (list(latest.moments), latest.counts.read) == (reported[-2:], len(small.posts))
    assert latest.stretches[0].end - latest.stretches[0].start == timedelta(minutes=40)


def test_a_run_without_moments_names_the_cause(small, tmp_path, run):
    pyarrow.csv.write_csv(small.posts, path := tmp_path / "posts.csv")
    assert "filtering by keywords" in run("follow", path, "--keyword", "zebra")[2]
    rows = np.arange(900)
    times = T0 + rows * SECOND - HOUR * ((rows >= 100) & (rows % 4 > 0))
    pyarrow.csv.write_csv(table(times, ["hello there"] * 900), path)
    notices = run("follow", path)[2]
    assert "No moment was found" in notices
    assert "600 too late" in notices
    assert "stood out" not in notices


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_closing_the_terminal_keeps_the_summary(small, reported, tmp_path):
    end = from_datetime(reported[1].time) + 25 * SECOND
    pyarrow.csv.write_csv(small.posts.filter(times_of(small.posts) < end), tmp_path / "posts.csv")
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "fastsum", "follow", "posts.csv", "--tail", "-f", "json", "-o", "all.json"]
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, cwd=tmp_path) as process:
        os.close(terminal)
        with open(screen, "rb") as lines:  # noqa: PTH123
            next(line for line in lines if line.startswith(b"{"))
            process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGHUP)
        assert process.wait(60) == 0
    assert len(fastsum.load(tmp_path / "all.json").moments) == 2
