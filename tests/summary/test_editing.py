from dataclasses import replace
from datetime import timedelta

import pytest

from fastsum import InputError, Sentence, load
from fastsum.summary import Edit


def test_strongest_keeps_the_order_of_time(summary):
    reordered = replace(summary, moments=(replace(summary.moments[0], strength=2.0), *summary.moments[1:]))
    assert [moment.strength for moment in reordered.strongest(2).moments] == [2.0, 3.2]
    assert summary.strongest(9) == summary
    with pytest.raises(InputError):
        summary.strongest(0)


def moved(summary, seconds=0, stretched=1):
    """As another question might give the same moments."""
    by = timedelta(seconds=seconds)
    moments = (
        replace(m, time=m.time + by, start=m.start + by, end=m.start + by + stretched * (m.end - m.start))
        for m in summary.moments
    )
    return replace(summary, moments=tuple(moments))


def test_titles(summary):
    edited = summary.titled(" The cup\nfinal ").retitle(summary.moments[1], "Brandt booked")
    assert (edited.title, edited.moments[1].title) == ("The cup final", "Brandt booked")
    assert [moment.edited for moment in edited.moments] == [False, True, False]
    assert edited.titled("").title is summary.title is None


def test_drop(summary):
    assert summary.drop(1).moments == summary.moments[::2]
    assert summary.drop(-1) == summary.drop(summary.moments[2])


def test_merge_keeps_the_earlier_time_and_the_stronger_telling(summary):
    goal, card, penalty = summary.moments
    card = replace(card, strength=9.0)
    merged, last = replace(summary, moments=(goal, card, penalty)).merge(1, 0).moments
    assert (merged.time, merged.start, merged.end) == (goal.time, goal.start, card.end)
    assert (merged.posts, merged.strength, last) == (goal.posts + card.posts, 9.0, penalty)
    assert merged.sentences == (card.sentences[0], goal.sentences[0])
    assert set(merged.sentences + merged.more) == {*goal.sentences, *goal.more, *card.sentences, *card.more}


def test_quote_keeps_the_old_one_but_not_its_support(summary):
    goal = replace(summary.moments[0], support=12)
    (moment,) = replace(summary, moments=(goal,)).quote(goal, goal.more[0]).moments
    assert (moment.sentences[0], moment.more[0], moment.support) == (goal.more[0], goal.sentences[0], None)
    assert goal.more[0] not in moment.more


def test_add_a_post_or_a_moment(summary):
    post = Sentence("The rain has stopped.", summary.stretches[0].start + timedelta(seconds=70))
    added = summary.add(post, "Dry at last").moments[0]
    assert (added.time, added.sentences, added.title) == (post.time, (post,), "Dry at last")
    assert added.posts == summary.stretches[0].volume[1]
    penalty = summary.moments[2]
    assert summary.drop(2).add(replace(penalty, stretch=0)).moments[2] == replace(penalty, edited=True)
    assert len(summary.add(penalty).moments) == 3


def test_the_json_records_the_edits_and_they_can_be_made_again(summary, tmp_path):
    goal = summary.moments[0]
    edited = summary.titled("Cup").quote(0, goal.more[0]).merge(0, 1).retitle(0, "Early lead").drop(1)
    edited.save(tmp_path / "edited.json", timezone="Asia/Tokyo")
    loaded = load(tmp_path / "edited.json")
    assert (loaded, loaded.format_version) == (edited, 2)
    assert [edit.action for edit in loaded.edits] == ["title", "quote", "merge", "retitle", "drop"]
    assert summary.edited(loaded.edits) == edited


def test_an_edit_finds_its_moment_in_another_summary_but_never_a_neighbour(summary):
    edits = summary.drop(0).edits
    assert moved(summary, 20).edited(edits).moments == moved(summary, 20).moments[1:]
    for other in (
        moved(summary, 100),
        moved(summary, -600, stretched=50),
        replace(summary, moments=summary.moments[1:]),
    ):
        assert other.edited(edits) == other


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda s: s.drop(3), "no moment 3"),
        (lambda s: s.drop(0).drop(s.moments[0]), "no moment at"),
        (lambda s: s.merge(1, 1), "with itself"),
        (lambda s: s.titled("x" * 201), "at most 200"),
        (lambda s: s.quote(0, s.moments[2].sentences[0]), "not one of this moment's"),
        (lambda s: s.add(Sentence("Later", s.stretches[0].end + timedelta(hours=1))), "no posts then"),
        (lambda s: s.add(Sentence("Again", s.moments[0].time)), "already"),
        (lambda s: s.edited([Edit("drop")]), "lacks"),
    ],
)
def test_refusals(summary, edit, message):
    with pytest.raises(InputError, match=message):
        edit(summary)
