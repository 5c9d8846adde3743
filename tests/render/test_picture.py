from xml.etree import ElementTree

import pytest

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
