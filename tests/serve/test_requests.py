"""The workbench's server, asked as its page asks, and as nothing should."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

import fastsum
from fastsum.summary.formats import FORMATS

SECOND_HALF = {"since": "2025-05-17T20:00:00Z", "until": "2025-05-17T21:00:00Z"}


def window_of(moment):
    return dict(
        zip(("since", "until"), (datetime.fromtimestamp(t, UTC).isoformat() for t in moment["window"]), strict=True)
    )


def strongest(moments):
    return max(moments, key=lambda moment: moment["strength"])


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ({}, {"moments": 30}),
        (SECOND_HALF | {"keyword": "BRAvSOL", "moments": 2}, SECOND_HALF | {"keywords": ["BRAvSOL"], "moments": 2}),
        ({"keyword": "BRAvSOL", "moments": "all"}, {"keywords": ["BRAvSOL"]}),
    ],
)
def test_a_question_is_summarized_as_a_fresh_run_would(client, match_folder, question, options):
    fresh = fastsum.summarize(match_folder / "match.csv", **options)
    assert client.json("/export", format="json", **question)["moments"] == fresh.to_dict()["moments"] != []
    assert len(client.moments(**question)) == len(fresh.moments)


def test_a_span_has_the_moments_of_a_fresh_run(client, match_folder):
    fresh = fastsum.summarize(match_folder / "match.csv", **SECOND_HALF).to_dict()["moments"]
    shown = client.json("/export", moments="all", **SECOND_HALF)["moments"]
    assert [moment for moment in shown if moment in fresh] == fresh != []


def test_the_chart_counts_the_span_and_each_word_in_the_same_steps(client, archive):
    data = client.json("/view", curve=["goal", "no-such-word"], **SECOND_HALF)["data"]
    ((volume,), (goal, nothing)) = data["volume"], data["curves"]
    assert volume["width"] == 3600
    for rates, words in ((volume["rates"], []), (goal["rates"][0], ["goal"])):
        assert sum(rates) * volume["step"] / 60 == archive.posts(keywords=words, **SECOND_HALF).total
    assert nothing["rates"] == [[0] * len(volume["rates"])]


def test_a_span_without_posts_says_so(client):
    view = client.json("/view", since="2001-01-01", until="2001-01-02", curve="goal")
    assert (view["data"]["moments"], view["data"]["volume"]) == ([], [])
    assert "No post was left" in view["regions"]["timeline"]


def test_posts_come_a_page_at_a_time(client, archive):
    first, second = (client.json("/posts", search="goal", page=page, **SECOND_HALF) for page in (1, 2))
    found = archive.posts(search="goal", limit=100, **SECOND_HALF)
    assert [post[0] for post in first["posts"] + second["posts"]] == [post.text for post in found.posts]
    assert (second["first"], second["total"]) == (51, found.total)
    assert client.json("/posts", page=999_999)["posts"] == []


def test_edits_survive_a_new_question_and_a_restart_and_are_undone_in_turn(start):
    client = start()
    before = client.moments()
    best = strongest(client.moments(**SECOND_HALF))
    retitled = client.edit("retitle", SECOND_HALF, moment=best["id"], title="The one to read")
    assert "The one to read" in [moment["title"] for moment in retitled["moments"]]
    first, second, *_ = (moment for moment in client.moments() if moment["title"] != "The one to read")
    client.edit("title", title="Cup final")
    client.edit("merge", moment=first["id"], other=second["id"])
    client.edit("drop", moment=first["id"])

    client = start()
    exported = client.json("/export", format="json")
    assert (exported["title"], len(exported["moments"])) == ("Cup final", len(before) - 2)
    assert [edit["action"] for edit in exported["edits"]] == ["retitle", "title", "merge", "drop"]
    assert [moment["title"] for moment in exported["moments"]].count("The one to read") == 1
    assert [client.edit("undo")["lastEdit"] for _ in range(4)] == ["merge", "title", "retitle", None]
    assert client.moments() == before


def test_a_quote_is_one_of_the_moments_posts_word_for_word(client):
    goal = strongest(client.moments())
    posts = client.json("/posts", **window_of(goal))
    quoted = {author for _, _, _, author, _ in goal["sentences"]}
    key, text = next(
        (k, post[0]) for k, post in zip(posts["keys"], posts["posts"], strict=True) if post[3] not in quoted
    )
    client.edit("quote", moment=goal["id"], post=key)
    assert strongest(client.json("/export")["moments"])["sentences"][0]["text"] == text
    client.edit("quote", moment=goal["id"], place=len(goal["sentences"]))  # the old quote is now the first further post
    assert strongest(client.moments())["sentences"][0] == goal["sentences"][0]

    elsewhere = client.json("/posts")["keys"][0]
    for forged in ({"post": elsewhere}, {"post": 10**9}, {"place": 99}, {"place": -1}, {"place": 1, "text": "Made up"}):
        assert client.request("/edit", json.dumps({"action": "quote", "moment": goal["id"]} | forged))[0] == 400


def test_a_moment_is_added_from_a_post_or_kept_from_another_view(client):
    posts = client.json("/posts")
    added = client.edit("add", post=posts["keys"][0], title="Before the start")["moments"][0]
    assert (added["title"], added["isEdited"]) == ("Before the start", True)
    weakest = min(client.moments()[1:], key=lambda moment: moment["strength"])
    assert weakest["id"] not in [moment["id"] for moment in client.moments(moments=1)]
    client.edit("add", moment=weakest["id"])
    assert weakest["id"] in [moment["id"] for moment in client.moments(moments=1)]


def test_edits_made_at_once_are_all_kept(client):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: client.edit("title", title=f"Title {number}"), range(8)))
    assert len(client.json("/export")["edits"]) == 8


def test_an_edit_that_cannot_be_saved_is_refused_and_loses_no_other(client, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    client.edit("title", title="Kept")
    monkeypatch.setattr("pathlib.Path.replace", fail)
    status, answer = client.request("/edit", '{"action": "title", "title": "Lost"}')
    assert (status, b"No space left" in answer, client.json("/export")["title"]) == (400, True, "Kept")


@pytest.mark.parametrize("format", FORMATS)
def test_export_is_what_the_summary_saves(client, archive, tmp_path, format):
    client.edit("title", title="Cup final")
    archive.summarize(moments=30).titled("Cup final").anonymized().save(tmp_path / "saved", format=format)
    assert client.request("/export", format=format, anonymize="true") == (200, (tmp_path / "saved").read_bytes())


def test_an_anonymized_workbench_shows_no_account_anywhere(start):
    named, anonymous = start(), start(anonymize=True)
    for path in ("/view", "/posts", "/export"):
        assert b'"fan' in named.request(path)[1]
        assert not any(secret in anonymous.request(path)[1] for secret in (b'"fan1', b"@fan", b"match.csv"))


@pytest.mark.parametrize("path", ["/", "/view", "/posts", "/export", "/edit", "/other"])
def test_every_address_needs_the_token_this_host_and_this_origin(client, path):
    body = '{"action": "title", "title": "Theirs"}' if path == "/edit" else None
    port = client.host.split(":")[1]
    for wrong in (
        {"token": []},
        {"token": client.token[:-1]},
        {"token": "é"},
        {"headers": {"Host": f"other.example:{port}"}},
        {"headers": {"Origin": "http://other.example"}},
        {"headers": {"Origin": "null"}},
    ):
        assert client.request(path, body, **wrong)[0] == 403
    assert client.json("/export", headers={"Origin": f"http://{client.host}"})["edits"] == []


@pytest.mark.parametrize(
    ("path", "body", "fields", "status", "message"),
    [
        ("/view", None, {"since": "yesterday"}, 400, "since cannot be"),
        ("/view", None, {"since": "0001-01-01T00:00+05:00"}, 400, "since cannot be"),
        ("/view", None, {"since": "2025-05-18", "until": "2025-05-17"}, 400, "must be before"),
        ("/view", None, {"moments": "0"}, 400, "whole number"),
        ("/view", None, {"moments": "9" * 30}, 400, "whole number"),
        ("/view", None, {"keyword": "x" * 201}, 400, "at most 200"),
        ("/view", None, {"curve": list("abcdef")}, 400, "at most 5"),
        ("/posts", None, {"page": "-1"}, 400, "whole number"),
        ("/export", None, {"format": "../pdf"}, 400, "unknown format"),
        ("/export", None, {"anonymize": "yes"}, 400, "true or false"),
        ("/edit", "{", {}, 400, "cannot read the edit"),
        ("/edit", b'{"action": "title", "title": "\xff"}', {}, 400, "cannot read the edit"),
        ("/edit", '{"action": "rewrite"}', {}, 400, "cannot read the edit"),
        ("/edit", '{"action": "drop", "moment": "m1"}', {}, 400, "not in this view"),
        ("/edit", '{"action": "undo"}', {}, 400, "no edit to undo"),
        ("/edit", " " * 20_000, {}, 413, "at most"),
        ("/edit", None, {}, 405, "Method Not Allowed"),
        ("/match.csv", None, {}, 404, "Not Found"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_told_why_and_the_server_goes_on(client, path, body, fields, status, message):
    answered, answer = client.request(path, body, **fields)
    assert (answered, message in json.loads(answer)["error"]) == (status, True)
    assert client.request("/view")[0] == 200


@pytest.mark.parametrize("word", ["!!!", "\x00", "'\"<b>", "🎉", "the", "a b c"])
def test_any_word_gets_an_answer_or_a_clear_refusal(client, word):
    for path, field in (("/view", "keyword"), ("/view", "curve"), ("/posts", "search")):
        assert client.request(path, **{field: word})[0] in (200, 400)


@pytest.mark.parametrize(("apart", "step"), [(1, 5), (60, 60)])
def test_a_close_view_has_short_steps_only_if_the_times_are_that_exact(start, apart, step):
    times = [datetime.fromtimestamp(1_700_000_040 + second // apart * apart, UTC) for second in range(900)]
    with fastsum.open((times, [f"post number {number}" for number in range(900)])) as archive:
        (volume,) = start(archive).json("/view")["data"]["volume"]
    assert (volume["step"], set(volume["rates"])) == (step, {60})
