import json
from dataclasses import replace
from datetime import timedelta
from itertools import combinations
from pathlib import Path

import pytest

from fastsum.render.layout.axis import HOUR, MINUTE, Trace, is_unbroken, lay_out, traces_of, unit_of
from fastsum.render.layout.flags import place_flags

FLAG_CASES = json.loads(Path(__file__).with_name("flags.json").read_bytes())  # test_browser.py gives these to flags.js


def test_merged_steps_keep_the_rate_a_minute(summary):
    first, second = traces_of(lay_out(summary.stretches), unit_of(summary), points=9)
    assert (first.step, first.rates, second.rates) == (120, [31, 29, 205, 55, 70, 60], [35, 110, 30])


def test_the_axis_shortens_a_long_silence_and_keeps_a_short_one(summary):
    first, second = summary.stretches
    apart = lay_out([first, second])
    assert apart[0].width < apart[1].left < apart[0].width + 60
    touching = lay_out([first, replace(second, start=first.end, end=first.end + timedelta(minutes=6))])
    assert (touching[1].left, is_unbroken(touching), is_unbroken(apart)) == (touching[0].width, True, False)


def test_a_story_is_counted_by_the_hour(summary, story):
    assert (unit_of(summary), unit_of(story)) == (MINUTE, HOUR)
    (trace,) = traces_of(lay_out(story.stretches), HOUR, points=4000)
    assert (trace.step, trace.rates) == (HOUR, [60] * 8 * 24)


@pytest.mark.parametrize("case", FLAG_CASES, ids=lambda case: case["case"])
def test_flags(case):
    flags = place_flags(case["names"], case["lanes"])
    placed = map(flags.get, range(len(case["names"])))
    assert [flag and [flag.lane, round(flag.left, 6)] for flag in placed] == case["flags"]


def test_flags_never_cover_each_other_and_the_first_always_fit(random):
    names = list(zip(random.random(30), random.uniform(0.1, 0.6, 30), strict=True))
    flags = place_flags(names, lanes=5)
    assert set(range(5)) <= flags.keys()
    assert not any(one.covers(other) for one, other in combinations(flags.values(), 2))


def test_a_dot_late_in_a_step_goes_on_the_peak_that_follows():
    trace = Trace(0, 180, 60, [10, 90, 20])
    assert [trace.dot_rate(position) for position in (5, 57, 117, 179)] == [10, 90, 90, 20]
