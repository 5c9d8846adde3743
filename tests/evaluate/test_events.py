import json
import re
import runpy
from datetime import timedelta
from random import Random

import pytest

from fastsum import InputError
from fastsum.evaluate import EventScore, KnownEvent, events_missed, events_told, load_events, load_moments, score_events


def test_worked_case(at, moment):
    events = [
        KnownEvent(at(0), "goal", words=("okafor", "scores|goal")),
        KnownEvent(at(600), "other", words=("save",)),
        KnownEvent(at(1200), "card", words=("brandt",)),
        KnownEvent(at(1800), "goal", words=("silva",)),
    ]
    moments = [
        moment(90, "Okafor's goal again"),  # told before, so no news
        moment(10, "Okafor!", "He scores"),
        moment(600, "What a save"),
        moment(1200, "Yellow card"),
        moment(1770, "Silva"),
    ]
    score = score_events([(moments, events)])
    f1 = pytest.approx(12 / 19)
    assert score == EventScore(5, 3 / 5, 2 / 3, f1, 20, {"card": (0, 1), "goal": (2, 2)}, f1)
    assert score_events([(moments[1:2], events[:1])]).first_f1 == 0
    assert events_told(moments[0], events) == [events[0]]
    assert events_missed(moments, events) == [events[2]]
    assert score_events([(moments, events), ([], events)]).recall == 2 / 6


@pytest.mark.parametrize(
    ("seconds", "texts", "word", "tells"),
    [
        (-120, ["goal"], "goal", True),
        (-121, ["goal"], "goal", False),
        (150, ["goal"], "goal", True),
        (151, ["goal"], "goal", False),
        (0, ["a", "b", "c", "goal"], "goal", False),
        (0, ["x" * 277 + "goal"], "goal", False),
        (0, ["MÜLLER"], "muller", True),
        (0, ["Muller"], "Müller", True),
        (0, ["we’re off"], "were off", True),
        (0, ["ГОЛ!"], "гол", True),
    ],
)
def test_what_tells_an_event(at, moment, seconds, texts, word, tells):
    assert bool(events_told(moment(seconds, *texts), [KnownEvent(at(0), "goal", words=(word,))])) == tells


def test_nothing_scores_zero():
    assert score_events([([], [])]) == EventScore(0, 0, 0, 0, None, {}, 0)


@pytest.mark.parametrize(
    "time",
    ["2024-03-16T19:00:00Z", "2024-03-16 20:00+01:00", "2024-03-16 19:00:00 UTC", "2024-03-16T14:00:00.000-0500"],
)
def test_loads_a_bare_list_as_people_save_it(tmp_path, at, time):
    written = json.dumps([{"time": time, "kind": "Goal", "words": "okafor"}], indent=1)
    (tmp_path / "e.json").write_text(written, encoding="utf-8-sig", newline="\r\n")
    assert load_events(tmp_path / "e.json") == (KnownEvent(at(0), "goal", "", ("okafor",)),)


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"time": "03/04/2024 19:00", "words": []}, "event 1: cannot read the time '03/04/2024 19:00'"),
        ({"time": "2024-03-16 19:00", "words": []}, "names no zone"),
        ({"time": "2024-03-16 19:00Z", "words": ["("]}, "no regular expression"),
        ({"time": "2024-03-16 19:00Z", "words": [], "early_s": -600}, "no time lies within"),
        ({"time": "2024-03-16 19:00Z", "words": [], "late_s": "1h"}, "late_s"),
        ({"time": "2024-03-16 19:00Z"}, "missing required field `words`"),
    ],
)
def test_refusals(tmp_path, event, message):
    (tmp_path / "e.json").write_text(json.dumps({"events": [event]}))
    with pytest.raises(InputError, match=message):
        load_events(tmp_path / "e.json")


def test_an_event_may_set_its_own_window(tmp_path, at, moment):
    (tmp_path / "e.json").write_text(json.dumps([{"time": str(at(0)), "words": "toll", "early_s": 0, "late_s": 7200}]))
    events = load_events(tmp_path / "e.json")
    assert [len(events_told(moment(lag, "toll"), events)) for lag in (-1, 0, 7200, 7201)] == [0, 1, 1, 0]


def test_agrees_with_the_scorer_of_the_recordings(shared, tmp_path):
    theirs, random = runpy.run_path(str(shared / "bench/score.py"))["score"], Random(0)
    scores = []
    for path in sorted([*shared.glob("matches/*.events.json"), *shared.glob("corpus/*/*.events.json")]):
        events, moments = load_events(path), []
        for event in random.choices(events, k=30):
            words = [*re.findall(r"[^\W_]+", re.sub(r"\\\w", " ", " ".join(event.words))), "É’", "😮", "x" * 270]
            sentences = [{"text": " ".join(random.choices(words, k=3)).title()} for _ in range(4)]
            lag = random.choice([-event.early_s - 1, -event.early_s, 0, 10, event.late_s, event.late_s + 1])
            moments.append({"time": (event.time + timedelta(seconds=lag)).isoformat(), "sentences": sentences})
        (tmp_path / "s.json").write_text(json.dumps({"moments": moments}))
        scores.append(score := score_events([(load_moments(tmp_path / "s.json"), events)]))
        written = [(moments, json.loads(path.read_text(encoding="utf-8"))["events"])]
        assert round(score.first_f1, 3) == theirs(written, 1)["f1"]
        assert theirs(written) == {
            "moments": score.moments,
            **{name: round(getattr(score, name), 3) for name in ("precision", "recall", "f1")},
            "time_error_s": score.time_error_s and round(score.time_error_s),
            "told": {kind: f"{told}/{listed}" for kind, (told, listed) in score.told.items()},
        }
    assert sum(0 < score.first_f1 < score.f1 for score in scores) > len(scores) / 2
