"""One small case for each kind of trap in what collectors write. All posts are invented."""

import json
import tarfile
import zipfile

import pandas as pd
import polars as pl
import pytest

from fastsum.errors import InputError
from fastsum.read import permalink

ISO, TIME, EPOCH = "2024-03-16T19:55:04Z", "2024-03-16 19:55:04", 1710618904
TWITTER_TIME = "Sat Mar 16 19:55:04 +0000 2024"
ID = str((EPOCH * 1000 - 1288834974657) << 22 | 77)


def document(value):
    return json.dumps(value, indent=1)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def status(text, **more):
    return {"created_at": ISO, "content": f"<p>{text}</p>", "account": {"acct": "ann"}, "visibility": "public"} | more


def comment(text, *replies):
    listing = {"kind": "Listing", "data": {"children": replies}} if replies else ""
    return {"kind": "t1", "data": {"created_utc": EPOCH, "body": text, "replies": listing}}


def view(text, created=ISO):
    return {"uri": "at://d/app.bsky.feed.post/3k", "record": {"text": text, "createdAt": created}, "indexedAt": ISO}


def youtube(text):
    return {"snippet": {"textOriginal": text, "publishedAt": ISO, "updatedAt": "2025-01-01T00:00:00Z"}}


def graphql(text, protected=False, **more):
    author = {"user_results": {"result": {"core": {"screen_name": "ann"}, "privacy": {"protected": protected}}}}
    return {"rest_id": ID, "core": author, "legacy": {"created_at": TWITTER_TIME, "full_text": text}} | more


def event(**more):
    post = {"did": "d", "seq": 1, "time": ISO, "collection": "app.bsky.feed.post", "rkey": "3k", "operation": "create"}
    return {"payload": post | more}


def plain(text, **more):
    return {"time": ISO, "text": text} | more


def chat_item(renderer, runs, **more):
    item = {renderer: {"message": {"runs": runs}, "timestampUsec": f"{EPOCH}000000"} | more}
    return {
        "replayChatItemAction": {"actions": [{"addChatItemAction": {"item": item}}], "videoOffsetTimeMsec": "64000"}
    }


