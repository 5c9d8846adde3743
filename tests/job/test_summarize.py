import json
from datetime import timedelta

import numpy as np
import pandas
import polars
import pyarrow as pa
import pytest

import fastsum
from fastsum.clock import MINUTE
from fastsum.evaluate import load_events, score_events
from fastsum.job import plan
from fastsum.methods import DETECTORS, METHODS, RANKERS, VARIANTS
from tests.making import T0, joined, minute_of, score, table, times_of, with_times


@pytest.mark.parametrize("method", METHODS)
def test_the_same_summary_for_any_order_batches_and_threads(method, match):
    posts = with_times(match.posts, times_of(match.posts) // 1000 * 1000)  # so that there are ties
    mixed = posts.take(np.random.default_rng(1).permutation(len(posts)))
    expected = fastsum.summarize(posts, method=method, threads=1)
    assert expected.moments
    assert fastsum.summarize(pa.Table.from_batches(mixed.to_batches(3000)), method=method, threads=3) == expected


@pytest.mark.parametrize("convert", [polars.from_arrow, pa.Table.to_pandas, pa.Table.to_pylist])
def test_frames(convert, shuffled, summary):
    assert fastsum.summarize(convert(shuffled)).moments == summary.moments


def test_small_slices_find_the_same_spikes(match, monkeypatch):
    whole = fastsum.summarize(match.posts, method="nichols")
    monkeypatch.setattr(plan, "SLICE_POSTS", 5000)
    sliced = fastsum.summarize(match.posts, method="nichols")
    assert [(m.time, m.strength, m.posts) for m in sliced.moments] == [
        (m.time, m.strength, m.posts) for m in whole.moments
    ]


def test_small_slices_tell_the_same_events(match, monkeypatch):
    """Each slice chooses its own model and threshold, so the moments are not exactly the same."""
    monkeypatch.setattr(plan, "SLICE_POSTS", 5000)
    result = score(fastsum.summarize(match.posts).moments, match)
    assert result.recall == 1
    assert result.precision >= 0.8


@pytest.mark.parametrize("ranker", RANKERS)
@pytest.mark.parametrize("detector", DETECTORS)
def test_any_detector_with_any_ranker_tells_the_goals(detector, ranker, match):
    moments = fastsum.summarize(match.posts, detector=detector, ranker=ranker).moments
    if detector == "interval":
        assert len(moments) == 26
    else:
        assert score(moments, match).told["goal"] == (3, 3)


def test_a_detector_may_give_fractions_of_a_millisecond(match):
    times = match.posts["created_at"].cast("int64").to_numpy()
    start, end = times[20_000] + 0.5, times[21_000] + 0.5
    (moment,) = fastsum.summarize(match.posts, detector=lambda *_: [fastsum.Event(start, start, end)]).moments
    assert moment.posts == ((start <= times) & (times < end)).sum()


def test_a_users_own_detector_and_ranker(match):
    def busiest(part, settings):
        time = part.minute(part.volume.argmax())
        yield fastsum.Event(time, time, time + MINUTE)

    def shortest(window):
        return sorted(window.sentences(), key=lambda span: len(window.text(span)))

    summary = fastsum.summarize(match.posts, detector=busiest, ranker=shortest, sentences=1)
    assert [(minute_of(m), len(m.sentences[0].text)) for m in summary.moments] == [(113, 3)]
    assert json.loads(summary.to_json())["settings"]["ranker"] == "shortest"


def test_compare_gives_what_each_method_gives_alone(match):
    trials = fastsum.compare(match.posts)
    assert [trial.name for trial in trials] == list(VARIANTS)
    for trial in trials:
        assert trial.summary == fastsum.summarize(match.posts, **VARIANTS[trial.name]), trial.name


def test_filters_and_their_counts(match):
    since = match.posts["created_at"][0].as_py() + timedelta(minutes=60)
    summary = fastsum.summarize(match.posts, since=since, keywords=["QUILLO", "#pies"])
    later = [row["text"].lower() for row in match.posts.to_pylist() if row["created_at"] >= since]
    matching = sum("quillo" in text or "pies" in text for text in later)
    assert summary.counts.read == len(match.posts)
    assert summary.counts.dropped["time_range"] == len(match.posts) - len(later)
    assert summary.counts.dropped["keyword"] == len(later) - matching


def test_the_strongest_moments_come_in_order_of_time(match, summary):
    goals = tuple(moment for moment in summary.moments if "scores" in moment.sentences[0].text)
    assert fastsum.summarize(match.posts, moments=3).moments == goals


def test_one_side(match):
    texts = dict(zip(map(str, match.posts["id"].to_pylist()), match.posts["text"].to_pylist(), strict=True))
    posts = match.posts.drop_columns("author")
    sentences = [s for moment in fastsum.summarize(posts, sides="solvenna").moments for s in moment.sentences]
    sentences = [sentence for sentence in sentences if sentence.id]  # a repost has none
    assert len(sentences) > 5
    assert all("Solvenna" in texts[sentence.id] for sentence in sentences)


def test_a_platforms_language_label_counts(match):
    labelled = match.posts.append_column("lang", pa.array(["es"] * len(match.posts)))
    dropped = [fastsum.summarize(posts, language="en").counts.dropped["language"] for posts in (match.posts, labelled)]
    assert dropped[1] > 1.3 * dropped[0]


def test_keyword_corpus(match, match_folder):
    summary = fastsum.summarize(
        fastsum.simulate(seed=5).posts, method="nichols", keyword_corpus=match_folder / "match.csv"
    )
    assert len(summary.moments) >= 6
    assert summary.settings["keyword_corpus"] == ["match.csv"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "times",
    [[T0], [T0] * 500, T0 + np.arange(6000) * 1000, [T0, T0 + 10**12]],
    ids=["one", "one minute", "flat", "two"],
)
def test_nothing_to_find(method, times):
    summary = fastsum.summarize(table(times, [f"post number {n}" for n in range(len(times))]), method=method)
    assert summary.moments == ()
    assert summary.note.startswith("Nothing stood out")
    assert "Nothing stood out" in str(summary)


def test_a_stray_date_changes_nothing(match):
    strays = table([T0 - 10**12 // 2, T0 + 2 * 10**12], ["early", "late"])
    summary = fastsum.summarize(joined(match.posts, strays))
    assert summary.moments == fastsum.summarize(joined(match.posts)).moments
    assert summary.counts.dropped["outside_stretches"] == 2


def test_when_the_filter_leaves_nothing_the_note_says_so(match):
    assert fastsum.summarize(match.posts, keywords="zebra").note == "No post was left after filtering by keywords."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keyword": "x"}, "did you mean 'keywords'"),
        ({"method": "best"}, "bursts, nichols, ltc"),
        ({"sentences": 0}, "whole number from 1"),
        ({"sensitivity": float("nan")}, "a number from 0.1"),
        ({"since": "yesterday"}, "write a time such as"),
        ({"since": "2025-01-02", "until": "2025-01-01"}, "must be before"),
        ({"terms": "chess"}, "baseball, cricket, football"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(fastsum.InputError, match=message):
        fastsum.summarize(pandas.DataFrame({"time": ["2025-01-01 10:00"], "text": ["hello there"]}), **options)


@pytest.mark.parametrize(
    ("sport", "method", "least"),
    [
        ("football", "nichols", 0.62),
        ("cricket", "nichols", 0.68),
        ("football", "bursts", 0.85),
        ("football", "ltc", 0.43),
    ],
)
def test_quality_on_the_real_recordings(shared, sport, method, least):
    pairs = [
        (fastsum.summarize(path, method=method).moments, load_events(str(path).replace(".csv.gz", ".events.json")))
        for path in (shared / "matches").glob(f"{sport}-*.csv.gz")
    ]
    assert score_events(pairs).f1 >= least


@pytest.mark.parametrize(
    ("kind", "least"), [("cricket", 0.64), ("keynote", 0.66), ("broadcast", 0.72), ("story", 0.69), ("languages", 0.54)]
)
def test_the_default_on_every_kind_of_event(shared, kind, least):
    """A guard against code that no longer fits its models: they were trained on most of these recordings."""
    pairs = [
        (fastsum.summarize(path.with_name(json.loads(path.read_bytes())["posts"])).moments, load_events(path))
        for path in (shared / "corpus" / kind).glob("*.events.json")
    ]
    assert score_events(pairs).f1 >= least


def test_the_first_papers_nine_moments(shared):
    assert len(fastsum.summarize(shared / "matches/football-usa-slovenia-2010.csv.gz", method="nichols").moments) == 9


@pytest.mark.parametrize(("precision", "step"), [(1, 3600), (24 * 60 * MINUTE, 86_400)])
def test_a_slow_storys_volume_has_long_steps(precision, step, random):
    times = (T0 + random.integers(21 * 24 * 60 * MINUTE, size=1000)) // precision * precision
    (stretch,) = fastsum.summarize(table(times, ["more news"] * 1000), method="nichols").stretches
    assert (stretch.step, sum(stretch.volume)) == (step, 1000)
