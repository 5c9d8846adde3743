import json
import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest

from fastsum import InputError
from fastsum.evaluate import Event, EventScore, events_missed, events_told, load_events, load_moments, score_events

SHARED = Path(__file__).parents[3] / "shared"


def test_worked_case(at, moment):
    events = [
        Event(at(0), "goal", words=("okafor", "scores|goal")),
        Event(at(600), "other", words=("save",)),
        Event(at(1200), "card", words=("brandt",)),
        Event(at(1800), "goal", words=("silva",)),
    ]
    moments = [
        moment(90, "Okafor's goal again"),  # told before, so no news
        moment(10, "Okafor!", "He scores"),
        moment(600, "What a save"),
        moment(1200, "Yellow card"),
        moment(1770, "Silva"),
    ]
    score = score_events([(moments, events)])
    assert score == EventScore(5, 3 / 5, 2 / 3, pytest.approx(12 / 19), 20, {"card": (0, 1), "goal": (2, 2)})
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
    assert bool(events_told(moment(seconds, *texts), [Event(at(0), "goal", words=(word,))])) == tells


def test_nothing_scores_zero():
    assert score_events([([], [])]) == EventScore(0, 0, 0, 0, None, {})


@pytest.mark.parametrize(
    "time",
    ["2024-03-16T19:00:00Z", "2024-03-16 20:00+01:00", "2024-03-16 19:00:00 UTC", "2024-03-16T14:00:00.000-0500"],
)
def test_loads_a_bare_list_as_people_save_it(tmp_path, at, time):
    written = json.dumps([{"time": time, "kind": "Goal", "words": "okafor"}], indent=1)
    (tmp_path / "e.json").write_text(written, encoding="utf-8-sig", newline="\r\n")
    assert load_events(tmp_path / "e.json") == (Event(at(0), "goal", "", ("okafor",)),)


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"time": "03/04/2024 19:00", "words": []}, "event 1: cannot read the time '03/04/2024 19:00'"),
        ({"time": "2024-03-16 19:00", "words": []}, "names no zone"),
        ({"time": "2024-03-16 19:00Z", "words": ["("]}, "no regular expression"),
        ({"time": "2024-03-16 19:00Z"}, "missing required field `words`"),
    ],
)
def test_refusals(tmp_path, event, message):
    (tmp_path / "e.json").write_text(json.dumps({"events": [event]}))
    with pytest.raises(InputError, match=message):
        load_events(tmp_path / "e.json")


@pytest.mark.skipif(not (SHARED / "bench/score.py").exists(), reason="the recordings in ../shared are absent")
def test_agrees_with_the_scorer_of_the_recordings(tmp_path):
    random = Random(0)
    files = []
    for path in sorted(SHARED.glob("matches/*.events.json")):
        moments = []
        for event in random.choices(load_events(path), k=60):
            words = [*re.findall(r"[a-z]+", " ".join(event.words).replace("\\b", "")), "É’", "x" * 270]
            sentences = [{"text": " ".join(random.choices(words, k=3)).title()} for _ in range(4)]
            time = event.time + timedelta(seconds=random.randrange(-150, 190, 10))
            moments.append({"time": time.isoformat(), "sentences": sentences})
        (tmp_path / path.name).write_text(json.dumps({"moments": moments}))
        files.append((tmp_path / path.name, path))
    command = [sys.executable, SHARED / "bench/score.py", *(path for pair in files for path in pair)]
    score = score_events((load_moments(summary), load_events(events)) for summary, events in files)
    assert 0.2 < score.f1 < 0.8
    assert json.loads(subprocess.check_output(command)) == {
        "moments": score.moments,
        **{name: round(getattr(score, name), 3) for name in ("precision", "recall", "f1")},
        "time_error_s": round(score.time_error_s),
        "told": {kind: f"{told}/{listed}" for kind, (told, listed) in score.told.items()},
    }
