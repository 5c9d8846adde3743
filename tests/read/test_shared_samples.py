"""The sample exports and real recordings in ../shared."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from fastsum.cli.main import main
from fastsum.read import ReadLog, ReadOptions, read_posts

SHARED = Path(__file__).parents[3] / "shared"
FORMATS = SHARED / "formats"
pytestmark = pytest.mark.skipif(not FORMATS.is_dir(), reason="../shared is absent")
FILES = json.loads((FORMATS / "files.json").read_text()) if FORMATS.is_dir() else {}


def essentials(posts):
    return sorted(
        (datetime.fromisoformat(post["time"]).replace(microsecond=0), post["text"], post["repost"], post["reply"])
        for post in posts
    )


@pytest.mark.parametrize("name", FILES)
def test_each_sample_gives_its_stated_result(name, capfd):
    status = main(["posts", str(FORMATS / name)])
    out, err = capfd.readouterr()
    stated = FILES[name]
    if "refused" in stated:
        assert status == 2
        assert stated["refused"] in err.replace(name, "").lower()
        return
    assert status == 0, err
    assert "PRIVATE-DM-MARKER" not in out + err
    found = essentials(map(json.loads, out.splitlines()))
    expected = essentials(json.loads((FORMATS / "expected.json").read_text(encoding="utf-8"))["posts"])
    if "same" in stated:
        assert found == expected
    else:
        assert len(found) == stated["posts"]
        if "no_seconds" in name:
            expected = sorted((time.replace(second=0), *rest) for time, *rest in expected)
        assert len(set(found) - set(expected)) <= 2


@pytest.mark.parametrize("path", sorted(SHARED.glob("matches/*.[cp][sa]*")), ids=lambda path: path.name)
def test_real_recordings_need_no_options(path):
    log = ReadLog()
    batches = list(read_posts(path, ReadOptions(), log))
    assert sum(len(batch.time) for batch in batches) > 500
    assert not log.skipped["unreadable"] + log.skipped["no_time"]
    if path.name.startswith("football"):
        assert all(batch.id is None for batch in batches)


EXPORTS = json.loads((SHARED / "exports/expected.json").read_text(encoding="utf-8")) if FORMATS.is_dir() else {}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_gives_its_stated_result(name, capfd):
    stated = EXPORTS[name]
    status = main(["posts", str(SHARED / "exports" / name), *stated.get("options", [])])
    out, err = capfd.readouterr()
    assert status == 2 * ("refused" in stated), err
    found = sorted(map(json.loads, out.splitlines()), key=lambda post: datetime.fromisoformat(post["time"]))
    for post, expected in zip(found, stated.get("posts", []), strict=True):
        text = " ".join(post["text"].split())
        post |= {
            "time": post["time"][:19] + "Z",
            "text": text,
            "holds": [p for p in expected.get("holds", ()) if p in text],
        }
        expected |= {"text": " ".join(expected.get("text", text).split())}
        assert {key: post[key] for key in expected} == expected
