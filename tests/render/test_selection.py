from dataclasses import replace

import pytest

from fastsum import InputError


def test_strongest_keeps_the_order_of_time(summary):
    reordered = replace(summary, moments=(replace(summary.moments[0], strength=2.0), *summary.moments[1:]))
    assert [moment.strength for moment in reordered.strongest(2).moments] == [2.0, 3.2]
    assert summary.strongest(9) == summary
    with pytest.raises(InputError):
        summary.strongest(0)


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
    ],
)
def test_a_mention_goes_from_every_field(saying, mention):
    summary = saying(f"well {mention} done")
    summary = replace(summary, settings={"side": [mention]}, counts=replace(summary.counts, dropped={}))
    assert "zed" not in replace(summary, language_detector=None).anonymized().to_json().lower()


def test_text_that_only_looks_like_a_mention_stays(saying):
    text = "2-1 @ half time, and/or you/me in the U.S."
    assert saying(text).anonymized().moments[0].sentences[0].text == text


def test_a_keyword_that_is_only_an_account_goes(summary):
    goal = summary.moments[0]
    thanks = replace(goal.more[0], text="Thanks @okafor and @mira_v")
    moment = replace(goal, keywords=("Okafor", "Mira_V", "old_tom"), more=(thanks,))
    assert moment.anonymized().keywords == ("Okafor",)
