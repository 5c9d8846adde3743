import gzip
import json

import pandas as pd
import pytest

from fastsum.errors import InputError
from fastsum.read import permalink

ISO, TIME, EPOCH = "2024-03-16T19:55:04.000Z", "2024-03-16 19:55:04", 1710618904
BIG = 2**60 + 1
FULL = "Marrowby wins it & scores"
URI = "at://did:plc:abc/app.bsky.feed.post/3k"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def tweet(text="plain", **more):
    return {"created_at": "Sat Mar 16 19:55:04 +0000 2024", "id": BIG, "text": text, **more}


def flat(count):
    return [
        {"time": EPOCH, "text": f'post {i} with }} and \\" and {{ \\', "meta": {"tags": [{"n": i}]}}
        for i in range(count)
    ]


V2 = {"id": str(BIG), "created_at": ISO, "text": "RT @a: Marr…", "author_id": "5"}
VIEW = {"uri": URI, "author": {"handle": "ann"}, "record": {"text": FULL, "createdAt": ISO}}
SHAPES = {
    "v1.1": (
        tweet("RT @a: Marr…", user={"screen_name": "ann"}, retweeted_status=tweet(extended_tweet={"full_text": FULL})),
        (True, False, str(BIG)),
    ),
    "v2 page": (
        {
            "data": [V2 | {"referenced_tweets": [{"type": "retweeted", "id": "9"}]}],
            "includes": {"users": [{"id": "5", "username": "ann"}], "tweets": [V2 | {"id": "9", "text": FULL}]},
        },
        (True, False, str(BIG)),
    ),
    "v2 stream": (
        {
            "data": V2 | {"text": FULL, "referenced_tweets": [{"type": "replied_to", "id": "9"}]},
            "includes": {"users": [{"id": "5", "username": "ann"}], "tweets": [V2 | {"id": "9"}]},
        },
        (False, True, str(BIG)),
    ),
    "gnip": (
        {"id": f"tag:x,2005:{BIG}", "verb": "share", "postedTime": ISO, "body": "RT", "object": {"body": FULL}}
        | {"actor": {"preferredUsername": "ann"}},
        (True, False, str(BIG)),
    ),
    "snscrape": (
        {"date": ISO, "rawContent": FULL, "id": BIG, "user": {"username": "ann"}, "inReplyToTweetId": 4},
        (False, True, str(BIG)),
    ),
    "jetstream": (
        {"did": "ann", "time_us": EPOCH * 10**6}
        | {"commit": {"collection": "app.bsky.feed.post", "rkey": "3k", "record": {"text": FULL}}},
        (False, False, "at://ann/app.bsky.feed.post/3k"),
    ),
    "bluesky search": ({"posts": [VIEW]}, (False, False, URI)),
    "bluesky feed": ({"feed": [{"post": VIEW, "reason": {"by": {"did": "d"}, "indexedAt": ISO}}]}, (True, False, URI)),
    "mastodon": (
        {"id": "7", "created_at": ISO, "content": "<p>Marrowby <b>wins</b> it &amp; scores</p>"}
        | {"account": {"acct": "ann"}},
        (False, False, "7"),
    ),
    "reddit": (
        {"id": "k", "created_utc": str(EPOCH), "body": FULL, "author": "ann", "parent_id": "t3_x"},
        (False, False, "k"),
    ),
    "chat": (
        {"timestamp": EPOCH * 10**6, "message": FULL, "message_type": "text_message", "message_id": "m"}
        | {"author": {"name": "ann"}},
        (False, False, "m"),
    ),
    "unknown page": (
        {"fetched": "2025-01-01T00:00:00Z", "hits": [{"sentAt": ISO, "content": FULL, "author": {"username": "ann"}}]},
        (False, False, None),
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_shapes(read, name):
    record, (repost, reply, id_) = SHAPES[name]
    result = read(lines(record))
    assert (result.times, result.texts, result.column("author")) == ([TIME], [FULL], ["ann"])
    assert [result.column(part) for part in ("repost", "reply", "id")] == [[repost], [reply], [id_]]


@pytest.mark.parametrize(
    "write",
    [
        lambda posts: lines(*posts),
        lambda posts: lines(*posts).replace("\n", "\r"),
        lambda posts: "Connecting...\n" + lines({"status": "ok", "message": "connected"}, *posts),
        lambda posts: json.dumps(posts),
        lambda posts: json.dumps(posts, indent=0),
        lambda posts: json.dumps({"query": "goal", "results": posts}, indent=2),
        lambda posts: "".join(json.dumps(post) for post in posts),
        lambda posts: "\n".join(json.dumps(post, indent=2) for post in posts),
        lambda posts: "window.YTD.tweets.part0 = " + json.dumps([{"tweet": post} for post in posts], indent=2),
    ],
)
def test_layouts_across_blocks(read, small_blocks, write):
    assert read(write(flat(200))).texts == [post["text"] for post in flat(200)]


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table"])
def test_tables_as_pandas_writes_them(read, orient):
    result = read(pd.DataFrame({"time": [ISO] * 3, "text": ["one a", "two b", "three c"]}).to_json(orient=orient))
    assert (result.times, result.texts) == ([TIME] * 3, ["one a", "two b", "three c"])


def test_one_object_larger_than_a_record(read, small_blocks, monkeypatch):
    for module in ("sources.blocks", "formats.json.records"):
        monkeypatch.setattr(f"fastsum.read.{module}.MAX_RECORD_BYTES", 9000)
    assert len(read(json.dumps({"video": {"title": "The final"}, "comments": flat(500)})).texts) == 500
    assert len(read(json.dumps({"names": {"1": "ann"}, "comments": flat(500)})).texts) == 500
    for orient in ("columns", "split"):
        with pytest.raises(InputError, match=r"limit.*orient"):
            read(pd.DataFrame({"time": [ISO] * 500, "text": ["a goal"] * 500}).to_json(orient=orient))
    with pytest.raises(InputError, match="limit"):
        read(gzip.compress(lines(*flat(3), {"time": EPOCH, "text": "a" * 20_000}).encode()))


def test_the_opening_parts_of_a_large_document_do_not_stop_its_posts_being_split_in_bulk(read, monkeypatch):
    monkeypatch.setattr("fastsum.read.sources.blocks.BLOCK_BYTES", 50_000)
    monkeypatch.setattr("fastsum.read.formats.json.records.MAX_RECORD_BYTES", 60_000)
    monkeypatch.setattr("fastsum.read.formats.detect.HEAD_BYTES", 2000)
    singly, decode = [], json.JSONDecoder.raw_decode
    monkeypatch.setattr(json.JSONDecoder, "raw_decode", lambda *a, **named: singly.append(1) or decode(*a, **named))
    document = {"chapters": [{"title": "One"}, {"title": "Two"}], "comments": flat(5000)}
    assert len(read(json.dumps(document, indent=1)).texts) == 5000
    assert len(singly) < 200


@pytest.mark.parametrize(
    "bad",
    [
        b'{"time": 1710618904, "text": "cut',
        b'{"ts": 1710618904, "text": "\xff"}',
        b'{"ts": 1710618904, "text": "\\ud83d"}',
        b"\0" * 9,
    ],
)
def test_a_bad_line_costs_only_itself(read, small_blocks, bad):
    good = lines(*flat(100)).encode()
    result = read(good + b"\r\n   \n" + bad + b"\n" + good + bad)
    assert (len(result.texts), result.skipped) == (200, {"unreadable": 2})
    assert "first at line 103" in result.said


def test_an_array_that_was_cut_off_and_begun_again(read, small_blocks):
    cut = json.dumps(flat(50), indent=4).rpartition("with")[0]
    result = read(cut + "\n" + cut)
    assert (len(result.texts), result.skipped) == (98, {"unreadable": 2})


def test_a_lost_quote_in_an_array_costs_one_post(read):
    result = read(json.dumps(flat(3000)).replace('"post 5 ', "", 1))
    assert (len(result.texts), result.skipped) == (2999, {"unreadable": 1})


def test_fields_that_come_late_or_change_type(read, small_blocks):
    assert read(lines(*[tweet()] * 300, tweet("cut…", extended_tweet={"full_text": FULL}))).texts[-1] == FULL
    comments = [{"created_utc": time, "body": "nice"} for time in [EPOCH] * 300 + [str(EPOCH), EPOCH + 0.0]]
    assert read(lines(*comments)).times == [TIME] * 302


def test_two_shapes_in_one_file(read, small_blocks):
    result = read(lines(*[tweet()] * 100, *[SHAPES["reddit"][0]] * 100))
    assert (result.texts, result.skipped) == (["plain"] * 100 + [FULL] * 100, {})


def test_long_lines_deep_nesting_and_long_texts(read):
    deep = '{"time": 1710618904, "text": "deep", "x": ' + "[" * 100_000 + "]" * 100_000 + "}\n"
    result = read(
        deep + lines({"time": EPOCH, "text": "wide", "x": "y" * 5_000_000}, {"time": EPOCH, "text": "z" * 2_000_000})
    )
    assert (result.texts, result.skipped) == (["deep", "wide"], {"too_long": 1})


def test_limit_notices_give_their_increases(read):
    def limit(count, second):
        return {"limit": {"track": count, "timestamp_ms": str((EPOCH + second) * 1000)}}

    result = read(lines(limit(10, 0), tweet(), limit(25, 2), limit(24, 1), limit(4, 60), {"limit": {"track": 9}}))
    withheld = [(time // 1000 - EPOCH, count) for batch in result.batches for time, count in batch.withheld]
    assert withheld == [(0, 10), (2, 15), (60, 4), (0, 5)]
    assert result.skipped == {}


def test_deleted_and_empty_posts_are_counted(read):
    result = read(lines(*({"created_utc": EPOCH, "body": body} for body in ("nice goal", "[deleted]", "", None))))
    assert (result.texts, result.skipped) == (["nice goal"], {"deleted": 1, "no_text": 2})


def test_field_names_stay_text(read):
    name = "it's \"a.b\"'); --"
    assert read(lines({"time": EPOCH, name: "a goal", "text": "no"}), text_column=name).texts == ["a goal"]


@pytest.mark.parametrize(
    "content", [lines({"id": BIG}, {"id": BIG + 1}), lines({"id_str": str(BIG), "created_at": ISO})]
)
def test_ids_alone_need_hydrating(read, content):
    with pytest.raises(InputError, match="hydrate"):
        read(content)


def test_permalinks():
    assert permalink("twitter", BIG) == f"https://x.com/i/status/{BIG}"
    assert permalink("bluesky", URI) == "https://bsky.app/profile/did:plc:abc/post/3k"
    assert (
        permalink("mastodon", "https://example.org/users/a/statuses/7/activity")
        == "https://example.org/users/a/statuses/7"
    )
    assert permalink(None, "12345678") is permalink("twitter", "12") is permalink("mastodon", "javascript:x") is None


@pytest.mark.parametrize("odd_line", ['{"cut', "77", '{"user": "a string"}', '{"a": 1} {"b": 2}'])
def test_an_odd_line_is_counted(read, small_blocks, odd_line):
    tweets = [lines(tweet(f"post {i}", user={"screen_name": "ann"})) + "\r\n" * (i % 9 == 0) for i in range(90)]
    result = read("".join([*tweets[:80], odd_line + "\n", *tweets[80:]]))
    assert (result.texts, sum(result.skipped.values())) == ([f"post {i}" for i in range(90)], 1)


@pytest.mark.parametrize("name", ["v1.1", "gnip", "jetstream", "mastodon"])
def test_shapes_in_a_large_file(read, small_blocks, name):
    record, (repost, _, id_) = SHAPES[name]
    result = read(lines(*[record] * 100))
    assert (result.texts, result.column("repost"), result.column("id")) == ([FULL] * 100, [repost] * 100, [id_] * 100)