SUBMISSION = {"kind": "t3", "data": {"created_utc": EPOCH, "title": "Match thread", "selftext": ""}}
TWO_POSTS = {
    "reddit thread": document(
        [{"data": {"children": [child]}} for child in (SUBMISSION, comment("one", comment("two")))]
    ),
    "bluesky thread": document({"thread": {"post": view("one"), "replies": [{"post": view("two")}]}}),
    "bluesky clocks": lines(view("one", "2030-01-01T00:00:00Z"), view("two", "2011-01-01T00:00:00Z")),
    "jetstream 2": lines(event(operation="delete"), event(record={"text": "one"}), event(record={"text": "two"})),
    "mastodon context": document({"ancestors": [status("one")], "descendants": [status("two")]}),
    "mastodon stream": lines(*({"event": "update", "payload": json.dumps(status(text))} for text in ("one", "two"))),
    "youtube thread": lines(
        {"snippet": {"topLevelComment": youtube("one")}, "replies": {"comments": [youtube("two")]}}
    ),
    "youtube chat": lines(
        chat_item("liveChatViewerEngagementMessageRenderer", [{"text": "Replay is on"}]),
        chat_item("liveChatTextMessageRenderer", [{"text": "o"}, {"text": "ne"}], authorName={"simpleText": "ann"}),
        chat_item("liveChatPaidMessageRenderer", [{"emoji": {"emojiId": "two"}}], authorName={"simpleText": "bo"}),
    ),
    "graphql": document({"entries": [graphql("one", quoted_status_result={"result": graphql("no")}), graphql("two")]}),
    "v2 defaults": lines({"data": [{"id": ID, "text": "one"}, {"id": ID, "text": "two"}], "meta": {"result_count": 2}}),
    "partly marked": lines({"data": [plain("one"), plain("two", referenced_tweets=[{"type": "quoted", "id": "1"}])]}),
    "under a video": document({"title": "The final", "timestamp": EPOCH, "comments": [plain("one"), plain("two")]}),
    "nested replies": lines(plain("one", replies=[plain("two")])),
    "keyed by id": document({"11": plain("one"), "12": plain("two", likes=1)}),
    "arrays of arrays": document([[plain("one")], [[plain("two")]]]),
    "wrapped": lines(*({"timestamp": EPOCH + 999, "_source": plain(text)} for text in ("one", "two"))),
    "telegram": document(
        [
            {"type": "service", "date": ISO, "date_unixtime": str(EPOCH), "text": ""},
            {"type": "message", "date": "2024-03-16T22:55:04", "date_unixtime": str(EPOCH), "text": "one"},
            {"type": "message", "date_unixtime": str(EPOCH), "text": ["t", {"type": "bold", "text": "wo"}]},
        ]
    ),
    "with a log": lines({"time": ISO, "level": "info", "message": "connected"}, plain("one"), plain("two")),
    "local and epoch": f"date,epoch,text\n2024-03-17 01:25:04,{EPOCH},one\n2024-03-17 01:25:04,{EPOCH},two\n",
    "local and id": f"id,date,text\n{ID},2024-03-17 01:25:04,one\n{ID[:-1]}9,2024-03-17 01:25:04,two\n",
    "day and id": f"id,date,text\n'{ID}',2024-03-16,one\n'{ID[:-1]}9',2024-03-16,two\n",
    "collected": f"collected_at,posted,text\n{EPOCH + 900},{TIME},one\n{EPOCH + 900},{TIME},two\n",
    "zones": "date,time,timezone,text\n2024-03-17,01:25:04,530,one\n2024-03-16,22:55:04,Turkey Standard Time,two\n",
    "escapes": f"time,text\n{ISO},<b>o</b><U+006E>e\n{ISO},b'tw\\x6f'\n",
    "clocks": "# Start logging at 2024-03-16 20:54:00 CET\n[20:55:04] a: one\n[20:55:04] b left\n[20:55:04] c: two\n",
    "irc": f"[{TIME}] *** Joins: a\n[{TIME}] <@a> one\n[{TIME}] #match b: two\n",
    "hexchat": "**** BEGIN LOGGING AT Sat Mar 16 19:00:00 2024\nMar 16 19:55:04 <a>\tone\nMar 16 19:55:04 <b>\ttwo\n",
    "name first": f"a [{TIME}]: one\nLove is Blind ({TIME}): two\n",
    "other punctuation": f"[{TIME}] [a] one\n({TIME}) b：two\n",
    "other spaces": "[2024-03-16\xa019:55:04]\xa0a:\xa0one\n\x1b[32m2024-03-16 7:55:04 p.m. — b: two\x1b[0m\n",
    "meeting": f"{TIME}\tAnn Lee:\tone\n{TIME}\tBo to Cy(Direct Message):\tsecret\n{TIME}\tBo:\ttwo\n",
    "not WhatsApp": "[16/03/2024, 19:55:04] <a> one\n[16/03/2024, 19:55:04] <b> two\n",
    "answers": lines(plain("one", answers=[plain("two")])),
    "replies under any name": lines(plain("one", unter=[plain("two")], edits=[plain("on")])),
    "rows as arrays": document([["time", "text"], [EPOCH, "one"], [EPOCH, "two"]]),
    "server events": "".join(f":thump\nevent: update\ndata: {json.dumps(status(t))}\n\n" for t in ("one", "two")),
    "joins in a table": f"time,type,text\n{ISO},join,a joined\n{ISO},chat,one\n{ISO},System,slow\n{ISO},left,two\n",
    "lemmy": lines(
        *(
            {"comment": {"content": t, "published": ISO}, "creator": {"name": "a"}, "post": plain("the thread")}
            for t in ("one", "two")
        )
    ),
    "nostr": lines(
        *({"pubkey": "k", "created_at": EPOCH, "kind": k, "content": t} for k, t in [(1, "one"), (4, "x"), (1, "two")])
    ),
    "mexico": f"time,text\n2024-03-16 13:55:04 Central Standard Time (Mexico),one\n{ISO},two\n",
    "weechat": f"{TIME}\t-->\ta has joined\n{TIME}\ta\tone\n{TIME}\t@b\ttwo\n",
}


@pytest.mark.parametrize("name", TWO_POSTS)
def test_the_posts_and_their_time_are_found(read, name):
    result = read(TWO_POSTS[name])
    assert (result.texts, result.times) == (["one", "two"], [TIME] * 2)


