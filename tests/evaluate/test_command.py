import json
from pathlib import Path

import pytest

from fastsum.cli.main import main

MOMENT = {"time": "2024-03-16T19:00:10Z", "sentences": [{"text": "Okafor scores"}]}
EVENTS = [
    {"time": "2024-03-16T19:00:00Z", "kind": "goal", "words": ["okafor"]},
    {"time": "2024-03-16T19:30:00Z", "kind": "card", "label": "Brandt\x1b", "words": ["brandt"]},
]


@pytest.fixture
def evaluate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("s.json").write_text(json.dumps({"moments": [MOMENT]}))
    Path("live.jsonl").write_text(f"{json.dumps(MOMENT)}\n" * 2)
    Path("e.json").write_text(json.dumps({"events": EVENTS}))
    Path("a.txt").write_text("Okafor scores")
    Path("b.txt").write_text("Okafor heads it in")
    return lambda arguments: (main(["evaluate", *arguments.split()]), *capsys.readouterr())


def test_events_table(evaluate):
    assert evaluate("s.json --events e.json")[1].splitlines() == [
        "Moments                 1",
        "Precision           1.000",
        "Recall              0.500",
        "F1                  0.667",
        "First-sentence F1   0.667",
        "Median time error    10 s",
        "",
        "Key events           Told",
        "card               0 of 1",
        "goal               1 of 1",
        "",
        "Missed (times in UTC)",
        "Sat 16 Mar 2024 19:30:00  card: Brandt",
    ]


def test_pairs_are_pooled(evaluate):
    score = json.loads(evaluate("s.json --events e.json live.jsonl --events e.json --format json")[1])
    assert (score["moments"], score["precision"], score["told"]) == (3, 2 / 3, {"card": [0, 2], "goal": [2, 2]})


def test_references_may_follow_one_option(evaluate):
    assert evaluate("s.json --reference a.txt b.txt") == evaluate("s.json --reference a.txt --reference b.txt")
    assert "ROUGE-1       0.750   0.500  0.600" in evaluate("s.json --reference a.txt b.txt")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("s.json", "give --events FILE or --reference FILE"),
        ("s.json s.json --events e.json", "each summary needs one"),
        ("e.json --events s.json", "missing required field `moments`"),
        ("a.txt --events e.json", "not valid JSON"),
        ("s.json --reference none.txt", "cannot read none.txt"),
    ],
)
def test_refusals(evaluate, arguments, message):
    status, _, error = evaluate(arguments)
    assert (status, message in error, error.count("\n")) == (2, True, 1)
