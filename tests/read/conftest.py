from dataclasses import dataclass, field
from datetime import UTC, datetime

import pytest

from fastsum.read import ReadLog, ReadOptions, plain_text, read_posts


@dataclass
class Result:
    """Everything that a read gave, as Python values."""

    batches: list = field(default_factory=list)
    notices: list = field(default_factory=list)
    skipped: dict = field(default_factory=dict)
    log: ReadLog = None

    def column(self, name):
        found = []
        for batch in self.batches:
            column = getattr(batch, name)
            found += [None] * len(batch.time) if column is None else column.tolist()
        return found

    @property
    def texts(self):
        return list(map(plain_text, self.column("text"), self.column("repost")))

    @property
    def times(self):
        return [f"{datetime.fromtimestamp(time // 1000, UTC):%Y-%m-%d %H:%M:%S}" for time in self.column("time")]

    @property
    def said(self):
        return "\n".join(self.notices)


@pytest.fixture
def read(tmp_path):
    """Reads a source; a str or bytes is the content of a file."""

    def read(source, reader=read_posts, **options):
        if isinstance(source, str | bytes):
            (tmp_path / "posts").write_bytes(source.encode() if isinstance(source, str) else source)
            source = tmp_path / "posts"
        result = Result()
        log = result.log = ReadLog(result.notices.append)
        result.batches = list(reader(source, ReadOptions(**options), log))
        result.skipped = dict(log.skipped)
        return result

    return read


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a small file cross many blocks."""
    monkeypatch.setattr("fastsum.read.sources.blocks.BLOCK_BYTES", 3000)
    monkeypatch.setattr("fastsum.read.formats.detect.HEAD_BYTES", 2000)
    monkeypatch.setattr("fastsum.read.formats.csv_rows._SLOW_BYTES", 400)
