import csv
import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from fastsum import InputError
from fastsum.cli.main import main
from fastsum.cli.output import Output


def test_render_command(saved, capsys):
    assert main(["render", str(saved), "--moments", "1", "--anonymize", "-f", "json"]) == 0
    (moment,) = json.loads(capsys.readouterr().out)["moments"]
    assert (moment["label"], moment["sentences"][0]["author"]) == ("goal", None)


@pytest.mark.parametrize(
    ("name", "zone", "message"),
    [("a.pdf", None, "cannot tell"), ("no/a.txt", None, "no folder"), ("a.txt", "Nowhere", "unknown time zone")],
)
def test_options_are_checked_before_the_run(tmp_path, name, zone, message):
    with pytest.raises(InputError, match=message):
        Output(None, tmp_path / name, zone, False)


def test_a_picture_without_matplotlib_is_refused_before_the_run(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(InputError, match="needs matplotlib"):
        Output(None, tmp_path / "a.png", None, False)


def test_an_input_is_not_overwritten_under_another_name(tmp_path):
    (tmp_path / "posts.csv").touch()
    (tmp_path / "link.csv").hardlink_to(tmp_path / "posts.csv")
    with pytest.raises(InputError, match="also an input"):
        Output(None, tmp_path / "link.csv", None, False, [tmp_path / "missing", tmp_path / "posts.csv"])


def test_redirected_input_is_not_overwritten(summary, tmp_path):
    summary.save(path := tmp_path / "s.json")
    with path.open() as stdin:
        run = subprocess.run(
            [sys.executable, "-m", "fastsum", "render", "-", "-o", path], stdin=stdin, capture_output=True
        )
    assert (run.returncode, b"also an input" in run.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "start", "notice"), [("a.out", "{", ""), ("a.txt", "{", ""), ("a.md", "#", "as markdown")]
)
def test_format_and_extension_together(summary, tmp_path, capsys, name, start, notice):
    Output("json", tmp_path / name, None, False).write(summary)
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
    assert notice in capsys.readouterr().err


def test_a_pipe_gets_plain_utf8_whatever_the_locale_and_loads_no_heavy_library(saved, summary):
    command = [sys.executable, "-X", "importtime", "-m", "fastsum", "render", saved]
    run = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "ascii", "COLUMNS": ""}, capture_output=True)
    assert run.stdout == str(summary).encode()
    imported = {line.split("|")[-1].strip() for line in run.stderr.decode().splitlines()}
    assert not imported & {"jinja2", "matplotlib", "numpy", "pyarrow", "rich"}


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_its_width_and_colour(summary, capsys, monkeypatch, no_color, coloured):
    for name, value in {"COLUMNS": "40", "TERM": "xterm", "NO_COLOR": no_color}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    Output(None, None, None, False).write(summary)
    shown = capsys.readouterr().out
    assert ("\x1b[" in shown) == coloured
    assert "[goal] Okafor heads in the" in shown
    assert "in the corner" not in shown


def live(summary, capsys, format, path=None):
    output = Output(format, path, "+01:00", True)
    for moment in summary.moments:
        output.show_moment(moment)
    if path:
        output.write(summary)
    return capsys.readouterr().out


def test_live_json_is_a_moment_a_line_while_the_file_follows_its_extension(summary, capsys, tmp_path):
    first, _, _ = map(json.loads, live(summary, capsys, "json", tmp_path / "a.txt").splitlines())
    assert (first["reported"], first["sentences"][0]["id"]) == ("2024-03-16T20:04:50+01:00", None)
    assert (tmp_path / "a.txt").read_bytes().startswith(b"3 moments")


def test_live_csv_text_and_markdown(summary, capsys):
    rows = csv.DictReader(live(summary, capsys, "csv").removeprefix("\ufeff").splitlines())
    assert [row["moment"] for row in rows] == ["0", "0", "1", "2"]
    assert live(summary, capsys, None).startswith("20:04:10  [goal] Okafor")
    assert live(summary, capsys, "markdown").startswith("**20:04:10 · goal**")


def test_live_moments_have_their_titles_and_a_date_when_the_day_changes(summary, capsys):
    titled = replace(summary, moments=(replace(summary.moments[0], title="Okafor heads in"), *summary.moments[1:]))
    shown = live(titled, capsys, None)
    assert shown.startswith("20:04:10  [goal] Okafor heads in\n")
    assert "\n23 Mar 16:02  Lindqvist" in shown


@pytest.mark.parametrize("format", ["text", "json", "csv"])
def test_what_was_left_out_is_said_on_standard_error_and_in_the_text(saved, run, format):
    said = "Left out 30 of 1,250 posts: 20 reposted; 10 spam. The platform withheld 5 more."
    _, output, notices = run("render", saved, "-f", format)
    assert (said in output, notices) == (format == "text", f"fastsum: {said}\n")
