from xml.etree import ElementTree

import pytest

pytest.importorskip("matplotlib")


def texts(summary):
    return [node.text for node in ElementTree.fromstring(summary.render("svg")).findall(".//{*}text")]


def test_png(saying, tmp_path, recwarn):
    saying("Гол هدف 🎉").save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert not [warning for warning in recwarn if warning.category is UserWarning]


def test_svg_names_the_moments_and_is_the_same_each_time(summary):
    assert {"16 Mar · goal: Okafor", "16 Mar · Brandt, yellow", "23 Mar · penalty"} <= set(texts(summary))
    assert summary.render("svg") == summary.render("svg")


@pytest.mark.parametrize("text", ["$\\bad{ $ and $x^2$", "</text><script/>", "--> ]]> &"])
def test_posts_stay_text(saying, text):
    assert text in texts(saying(text))


def test_a_script_is_drawn_with_a_font_of_this_machine(saying, tmp_path, recwarn):
    from fastsum.render.fonts import covering

    if covering("ゴ")[1]:
        pytest.skip("no Japanese font is installed")
    for name, text in {"a.png": "ゴール", "b.png": "先制点"}.items():  # as boxes, both would look the same
        saying(text).save(tmp_path / name)
    assert (tmp_path / "a.png").read_bytes() != (tmp_path / "b.png").read_bytes()
    assert not [warning for warning in recwarn if warning.category is UserWarning]


def test_a_missing_font_is_named(saying, tmp_path, monkeypatch, run):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    saying("ゴール ประตู").save(tmp_path / "a.json")
    status, _, notices = run("render", tmp_path / "a.json", "-o", tmp_path / "a.png")
    assert (status, "install Noto Sans CJK and Noto Sans Thai" in notices) == (0, True)