def test_posts_in_a_list_whose_names_say_nothing(read):
    rows = [{"wann": ISO, "gesagt": text} for text in ("ein Tor", "kein Tor")]
    assert read(document({"antwort": {"zeilen": rows}})).texts == ["ein Tor", "kein Tor"]


V2_PAGE = {
    "data": [{"id": ID, "text": "open", "author_id": "1"}, {"id": ID, "text": "secret", "author_id": "2"}],
    "includes": {"users": [{"id": "1", "protected": False}, {"id": "2", "protected": True}]},
}


@pytest.mark.parametrize(
    "content",
    [
        lines(status("open", visibility="unlisted"), status("secret", visibility="direct")),
        lines(status("open"), status("", reblog=status("secret", id="1", visibility="private"))),
        lines(plain("open"), plain("secret", visibility="followers")),
        lines(plain("open", user={"name": "a"}), plain("secret", user={"name": "b", "protected": True})),
        lines(
            *({"created_at": ISO, "id_str": ID, "text": t, "user": {"protected": t != "open"}} for t in ("open", "x"))
        ),
        lines(graphql("open"), graphql("secret", protected=True)),
        lines(V2_PAGE),
        f"time,text,user_protected\n{ISO},open,FALSE\n{ISO},secret,TRUE\n",
        f"time,text,visibility\n{ISO},open,public\n{ISO},secret,Private\n",
        f"time,text,is_public\n{ISO},open,true\n{ISO},secret,false\n",
        f"time,text,user\n{ISO},open,{{'protected': False}}\n{ISO},secret,{{'protected': True}}\n",
        lines(plain("open", privacyStatus="public"), plain("secret", privacyStatus="private")),
        lines(*(plain(t, meta={"user": {"protected": t != "open"}}) for t in ("open", "secret"))),
        lines(plain("open", quoted={"user": {"protected": True}}), plain("secret", chat_type="private")),
        lines(
            *({"postedTime": ISO, "verb": "post", "body": t, "actor": {"protected": t == "x"}} for t in ("open", "x"))
        ),
        lines(
            {"type": "message", "ts": f"{EPOCH}.1", "text": "open", "channel_type": "channel"},
            {"type": "message", "ts": f"{EPOCH}.2", "text": "secret", "channel_type": "group"},
        ),
        lines(
            {"message": {"message_id": 1, "date": EPOCH, "text": "open", "chat": {"type": "supergroup"}}},
            {"message": {"message_id": 2, "date": EPOCH, "text": "secret", "chat": {"type": "group"}}},
        ),
    ],
    ids=range(17),
)
def test_posts_that_are_not_public_are_only_counted(read, content):
    result = read(content)
    assert (result.texts, result.skipped) == (["open"], {"private": 1})


def test_a_content_warning_stays_in_front(read):
    boost = status("", reblog=status("he is out", id="1", spoiler_text="injury"))
    assert read(lines(status("he is out", spoiler_text="injury"), boost)).texts == ["injury: he is out"] * 2


@pytest.mark.parametrize(
    "content",
    [
        document({"name": "Bo", "type": "personal_chat", "messages": [plain("secret")]}),
        document({"about": "", "chats": {"about": "", "list": [{"messages": [plain("secret")]}]}}),
        document({"participants": [{"name": "Bo"}], "messages": [plain("secret", sender_name="Bo")]}),
        document({"guild": {}, "channel": {"type": "DirectTextChat"}, "messages": [plain("secret")]}),
        "16/03/2024, 19:55 - Bo: secret\n",
        "16/3/24 19.55 - Bo: secret\n",
        f"[{TIME}] Fans: Messages and calls are end-to-end encrypted.\n[{TIME}] Bo: secret\n",
    ],
    ids=range(7),
)
def test_private_messengers_are_refused(read, content):
    with pytest.raises(InputError, match="private messages"):
        read(content)


