"""`serve` and `--serve`, as they are started and stopped, and where the edits go."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from fastsum import InputError
from fastsum.serve.edits_file import EditsFile, named_file, usual_file
from fastsum.serve.server import Server

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@contextmanager
def running(*arguments, **options):
    command = [sys.executable, "-m", "fastsum", *map(str, arguments), "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@posix
def test_serve_prints_its_address_first_and_keeps_an_edit_even_if_it_is_killed(match_folder, client_of):
    with running("serve", match_folder / "match.csv") as process:
        first = client_of(process.stdout.readline().strip())
        assert first.address.startswith("http://127.0.0.1:")
        first.edit("title", title="Cup final")
    with running("serve", "match.csv", cwd=match_folder) as process:
        second = client_of(process.stdout.readline().strip())
        assert (second.json("/export")["title"], second.token != first.token) == ("Cup final", True)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), "Traceback" in process.stderr.read()) == (0, False)


@posix
def test_follow_serves_while_the_pipe_is_open_and_after_it_closes(match_folder, client_of, tmp_path):
    lines = (match_folder / "match.csv").read_text(encoding="utf-8").splitlines(keepends=True)
    with running("follow", "-", "--serve", "-f", "json", "-o", tmp_path / "all.json", stdin=subprocess.PIPE) as process:
        client = client_of(process.stdout.readline().strip())
        assert client.moments() == []
        process.stdin.writelines(lines[:15_000])
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["sentences"]
        assert client.moments() != []
        process.stdin.close()
        assert any("stays up" in line for line in process.stderr)
        data = client.json("/view")["data"]
        assert (data["hasEnded"], client.request("/view", has=data["version"])[0]) == (True, 204)
        assert len(json.loads((tmp_path / "all.json").read_bytes())["moments"]) == len(data["moments"])
        process.terminate()
        assert process.wait(30) == 0


def test_a_busy_port_and_a_missing_file_are_refused(run, match_folder):
    with Server() as other:
        status, output, notices = run("serve", match_folder / "match.csv", "--port", urlsplit(other.address).port)
    assert (status, output, "--port 0" in notices) == (2, "", True)
    assert run("serve", match_folder / "missing.csv")[:2] == (2, "")


@pytest.mark.parametrize(("edits", "source"), [("a.json", "a.json"), ("in/edits.json", "."), ("edits.json", "*.json")])
def test_edits_never_go_among_the_inputs(tmp_path, monkeypatch, edits, source):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.json").touch()
    with pytest.raises(InputError, match="among the inputs"):
        named_file(tmp_path / edits, [source])


def test_the_usual_file_follows_the_inputs(archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    same, again, other = (
        usual_file(names, archive).path for names in (["a", "b"], [str(tmp_path / "b"), "./a"], ["a"])
    )
    assert same == again != other


@pytest.mark.parametrize(
    "text",
    [
        '{"format_version": 2, "edits": [',
        '{"format_version": 2, "edits": [], "moments": []}',
        '{"format_version": 2, "edits": [{"action": "drop"}]}',
        '{"format_version": 9, "edits": []}',
        "time,text\n",
    ],
)
def test_any_other_file_is_refused_and_left_as_it_is(tmp_path, text):
    (tmp_path / "edits.json").write_text(text)
    with pytest.raises(InputError, match=r"edits\.json"):
        EditsFile(tmp_path / "edits.json")
    assert (tmp_path / "edits.json").read_text() == text


def test_only_serving_loads_the_web_server():
    code = (
        "import sys; import fastsum.cli.main as m; m.main(['-h']); print({'starlette', 'uvicorn'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.endswith("set()\n")


@pytest.mark.parametrize(("options", "mode"), [([], "workbench"), (["--live"], "live")])
def test_the_demo_serves_without_a_file(client_of, options, mode):
    with running("demo", "--serve", *options) as process:
        assert client_of(process.stdout.readline().strip()).json("/view")["data"]["mode"] == mode


@pytest.mark.parametrize(
    ("options", "message"), [(["--port", 8000], "needs --serve"), (["--serve", "-f", "csv"], "export")]
)
def test_options_that_would_do_nothing_are_refused(run, options, message):
    status, _, notices = run("demo", *options)
    assert (status, message in notices) == (2, True)
