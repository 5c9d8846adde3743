from datetime import UTC, datetime, timedelta

import pytest

from fastsum.summary import Moment, Sentence


@pytest.fixture
def at():
    return lambda seconds: datetime(2024, 3, 16, 19, tzinfo=UTC) + timedelta(seconds=seconds)


@pytest.fixture
def moment(at):
    def make(seconds, *texts):
        time = at(seconds)
        return Moment(time, time, time, 10, 1.0, (), tuple(Sentence(text, time) for text in texts))

    return make
