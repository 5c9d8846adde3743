"""The manual's examples run, each page's in order, in a folder that holds the demo's files."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, match_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(match_folder, tmp_path / "work"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), os.pathsep)
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
        else:
            result = subprocess.run(["sh", "-ec", code], capture_output=True, text=True, check=False)
            assert result.returncode == 0, result.stderr


def test_the_readme_shows_the_demos_real_output(run):
    shown = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    assert shown in run("demo", "--moments", 3, "--sentences", 1)[1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
