from dataclasses import replace

import pytest

from fastsum.summary import Burst
from fastsum.summary.anonymous import anonymize_posts, scrub


def test_anonymized_names_no_account_and_keeps_the_story(summary):
    anonymous = summary.anonymized()
    for secret in ("quay_side", "mira_v", "old_tom", "harbour_fc", "17690", "k3x9", "social.example"):
        assert secret in summary.to_json()
        assert secret not in anonymous.to_json()
    assert anonymous.moments[0].more[0].text == "[user] did you see that?\n[link]"
    assert anonymous.moments[0].keywords == ("Okafor", "goal")
    assert anonymous.moments[0] == summary.moments[0].anonymized()


@pytest.mark.parametrize(
    "mention",
    [
        "@zed",
        "RT@Zed:",
        "＠zed",
        "@a.zed.social",
        "@a@zed.example",
        "zed@mail.example",
        "u/zed",
        "/u/a\\_zed",
        "https://social.example/zed",
        "social.example/zed/1",
        "at://did:plc:zed/post/1",
        "zed.bsky.social",
        "Zed.Bsky.Social",
        "zed-quill.example",
        "zed.quill+news@mail.example",
        "zed.o'neil@mail.example",
        "zoë.zed@mail.example",
        "u/Quill-Zed",
        "見てu/zed",
        "@a\\_zed",
        "Retweeted Zed Quill (@zq):",
        "Retweeted the real zed (he/him) 🎉 (@zq):",
        "— Zed Q. Quill (@zq) March 3",
    ],
)
def test_a_mention_goes_from_every_field(saying, mention):
    summary = saying(f"well {mention} done")
    summary = replace(summary, settings={"side": [mention]}, counts=replace(summary.counts, dropped={}))
    assert "zed" not in replace(summary, language_detector=None).anonymized().to_json().lower()


@pytest.mark.parametrize(
    "text", ["2-1 @ half time, and/or you/me in the U.S.A. at 3.30pm", "Goal.What a shot...and 1.5 km, e.g. this"]
)
def test_text_that_only_looks_like_a_mention_stays(text):
    assert scrub(text) == text


def test_only_the_account_goes_from_a_sentence():
    assert scrub("Retweeted Zed Quill (@zq): Okafor scores") == "Retweeted [user]: Okafor scores"
    assert scrub("Okafor scores, says zed.bsky.social.") == "Okafor scores, says [user]."


def test_words_that_no_quote_shows_go_since_they_may_be_parts_of_a_name(summary):
    goal = replace(summary.moments[0], keywords=("Okafor", "Zed", "Zed Okafor"), bursts=(Burst("zed", 9, 1.0),))
    stretch = replace(summary.stretches[0], keywords=("Zed", "Harbour"), title="Zed Quill")
    anonymous = replace(summary, moments=(replace(goal, title="Zed scores"),), stretches=(stretch,)).anonymized()
    assert "zed" not in anonymous.to_json().lower()
    assert (anonymous.moments[0].keywords, anonymous.stretches[0].keywords) == (("Okafor",), ("Harbour",))
    assert replace(goal, title="Okafor heads in").anonymized().title == "Okafor heads in"


def test_a_keyword_that_is_only_an_account_goes(summary):
    goal = summary.moments[0]
    thanks = replace(goal.more[0], text="Thanks @okafor and @mira_v, and quay_side too")
    moment = replace(goal, keywords=("Okafor", "Mira_V", "quay_side"), more=(thanks,)).anonymized()
    assert moment.keywords == ("Okafor",)
    assert moment.more[0].text == "Thanks [user] and [user], and [user] too"


@pytest.mark.parametrize("format", ["json", "text", "markdown", "csv", "html"])
def test_file_names_and_the_users_own_words_go(summary, format):
    settings = {
        "method": "bursts",
        "sides": ["quillfans"],
        "keywords": ["Okafor", "quill"],
        "terms": "quill.txt",
        "keyword_corpus": ["quill-2.csv"],
        "where": {"author": "quill"},
        "moments": 3,
    }
    note = "No post in quill-1.csv is from the side 'quillfans'."
    anonymous = replace(summary, settings=settings, sources=("quill-1.csv",), note=note).anonymized()
    assert "quill" not in anonymous.render(format)
    assert [anonymous.settings[name] for name in ("method", "moments", "keywords")] == [
        "bursts",
        3,
        ["Okafor", "[hidden]"],
    ]


def test_the_record_of_edits_is_anonymized_too(summary):
    goal = summary.moments[0]
    edited = summary.titled("By @zed").quote(0, goal.more[0]).retitle(0, "Says @zed").drop(0).add(goal)
    written = edited.anonymized().to_json()
    assert not [secret for secret in ("zed", "quay_side", "mira_v", "old_tom", "social.example") if secret in written]


@pytest.mark.parametrize("part", ["@a.", "a.", "a-", "a@", "a", "A ", "u/", "Retweeted ", "(@a", "a.b/", "www", "あ."])
def test_a_huge_post_of_near_misses_is_no_trap_for_the_patterns(part):
    """At this length a pattern that backtracks would run for an hour."""
    assert scrub(part * (300_000 // len(part)) + " and @zed").endswith(" and [user]")


def test_an_editors_own_title_stays_but_an_edit_does_not_excuse_the_crowds(summary):
    goal = replace(summary.moments[0], title="Zed scores")
    edited = replace(summary, moments=(goal, *summary.moments[1:])).quote(0, goal.more[0]).retitle(1, "A harsh call")
    assert [moment.title for moment in edited.anonymized().moments] == [None, "A harsh call", None]


def test_a_name_with_an_underscore_goes_even_if_no_quote_is_by_its_owner(summary):
    goal = summary.moments[0]
    post = replace(goal.sentences[0], text="zed_99 is right T_T _really_ #cup_final")
    moment = replace(goal, title="Zed_99 is right", keywords=("zed 99", "right"), sentences=(post,)).anonymized()
    assert (moment.title, moment.keywords) == (None, ("right",))
    assert moment.sentences[0].text == "[user] is right T_T _really_ #cup_final"


def test_further_posts_lose_the_names_of_each_others_authors(summary):
    post = summary.moments[0].sentences[0]
    posts = [replace(post, author="zed99", text="Offside"), replace(post, text="Zed99 is right")]
    assert [post.text for post in anonymize_posts(posts, summary)] == ["Offside", "[user] is right"]


def test_a_title_stays_if_a_quote_shows_it_in_full_width(summary):
    goal = summary.moments[0]
    post = replace(goal.sentences[0], text="\uff15バックにした")
    assert replace(goal, title="5バック", sentences=(post,), more=()).anonymized().title == "5バック"