def test_only_the_public_channels_of_slack_are_read(read, tmp_path):
    def day(text):
        return document([{"type": "message", "text": text, "ts": f"{EPOCH}.000200"}])

    files = {"channels.json": '[{"name": "open"}]', "users.json": "[]"}
    files |= {"open/2024-03-16.json": day("see <https://example.org|this>"), "board/2024-03-16.json": day("secret")}
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(f"export/{name}", content)
        archive.extractall(tmp_path)
    with tarfile.open(tmp_path / "export.tar", "w") as archive:
        archive.add(tmp_path / "export")
    for source in ("export", "export.zip", "export/*/*.json"):
        assert read(tmp_path / source).texts == ["see this https://example.org"]
    for source in ("export/board", "export.tar"):
        with pytest.raises(InputError, match=r"public|private"):
            read(tmp_path / source)
    assert read(tmp_path / "export/board/2024-03-16.json").texts == ["secret"]


@pytest.mark.parametrize("nothing", ["\\N", "#N/A", "NA", "Nein", "non", "0", "-1", "not a retweet", "Err:502", "無"])
def test_no_placeholder_sets_a_flag(read, nothing):
    rows = f"{ISO},one,{nothing},{nothing},{nothing}\n{ISO},two,17,Ja,t1_k\n"
    result = read("time,text,retweet_id,is_retweet,parent_id\n" + rows)
    assert result.column("repost") == result.column("reply") == [False, True]


@pytest.mark.parametrize("nothing", ["\\N", "redacted", "NA", "0", "1.21E+18", "Anonymous", "[deleted]"])
def test_a_placeholder_is_no_author(read, nothing):
    assert read(f"time,text,user_id\n{ISO},one,{nothing}\n{ISO},two,17\n").column("author") == [None, "17"]


def test_a_placeholder_is_no_language(read):
    assert read(f"time,text,lang\n{ISO},one,NA\n{ISO},two,es\n").column("language") == [None, "es"]


@pytest.mark.parametrize("column", ["author/userName", "authorMeta.name", "User Screen Name", "用户昵称"])
def test_authors_under_their_usual_names(read, column):
    assert read(f"time,text,{column}\n{ISO},one,ann\n").column("author") == ["ann"]


def test_the_author_column_can_be_named(read):
    assert read(f"time,text,user,who\n{ISO},one,x,ann\n", author_column="Who").column("author") == ["ann"]


@pytest.mark.parametrize("cells", [("id", ID), ("url", f"https://x.com/ann/status/{ID}")])
def test_a_tweet_in_a_table_gets_its_link(read, cells):
    (batch,) = read(f"{cells[0]},time,text\n{cells[1]},{ISO},one\n").batches
    assert permalink(batch.platform, batch.id[0].as_py()) == f"https://x.com/i/status/{ID}"


def test_fields_that_first_appear_late(read, small_blocks):
    late = [plain("x", is_retweet=True), plain("y", visibility="direct"), plain("z", replies=[plain("answer")])]
    result = read(lines(*[plain("early")] * 500, *late))
    assert (result.texts[500:], result.skipped) == (["x", "z", "answer"], {"private": 1})
    assert result.column("repost")[499:501] == [False, True]


def test_where_keeps_rows_with_any_value_of_every_column(read):
    content = f"time,text,team,round\n{ISO},one,Harbour,1.0\n{ISO},two,a.b,1\n{ISO},no,aab,1\n{ISO},no,a.b,2\n"
    for where in (["team=harbour", "team=a.b", "round=1"], {"team": ["Harbour", "a.b"], "round": 1}):
        result = read(content, where=where)
        assert (result.texts, result.skipped) == (["one", "two"], {"where": 2})
    for where, cause in (("team=none", "no post with team=none"), ("side=x", "no column"), ("team", "COLUMN=VALUE")):
        with pytest.raises(InputError, match=cause):
            read(content, where=where)


def test_where_reaches_nested_and_outer_fields(read):
    records = [{"topic": topic, "data": plain(topic, user={"lang": "en"})} for topic in "ab"]
    assert read(lines(*records), where=["topic=b", "user.lang=en"]).texts == ["b"]


@pytest.mark.parametrize(
    "content",
    [
        "[0:00:00] ann: one\n[1:07:47] bo: two\n",
        "0:00 | (Moderator) Ann Lee: one\n1:07:47 | *$5.00* Bo: two\n",
        "time,user_name,message\n0,ann,one\n4067,bo,two\n",
        lines({"time_in_seconds": 0, "message": "one"}, {"time_in_seconds": 4067.0, "message": "two"}),
    ],
)
def test_offsets_count_from_1970(read, content):
    result = read(content)
    assert (result.texts, result.column("time"), result.log.offsets) == (["one", "two"], [0, 4_067_000], True)


