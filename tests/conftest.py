from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import fastsum
from fastsum.cli.main import main

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def _no_fetched_model(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("FASTSUM_LANGUAGE_MODEL", str(tmp_path_factory.getbasetemp() / "no-model"))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the real recordings in ../shared are absent")
    return SHARED


@pytest.fixture(scope="session")
def match():
    return fastsum.simulate()


@pytest.fixture(scope="session")
def match_folder(match, tmp_path_factory):
    folder = tmp_path_factory.mktemp("match")
    match.save(folder)
    return folder


@pytest.fixture(scope="session")
def summary(match):
    return fastsum.summarize(match.posts)


@pytest.fixture(params=range(5))
def random(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def run(capfd):
    """Runs the command line, and gives its status, output and notices."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run


@pytest.fixture(scope="session")
def shuffled(match):
    return match.posts.take(pa.array(np.random.default_rng(0).permutation(len(match.posts))))
