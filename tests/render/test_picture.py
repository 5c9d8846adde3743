from itertools import combinations
from xml.etree import ElementTree

import pytest

from fastsum.render.layout.axis import lay_out
from fastsum.render.layout.flags import place_flags

pytest.importorskip("matplotlib")


def texts(summary):
    return [node.text for node in ElementTree.fromstring(summary.render("svg")).findall(".//{*}text")]


def test_png(saying, tmp_path, recwarn):
    saying("ゴール 🎉").save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert not [warning for warning in recwarn if warning.category is UserWarning]


def test_svg_names_the_moments_and_is_the_same_each_time(summary):
    assert {"16 Mar goal: Okafor", "16 Mar Brandt, yellow", "23 Mar penalty"} <= set(texts(summary))
    assert summary.render("svg") == summary.render("svg")


@pytest.mark.parametrize("text", ["$\\bad{ $ and $x^2$", "</text><script/>", "--> ]]> &"])
def test_posts_stay_text(saying, text):
    assert text in texts(saying(text))


def test_merged_steps_keep_the_rate_a_minute(summary):
    first, second = lay_out(summary.stretches, points=9)
    assert (first.step, first.rates, second.rates) == (120, [31, 29, 205, 55, 70, 60], [35, 110, 30])
    assert first.width < second.left < first.width + 60


def test_a_crowd_of_flags_at_the_edge_forms_stairs():
    flags = place_flags([(0.94, 0.2), (0.97, 0.2), (0.91, 0.2), (0.99, 0.2)])
    assert [flags[number].lane for number in range(4)] == [2, 1, 3, 0]
    assert not any(a.clashes(b) for a, b in combinations(flags.values(), 2))
