from pathlib import Path

import pytest

from fastsum.render.stored import load


@pytest.fixture
def saved():
    """A summary of invented posts in format version 1. Never regenerate it: it stands for files that users keep."""
    return Path(__file__).with_name("format-1.json")


@pytest.fixture
def summary(saved):
    return load(saved)
