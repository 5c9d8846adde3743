import json
import re

from fastsum import models

FILES = sorted(models.shipped().folder.rglob("*.json"))


def test_the_models_are_small():
    assert 0 < sum(file.stat().st_size for file in FILES) < 2_000_000


def test_they_hold_no_name_from_the_recordings_labels(shared):
    """Labels of goals, cards and wickets are players' names. A few of those are ordinary words too."""
    events = [event for file in shared.glob("*/**/*.events.json") for event in json.loads(file.read_bytes())["events"]]
    labels = " ".join(event["label"] for event in events if event["kind"] in ("goal", "yellow_card", "wicket"))
    names = {name.lower() for name in re.findall(r"\b[A-Z][a-z]{3,}", labels)}
    names |= {"apple", "boston", "brazil", "google", "iphone", "obama", "twitter", "youtube"}
    known = set(json.loads((models.shipped().folder / "words/en.json").read_bytes())["words"].split())
    assert len(names) > 200
    assert names & known <= {"blind", "green", "head", "hope", "little", "mark", "salt", "will", "wood"}
