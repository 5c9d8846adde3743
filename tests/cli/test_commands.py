import json
import os
import subprocess
import sys

import pytest

import fastsum
from fastsum.cli.main import COMMANDS
from fastsum.methods import VARIANTS


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=os.environ | environment,
        check=False,
    )


def test_demo_tells_the_match(run, summary):
    status, output, _ = run("demo")
    assert status == 0
    assert all(moment.sentences[0].text in output for moment in summary.moments)


def test_live_demo(run):
    assert len(run("demo", "--live", "--speed", 10**6, "-f", "json")[1].splitlines()) == 8


def test_the_demo_overwrites_nothing(run, match_folder):
    status, _, notices = run("demo", "--save", match_folder)
    assert (status, "exists already" in notices) == (2, True)


def test_json_has_version_settings_and_counts(run, match_folder):
    status, output, notices = run("summarize", match_folder / "match.csv", "--method", "NICHOLS", "-f", "json")
    saved = json.loads(output)
    assert (status, saved["format_version"], saved["settings"]["method"], saved["counts"]["read"]) == (
        0,
        2,
        "nichols",
        40_000,
    )
    assert {"link", "language"} <= saved["counts"]["dropped"].keys()
    assert 'time from "created_at"' in notices


def test_compare(run, match_folder):
    files = [match_folder / name for name in ("match.csv", "match.events.json", "recap.txt")]
    status, output, _ = run("compare", files[0], "--events", files[1], "--reference", files[2])
    header, first, *others = output.splitlines()
    assert (status, len(others) + 1) == (0, len(VARIANTS))
    assert dict(zip(header.split(), first.split(), strict=False))["F1"] == "1.00"


def test_bench(run):
    status, output, _ = run("bench", "--posts", 50_000)
    assert (status, output.split()[0]) == (0, "50,000")
    assert "Peak memory" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summarize", "missing.csv"], "missing.csv"),
        (["summarize", "{undated}"], "--time-column"),
        (["summarize", "{posts}", "--method", "best"], "'nichols'"),
        (["summarize", "{posts}", "--moments", "0"], "from 1"),
        (["summarize", "{posts}", "--timezone", "Mars"], "Mars"),
        (["summarize", "{posts}", "--language-model", "nowhere"], "fetch-model"),
        (["summarize", "{posts}", "-o", "{posts}"], "overwritten"),
        (["follow", "{posts}", "--speed", "0"], "above 0"),
        (["follow", "{posts}", "-f", "html"], "-o FILE.html"),
        (["summarise"], "No such command"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, cause, run, match_folder, tmp_path):
    (tmp_path / "undated.csv").write_text("user,text\nfan1,what a goal that was\n")
    status, output, notices = run(
        *(a.format(posts=match_folder / "match.csv", undated=tmp_path / "undated.csv") for a in arguments)
    )
    errors = [line for line in notices.splitlines() if "time from" not in line]
    assert (status, output, len(errors)) == (2, "", 1)
    assert cause in errors[0]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_imports_no_heavy_library(command):
    result = python("-X", "importtime", "-m", "fastsum", *command.split(), "--help")
    assert "Usage:" in result.stdout
    assert not any(f" {name}\n" in result.stderr for name in ("numba", "numpy", "pyarrow"))


def test_variants_are_in_the_long_help_only(run):
    assert "--edge-weights" not in run("summarize", "--help")[1]
    assert "--edge-weights" in run("summarize", "--help-all")[1].partition("Variants")[2]


def test_version_and_completion(run):
    assert fastsum.__version__ in run("--version")[1]
    completed = python(
        "-m", "fastsum", _FASTSUM_COMPLETE="bash_complete", COMP_WORDS="fastsum summarize --method n", COMP_CWORD="3"
    )
    assert completed.stdout.split() == ["plain,nichols"]


def test_a_run_imports_no_pandas(match_folder):
    result = python("-X", "importtime", "-m", "fastsum", "summarize", match_folder / "match.csv")
    assert (result.returncode, " pandas\n" in result.stderr) == (0, False)


def test_a_closed_pipe_ends_quietly(match_folder):
    command = [sys.executable, "-m", "fastsum", "posts", match_folder / "match.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), "Error" in process.stderr.read()) == (0, False)


def test_runs_and_says_that_it_compiles_where_no_cache_is_writable():
    # Leaves numba only the locator for notebook cells, which finds no folder for a file.
    result = python("-m", "fastsum", "demo", NUMBA_CACHE_LOCATOR_CLASSES="IPythonCacheLocator")
    assert (result.returncode, result.stderr.count("compiling"), result.stdout[:9]) == (0, 1, "8 moments")
