import json
from dataclasses import replace
from datetime import UTC, datetime
from importlib.resources import files

import jsonschema
import msgspec
import pytest

from fastsum import InputError, Summary, load
from fastsum.summary import Burst, Counts

# The docs give this place, so programs depend on it.
SCHEMA = json.loads(files("fastsum.render").joinpath("summary.schema.json").read_text(encoding="utf-8"))


def holds(new, old):
    if isinstance(old, dict):
        return all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_format_version_1_loads_whole(summary, saved):
    goal = summary.moments[0]
    assert goal.time == datetime(2024, 3, 16, 19, 4, 10, tzinfo=UTC)
    assert goal.sentences[0].id == "1769000000000000001"
    assert goal.bursts[0] == Burst("Okafor", 212, 1.5)
    assert summary.counts == Counts(1250, {"repost": 20, "spam": 10}, 5)
    assert holds(summary.to_dict(), json.loads(saved.read_bytes()))


def test_schema_matches_the_dataclasses(summary):
    def shapes(schema):
        return {name: (shape["properties"], shape["required"]) for name, shape in schema["$defs"].items()}

    assert shapes(SCHEMA) == shapes(json.loads(json.dumps(msgspec.json.schema(Summary))))
    jsonschema.validate(json.loads(summary.to_json()), SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(summary.to_dict() | {"moments": [{}]}, SCHEMA)


def test_json_is_in_utc_unless_a_zone_is_asked_for(summary, tmp_path):
    summary = replace(summary, settings={"timezone": "Asia/Tokyo"})
    assert json.loads(summary.to_json())["moments"][0]["time"] == "2024-03-16T19:04:10Z"
    summary.save(tmp_path / "india.json", timezone="Asia/Kolkata")
    assert '"2024-03-17T00:34:10+05:30"' in (tmp_path / "india.json").read_text(encoding="utf-8")
    assert load(tmp_path / "india.json").to_json() == summary.to_json()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_loads_as_windows_saves_it(summary, tmp_path, encoding):
    (tmp_path / "s.json").write_text(summary.to_json(), encoding=encoding, newline="\r\n")
    assert load(tmp_path / "s.json") == summary


def test_json_escapes_what_a_terminal_obeys_and_loses_nothing(saying):
    text = "a\x1b[2J\x9b2J\x7f\u202e é"
    written = saying(text).to_json()
    assert not set(written) & set("\x1b\x9b\x7f\u202e")
    assert json.loads(written)["moments"][0]["sentences"][0]["text"] == text


def test_a_file_name_that_is_not_unicode(summary):
    assert json.loads(replace(summary, sources=("caf\udce9.csv",)).to_json())["sources"] == ["caf .csv"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 3', "format_version 3.*upgrade"),
        ('"moments"', '"other"', "missing required field `moments`"),
        ('"posts": 410', '"posts": "many"', r"moments\[0\].posts"),
        ("19:04:10Z", "19:04:10", "no offset"),
        ("2024-03-16T19:04:10Z", "0001-01-01T00:00:00+05:00", "out of range"),
        ('"stretch": 1', '"stretch": 2', "stretch 2, which is not listed"),
        ('"step": 60', '"step": 0', "impossible step"),
        ("280,", "-280,", "no count of posts"),
        ('"counts"', "counts", "not valid JSON"),
        ("Okafor heads", "\\ud83d", "not valid JSON"),
    ],
)
def test_refuses_a_damaged_file_by_its_cause(saved, tmp_path, old, new, message):
    (tmp_path / "s.json").write_bytes(saved.read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(InputError, match=message):
        load(tmp_path / "s.json")


def test_refuses_a_missing_or_binary_file(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        load(tmp_path / "s.json")
    (tmp_path / "s.json").write_bytes(b"\x1f\x8b\x08\x08")
    with pytest.raises(InputError, match="not UTF-8"):
        load(tmp_path / "s.json")
