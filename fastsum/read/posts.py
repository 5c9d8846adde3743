"""Reading whole inputs."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fastsum.errors import InputError
from fastsum.read.batch import Batch, ReadLog, ReadOptions
from fastsum.read.files import Opener
from fastsum.read.reading import Reading, blaming, name_of, open_file
from fastsum.read.sources import expand, is_path

IN_MEMORY = "the data"


def read_posts(source: Any, options: ReadOptions, log: ReadLog) -> Iterator[Batch]:
    """The posts of anything that `expand` takes, input by input. A post that is in two inputs comes twice."""
    reading = Reading(options, log)
    inputs = expand(source)
    skipped_before = log.skipped.total()
    found = False
    if all(map(is_path, inputs)):
        batches = _read_files(inputs, reading, options, log)
    else:
        batches = _read_memory(source, reading, options)
    for batch in batches:
        found = found or bool(len(batch.time))
        if len(batch.time) or batch.withheld:
            yield batch
    if not found:
        names = [name_of(item) if is_path(item) else IN_MEMORY for item in inputs]
        what = names[0] if len(names) == 1 else f"each of the {len(names)} files"
        if log.skipped.total() > skipped_before:
            raise InputError(f"{what} has no row with both a time and a text. Check --text-column and --time-column.")
        raise InputError(f"{what} is empty: it holds no posts. Check that the collector matched something.")


def _read_memory(source: Any, reading: Reading, options: ReadOptions) -> Iterator[Batch]:
    if isinstance(source, io.BufferedIOBase):
        from fastsum.read.streams import chunks_of, from_chunks

        with blaming(IN_MEMORY):
            for name, stretches in Opener(options).members(IN_MEMORY, from_chunks(chunks_of(source))):
                yield from reading.batches(name, stretches)
        return
    from fastsum.read.json_rows import JsonReader
    from fastsum.read.objects import read_objects

    reader = JsonReader(options, live=False, unit="row")
    yield from reading.batches(IN_MEMORY, read_objects(source, reader))
    with blaming(IN_MEMORY):
        reader.finish()


def _read_files(files: list[Any], reading: Reading, options: ReadOptions, log: ReadLog) -> Iterator[Batch]:
    sizes = [file.stat().st_size if isinstance(file, Path) and file.is_file() else None for file in files]
    total = None if None in sizes else sum(size or 0 for size in sizes)
    done = 0
    for origin, (file, size) in enumerate(zip(files, sizes, strict=True)):

        def advance(share: float, before: int = done, size: int = size or 0) -> None:
            log.progress(before + int(share * size), total)

        yield from _read_file(file, size, origin, reading, Opener(options, advance))
        advance(1)
        done += size or 0


def _read_file(file: Path | str, size: int | None, origin: int, reading: Reading, opener: Opener) -> Iterator[Batch]:
    with blaming(name_of(file)), open_file(file) as stream:
        is_parquet = stream.peek().startswith(b"PAR1")  # which reports its own progress
        for name, stretches in opener.members(name_of(file), stream):
            for batch in reading.batches(name, stretches, origin):
                if size and not is_parquet:
                    opener.advance(min(1, stream.tell() / size))
                yield batch
