import re
from dataclasses import replace
from datetime import UTC

import pytest
from rich.cells import cell_len

from fastsum import InputError
from fastsum.render.text import Screen, render


def test_layout(summary):
    assert str(summary).startswith(
        "cup.csv · 3 moments in 1,250 posts · method bursts · times in UTC\n"
        "\n"
        "Sat 16 Mar 2024, 19:00–19:12 · Harbour, Ridge · 900 posts\n"
        "▂▂▂▂█▄▃▂▂▃▂▃\n"
        "    ^    ^\n"
        "\n"
        "19:04:10  [goal] Okafor heads in the corner and Harbour lead 1-0.\n"
        "          - What a leap, café owners are dancing 🎉\n"
        "          (Okafor, goal · 410 posts · strength 6.5)\n"
    )


@pytest.mark.parametrize(
    ("zone", "clock"),
    [(None, "15:04:10"), ("utc", "19:04:10"), ("+05:30", "00:34:10"), ("-03:30", "15:34:10"), ("CET", "20:04:10")],
)
def test_times_are_in_the_zone_asked_for_or_else_that_of_the_input(summary, zone, clock):
    assert f"\n{clock}  [goal]" in replace(summary, settings={"timezone": "America/New_York"}).render(timezone=zone)


@pytest.mark.parametrize("zone", ["Mars/Olympus", "Europe", "../x", "+25:00"])
def test_unknown_zone(summary, zone):
    with pytest.raises(InputError, match="unknown time zone"):
        summary.render(timezone=zone)


def test_a_new_day_within_a_stretch_is_dated(summary):
    assert "\nSun 17 Mar 2024\n\n00:04:30  Brandt" in summary.render(timezone="+04:55")


@pytest.mark.parametrize("text", ["a long run of words " * 9, "g" + "o" * 150 + "al", "ゴール！" * 30, "🎉 yes " * 30])
def test_wraps_by_terminal_cells_and_loses_nothing(saying, text):
    wrapped = render(saying(text), UTC, Screen(width=40))
    assert max(map(cell_len, wrapped.splitlines())) == 40
    assert "".join(wrapped.split()) == "".join(str(saying(text)).split())


@pytest.mark.parametrize("width", [0, 50])
def test_colour_only_adds_codes(summary, width):
    coloured = render(summary, UTC, Screen(width, colour=True))
    assert "\x1b[1m[goal] Okafor" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == render(summary, UTC, Screen(width))


@pytest.mark.parametrize("format", ["text", "markdown", "csv", "html", "svg"])
def test_no_format_passes_on_controls_or_bidi_overrides(saying, format):
    if format == "svg":
        pytest.importorskip("matplotlib")
    shown = saying("a\x1b]0;title\x07\x9b2J\x08\x00\u202eb\u2066\rc\nd").render(format).replace("\r\n", "\n")
    assert not set(shown) & set("\x1b\x07\x9b\x08\x00\u202e\u2066\r")
    assert "b c d" in shown


def test_joined_emoji_stay_joined(saying):
    assert "👩\u200d👧" in str(saying("👩\u200d👧"))


@pytest.mark.parametrize("format", ["text", "markdown", "html", "svg"])
@pytest.mark.parametrize("stretches", [0, 2])
def test_no_moments_says_why(summary, format, stretches):
    if format == "svg":
        pytest.importorskip("matplotlib")
    empty = replace(summary, moments=(), stretches=summary.stretches[:stretches], note="The stream is flat.")
    assert "The stream is flat." in empty.render(format)


@pytest.mark.parametrize("format", ["text", "markdown", "csv", "html", "svg"])
@pytest.mark.parametrize("volume", [(), (0,)])
def test_a_bare_moment_is_still_shown(summary, format, volume):
    if format == "svg":
        pytest.importorskip("matplotlib")
    moment = replace(summary.moments[1], sentences=(), keywords=())
    bare = replace(summary, moments=(moment,), stretches=(replace(summary.stretches[0], volume=volume),))
    assert "19:09" in bare.render(format)


def test_each_wrapped_line_of_right_to_left_text_keeps_its_direction(saying):
    lines = render(saying("هدف رائع جدا " * 8 + "Okafor " * 9), UTC, Screen(width=40)).splitlines()
    assert " " * 12 + "\u2067Okafor Okafor Okafor Okafor\u2069" in lines