def test_both_kinds_of_time(read):
    log = read(TWO_POSTS["youtube chat"]).log
    assert (log.offsets, log.offset_at((EPOCH + 3) * 1000), log.offset_at((EPOCH + 999) * 1000)) == (False, 67, None)


def test_a_chat_log_runs_past_midnight(read, tmp_path):
    (log := tmp_path / "match-2024-03-16.log").write_text("[23:59:58] <a> one\n[00:00:02] <b> two\n")
    assert read(log).times == ["2024-03-16 23:59:58", "2024-03-17 00:00:02"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"time,Title,Hit Sentence,Keyphrases\n{ISO},,,far post;first goal\n", "no text"),
        (f"time,has_text,site\n{ISO},true,example.org\n", "no text column"),
        (f"id,time,user_note\n{ID},{ISO},what a great goal that was\n", "--text-column"),
        (f"{TIME},123 - root - INFO - got 3 posts\n" * 3, "program's log"),
    ],
)
def test_what_is_not_text_is_not_taken_for_it(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "message",
    [
        {"created_at": ISO, "text": "secret", "dm_conversation_id": "1-2"},
        {"created_at": TWITTER_TIME, "text": "secret", "sender_screen_name": "a", "recipient_screen_name": "b"},
        {"sentAt": ISO, "text": "secret", "sender": {"did": "d"}},
    ],
)
def test_direct_messages_from_an_api_are_not_read(read, message):
    with pytest.raises(InputError, match="1 not public"):
        read(lines(message))


def test_a_plain_name_is_the_author_only_if_nothing_else_is(read):
    assert read(f"time,name,text\n{ISO},ann,one\n").column("author") == ["ann"]
    assert read(f"time,name,author,text\n{ISO},t1_k,[deleted],one\n").column("author") == [None]
    result = read(lines(plain("one", postedBy={"name": "ann"}, repostOf={"id": "17"})))
    assert (result.column("author"), result.column("repost")) == (["ann"], [True])


def test_offsets_that_begin_late_can_be_named(read):
    content = "time,text\n1:05:03,one\n1:05:09,two\n"
    with pytest.raises(InputError, match="offsets into a video"):
        read(content)
    assert read(content, time_column="time").column("time") == [3_903_000, 3_909_000]


def test_embedded_images_are_not_counted_as_lost_posts(read, small_blocks, monkeypatch):
    monkeypatch.setattr("fastsum.read.formats.json.records.MAX_RECORD_BYTES", 5000)
    comments = [{"created_at": ISO, "content_offset_seconds": n, "message": {"body": "goal"}} for n in range(5)]
    images = [{"id": str(n), "name": "emote", "data": "A" * 1000} for n in range(30)]
    result = read(document({"comments": comments, "embeddedData": {"thirdParty": images}}))
    assert (result.texts, result.skipped) == (["goal"] * 5, {})


def test_a_table_with_tabs_is_no_chat(read):
    assert read(f"time\ttext\n{TIME}\tgoal: one\n{TIME}\tgoal: two\n").texts == ["goal: one", "goal: two"]


def test_a_placeholder_is_no_content_warning(read):
    assert read(f"time,text,cw\n{ISO},he is out,injury\n{ISO},a goal,NA\n").texts == ["injury: he is out", "a goal"]


def test_a_nested_privacy_field_that_first_appears_late(read):
    usual = [plain("open", meta={"n": 1})] * 1000
    result = read(lines(*usual, usual[0], plain("secret", meta={"n": 1, "visibility": "direct"}), *usual))
    assert (set(result.texts), result.skipped) == ({"open"}, {"private": 1})


@pytest.mark.parametrize("kind", ["pandas", "polars", "lazy", "parquet"])
def test_replies_nested_in_a_table_are_read(read, tmp_path, kind):
    rows = [plain("one", replies=[plain("two"), plain("three")]), plain("four", replies=[])]
    (frame := pl.DataFrame(rows)).write_parquet(path := tmp_path / "threads.parquet")
    result = read({"pandas": pd.DataFrame(rows), "polars": frame, "lazy": frame.lazy(), "parquet": path}[kind])
    assert sorted(result.texts) == ["four", "one", "three", "two"]
