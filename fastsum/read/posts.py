"""Reading whole inputs."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fastsum.errors import InputError
from fastsum.read import streams
from fastsum.read.batch import Batch, ReadLog, ReadOptions
from fastsum.read.files import Opener
from fastsum.read.reading import NamedError, Reading, blaming, blaming_file, name_of, open_file
from fastsum.read.sources import expand, is_path

IN_MEMORY = "the data"


def read_posts(source: Any, options: ReadOptions, log: ReadLog) -> Iterator[Batch]:
    """The posts of anything that `expand` takes, input by input. A post that is in two inputs comes twice."""
    reading = Reading(options, log)
    inputs = expand(source)
    files = _Files(inputs, reading, options, log)
    skipped_before = log.skipped.total()
    found = False
    for batch in files.batches() if is_path(inputs[0]) else _read_memory(source, reading, options):
        found = found or bool(len(batch.time))
        if len(batch.time) or batch.withheld:
            yield batch
    if found:
        for error in files.passed_over:
            log.notify(f"passed over {error}")
        return
    if files.passed_over:
        raise files.passed_over[0]
    what = name_of(inputs[0]) if is_path(inputs[0]) else IN_MEMORY
    what = what if len(inputs) == 1 else f"each of the {len(inputs)} files"
    if log.skipped.total() > skipped_before:
        raise InputError(f"{what} has no row with both a time and a text. Check --text-column and --time-column.")
    raise InputError(f"{what} is empty: it holds no posts. Check that the collector matched something.")


def _read_memory(source: Any, reading: Reading, options: ReadOptions) -> Iterator[Batch]:
    from fastsum.read.json_rows import JsonReader
    from fastsum.read.objects import read_objects

    with blaming(IN_MEMORY):
        if isinstance(source, io.BufferedIOBase):
            for name, stretches in Opener(options).members(IN_MEMORY, streams.from_chunks(streams.chunks_of(source))):
                yield from reading.batches(name, stretches)
        else:
            reader = JsonReader(options, live=False, unit="row")
            yield from reading.batches(IN_MEMORY, read_objects(source, reader))
            reader.finish()


@dataclass
class _Files:
    files: list[Any]
    reading: Reading
    options: ReadOptions
    log: ReadLog
    passed_over: list[NamedError] = field(default_factory=list)

    def batches(self) -> Iterator[Batch]:
        sizes = [file.stat().st_size if isinstance(file, Path) and file.is_file() else None for file in self.files]
        total = None if None in sizes else sum(size or 0 for size in sizes)
        done = 0
        for index, size in enumerate(sizes):

            def advance(share: float, before: int = done, size: int = size or 0) -> None:
                self.log.progress(before + int(share * size), total)

            with self._passing_over_others():
                yield from self._read(index, size, Opener(self.options, advance))
            advance(1)
            done += size or 0

    def _read(self, index: int, size: int | None, opener: Opener) -> Iterator[Batch]:
        file = self.files[index]
        with blaming_file(file), open_file(file) as stream:
            is_parquet = stream.peek().startswith(b"PAR1")  # which reports its own progress
            for member, (name, stretches) in enumerate(opener.members(name_of(file), stream)):
                with self._passing_over_others():
                    # The files within an archive overlap as those of a folder do, so each has an origin of its own.
                    for batch in self.reading.batches(name, stretches, index + member * len(self.files)):
                        if size and not is_parquet:
                            opener.advance(min(1, stream.tell() / size))
                        yield batch

    @contextmanager
    def _passing_over_others(self) -> Iterator[None]:
        """A table of teams, or a file that was barely begun, does not spoil the files beside it."""
        try:
            yield
        except NamedError as error:
            if not error.holds_no_posts:
                raise
            self.passed_over.append(error)
