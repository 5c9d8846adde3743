import os
import subprocess
import sys

import numpy as np
import pytest
from numba.core import config

from fastsum.kernels import cache
from fastsum.kernels.jit import kernel, on_first_compile

KERNELS = """
from fastsum.kernels.jit import kernel
from toy import limits
from toy.steps import scaled

@kernel
def total(pair):
    return scaled(pair.left) + limits.TABLE[1]

@kernel
def apart(values, place):
    return values[place]
"""
STEPS = """
from typing import NamedTuple
from fastsum.kernels.jit import step
from toy.limits import FACTOR

class Pair(NamedTuple):
    left: int
    right: int

@step
def scaled(value):
    return value * FACTOR
"""
LIMITS = "import numpy as np\nFACTOR = 2\nTABLE = np.array([0, 100])\nUNUSED = 7\n"


class Toy:
    """A package of kernels that is imported anew for each call, as a later process would."""

    def __init__(self, folder):
        self.source, self.cache = folder / "toy", folder / "cache"
        self.source.mkdir()
        self.cache.mkdir()
        for name, text in {"kernels": KERNELS, "steps": STEPS, "limits": LIMITS}.items():
            (self.source / f"{name}.py").write_text(text)

    def edit(self, name, old, new):
        path = self.source / f"{name}.py"
        path.write_text(path.read_text().replace(old, new))

    def load(self):
        for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
            del sys.modules[name]
        for name in [name for name in cache._CACHES if name.startswith("toy.")]:
            del cache._CACHES[name]
        return __import__("toy.kernels")

    def total(self):
        """The result, and whether it took compiling."""
        toy, compiled = self.load(), []
        with on_first_compile(lambda: compiled.append(True)):
            return toy.kernels.total(toy.steps.Pair(left=1, right=5)), bool(compiled)


@pytest.fixture
def toy(tmp_path, monkeypatch):
    toy = Toy(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(cache, "folder", lambda: toy.cache)
    assert toy.total() == (102, True)
    return toy


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (("limits", "FACTOR = 2", "FACTOR = 3"), (103, True)),
        (("limits", "100", "200"), (202, True)),
        (("steps", "value * FACTOR", "value - FACTOR"), (99, True)),
        (("steps", "left: int\n    right: int", "right: int\n    left: int"), (102, True)),
        (("limits", "UNUSED = 7", "UNUSED = 8"), (102, False)),
        (("kernels", "@kernel\ndef total", "# moved down\n@kernel\ndef total"), (102, False)),
    ],
)
def test_a_kernel_is_compiled_again_just_when_what_it_uses_changes(toy, edit, expected):
    toy.edit(*edit)
    assert toy.total() == expected


def test_a_kernel_may_not_call_another(toy):
    toy.edit("kernels", "limits.TABLE[1]", "apart(limits.TABLE, 1)")
    with pytest.raises(Exception, match="make that a step"):
        toy.total()


def test_the_code_of_changed_and_removed_kernels_is_deleted(toy):
    toy.load().kernels.apart(np.arange(3), 1)
    assert len(list(toy.cache.iterdir())) == 2
    toy.edit("kernels", "@kernel\ndef apart", "def apart")
    toy.edit("limits", "100", "200")
    toy.total()
    assert len(list(toy.cache.iterdir())) == 1


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-9], lambda d: d[:900] + bytes(900) + d[1800:]])
def test_a_damaged_file_is_compiled_again(toy, damage):
    (path,) = toy.cache.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [toy.total(), toy.total()] == [(102, True), (102, False)]


@pytest.mark.parametrize("place", [None, "gone"])
def test_kernels_run_with_no_folder_to_write_to(toy, monkeypatch, place):
    monkeypatch.setattr(cache, "folder", lambda: place and toy.cache / place)
    assert toy.total() == (102, True)


def test_checked_runs_do_not_load_unchecked_code(toy, monkeypatch):
    first_two = np.arange(3)[:2]
    monkeypatch.setattr(config, "BOUNDSCHECK", 0)
    assert toy.load().kernels.apart(first_two, 2) == 2
    monkeypatch.setattr(config, "BOUNDSCHECK", 1)
    with pytest.raises(IndexError):
        toy.load().kernels.apart(first_two, 2)


@pytest.mark.skipif(os.environ.get("NUMBA_BOUNDSCHECK") != "1", reason="for runs with NUMBA_BOUNDSCHECK=1")
def test_the_variable_turns_the_check_on():
    with pytest.raises(IndexError):
        kernel(lambda values: values[2])(np.arange(3)[:2])


@pytest.mark.parametrize("arguments", [[], ["--method", "nichols"], ["--method", "ltc"]])
def test_a_second_process_compiles_nothing(arguments, match_folder):
    command = [sys.executable, "-m", "fastsum", "summarize", match_folder / "match.csv", *arguments]
    for seed in "12":
        notices = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONHASHSEED": seed})
    assert b"compiling" not in notices.stderr
