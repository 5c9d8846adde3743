import json
import os
import subprocess
import time

import numpy as np
import pytest
from numba import typeof
from numba.core import config

from fastsum.kernels import cache, first_run
from fastsum.kernels.jit import kernel
from fastsum.store.census import Census


@pytest.fixture
def helpers(tmp_path, monkeypatch):
    """The helper processes that get started for an empty cache."""
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    cache.folder.cache_clear()
    yield started
    cache.folder.cache_clear()


def compile_something():
    kernel(lambda: 1)()


def test_types_survive_the_list():
    frozen = np.frombuffer(b"ab", np.uint8)
    arguments = 1, 0.5, True, frozen, np.ones((2, 2), bool), np.ones(4)[::2], (1, 2), Census(*np.ones((3, 1), np.int64))
    types = tuple(map(typeof, arguments))
    assert tuple(map(first_run.type_from, json.loads(json.dumps(cache.describe(types))))) == types


def test_a_helper_fills_the_cache_and_ends_with_the_run(helpers):
    last = first_run._calls_of("nichols")[-1][0].replace(":", ".")
    with first_run.compiling_ahead(lambda: None, "nichols", 2):
        assert not helpers
        compile_something()
        while not cache.holds(last):
            assert helpers[0].poll() is None
            time.sleep(0.05)
    assert [helper.poll() is not None for helper in helpers] == [True]
    assert not (cache.folder() / "helpers-at-work").exists()


@pytest.mark.parametrize(("age", "started"), [(0, 0), (3600, 1)])
def test_only_one_run_at_a_time_has_helpers(helpers, age, started):
    (marker := cache.folder() / "helpers-at-work").touch()
    os.utime(marker, (time.time() - age,) * 2)
    with first_run.compiling_ahead(lambda: None, "nichols", 2):
        compile_something()
    assert (len(helpers), marker.exists()) == (started, not started)


@pytest.mark.parametrize("obstacle", ["one thread", "no cache", "embedded"])
def test_a_run_compiles_alone_where_helpers_cannot_help(helpers, obstacle):
    announced = []
    with pytest.MonkeyPatch.context() as patch:
        if obstacle == "no cache":
            patch.setattr(cache, "folder", lambda: None)
        if obstacle == "embedded":
            patch.setattr("sys.executable", "/usr/bin/uwsgi")
        with first_run.compiling_ahead(lambda: announced.append(1), "nichols", 1 if obstacle == "one thread" else 2):
            compile_something()
    assert (helpers, announced) == ([], [1])
