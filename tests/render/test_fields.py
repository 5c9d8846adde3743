"""What every format must show."""

import csv
from dataclasses import replace
from datetime import timedelta

import pytest

from fastsum.render.direction import direction
from fastsum.render.wording import short_name

WORDY = ["text", "markdown", "html"]
ARABIC = "Okafor يسجل الهدف الأول!"


def with_goal(summary, **fields):
    return replace(summary, moments=(replace(summary.moments[0], **fields), *summary.moments[1:]))


@pytest.mark.parametrize("format", [*WORDY, "csv", "svg"])
def test_a_moments_title(summary, format):
    assert "Okafor scores first" in with_goal(summary, title="Okafor scores first").render(format)


@pytest.mark.parametrize(
    ("format", "shown"), [("text", "support 38"), ("markdown", "support 38"), ("html", "38 said much the same")]
)
def test_support(summary, format, shown):
    assert shown in with_goal(summary, support=38).render(format)
    assert shown.replace("38", "").strip() not in summary.render(format)


@pytest.mark.parametrize("format", WORDY)
def test_headings_and_language(story, format):
    assert "The cup" in story.render(format)
    assert "in Japanese" in story.render(format)
    assert "My own title" in replace(story, title="My own title").render(format)


def test_a_title_stands_beside_the_time_and_the_sentence_under_it(summary):
    assert "19:04:10  [goal] Okafor scores\n          Okafor heads in" in str(with_goal(summary, title="Okafor scores"))


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_story_dates_each_moment(story, format):
    assert all(stamp in story.render(format) for stamp in ("16 Mar 19:04", "16 Mar 19:09", "23 Mar 15:02"))


def test_a_storys_picture_goes_by_the_hour(story):
    assert "Posts an hour" in story.render("svg")


@pytest.mark.parametrize("format", WORDY)
def test_a_run_of_stretches_without_moments_takes_one_line(season, format):
    matches = season(9)
    shown = replace(matches, moments=matches.moments[:1] + matches.moments[-1:]).render(format)
    (line,) = [line for line in shown.splitlines() if "· no moments" in line]
    assert f"{sum(stretch.posts for stretch in matches.stretches[1:-1]):,} posts" in line
    assert "Game 4" not in shown


@pytest.mark.parametrize("format", ["text", "markdown", "csv", "svg"])
def test_offsets_are_shown_as_offsets_in_any_zone(replay, format):
    shown = replay.render(format, timezone="Asia/Tokyo")
    assert "00:04:10" in shown
    assert "1970" not in shown
    assert "Jan" not in shown


@pytest.mark.parametrize(("hours", "shown"), [(26, "26:04:10"), (-1, "-00:55:50")])
def test_offsets_past_a_day_and_before_the_start(replay, hours, shown):
    assert f"\n{shown}  " in str(with_goal(replay, time=replay.moments[0].time + timedelta(hours=hours)))


@pytest.mark.parametrize("format", WORDY)
def test_both_kinds_of_time(summary, format):
    shown = with_goal(summary, offset=3725.5).render(format)
    assert "19:04:10" in shown
    assert "01:02:05 in the video" in shown


def test_csv_has_the_new_fields(summary):
    row = next(csv.DictReader(with_goal(summary, title="A goal", support=38, offset=65.0).render("csv").splitlines()))
    assert (row["title"], row["support"], row["offset"]) == ("A goal", "38", "65.0")


@pytest.mark.parametrize("format", WORDY)
def test_a_note_is_shown_beside_moments_too(summary, format):
    assert "Half of the posts came late." in replace(summary, note="Half of the posts came late.").render(format)


@pytest.mark.parametrize(
    ("text", "runs"),
    [(ARABIC, "rtl"), ("@a_b @c #tag https://a.example שער!", "rtl"), ("He wrote هدف and left", "ltr"), ("2-1", "ltr")],
)
def test_direction(text, runs):
    assert direction(text) == runs


@pytest.mark.parametrize("format", ["text", "markdown", "svg"])
def test_right_to_left_text_is_isolated_from_its_neighbours(saying, summary, format):
    assert f"\u2067{ARABIC}\u2069" in saying(ARABIC).render(format)
    assert "\u2069" not in summary.render(format)


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Lindqvist saves a second penalty", "Lindqvist saves a second penalty"),
        ("Lindqvist saves the second penalty", "Lindqvist saves the second…"),
        ("A g" + "o" * 40, "A g" + "o" * 28 + "…"),
        ("ゴール" * 8, "ゴール" * 5 + "…"),
    ],
)
def test_a_name_on_a_chart_is_cut_after_a_word_and_by_its_width(summary, title, name):
    assert short_name(replace(summary.moments[0], title=title)) == name


@pytest.mark.parametrize("format", ["text", "html"])
def test_a_title_that_repeats_the_label_or_the_sentence_is_shown_once(summary, format):
    sentence = summary.moments[0].sentences[0].text
    assert with_goal(summary, title=sentence).render(format).count(sentence) == 1
    assert "Kick off" not in with_goal(summary, title="Kick off!", label="kick-off").render(format)
    assert "GoAl" in summary.retitle(0, "GoAl").render(format)


def test_markdown_leaves_out_a_label_that_the_title_repeats(summary):
    assert "**19:04:10 · Goal**" in with_goal(summary, title="Goal").render("markdown")
