"""Reading posts as they arrive."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from itertools import groupby
from pathlib import Path
from typing import Any

from fastsum.errors import InputError
from fastsum.read.assemble import NO_POSTS, Assembler
from fastsum.read.batch import Batch, ReadLog, ReadOptions
from fastsum.read.formats.small_files import FileGroup
from fastsum.read.posts import IN_MEMORY, chunks_of, read_posts
from fastsum.read.schema.chunk import Chunk
from fastsum.read.sources import growing, streams
from fastsum.read.sources.blocks import GATHER_SECONDS
from fastsum.read.sources.files import File, name_of, opened, unpack
from fastsum.read.sources.paths import expand, is_path
from fastsum.threads import Ahead

_HEARTBEAT_SECONDS = 0.25
_POSTS_AHEAD = 50_000


def read_live(source: Any, options: ReadOptions, log: ReadLog, *, tail: bool = False) -> Iterator[Batch]:
    """The posts that have arrived, without waiting for more; an empty batch now and then while none do."""
    assembler, inputs = Assembler(options, log, live=True), expand(source, missing_ok=tail)
    if not all(map(is_path, inputs)):
        yield from _follow_objects(source, assembler, options, log)
        return
    if tail and len(inputs) > 1:
        raise InputError(f"--tail follows one file, and {len(inputs)} were named. Name the one that is being written.")
    stopped = threading.Event()

    def batches(path: Any, *, live: bool) -> Iterator[Batch]:
        is_growing = tail and isinstance(path, Path) and (path.is_file() or not path.exists())
        if is_growing and not path.exists():
            log.notify(f"waiting for {path} to appear")
        pieces = growing.tail(path, stopped)
        with nullcontext(File(name_of(path), streams.from_pieces(pieces))) if is_growing else opened(path) as outer:
            for files in (FileGroup.of(file.name, file) for file in unpack(outer)):
                yield from assembler.batches(files, chunks_of(files, options, log, live=live))

    for path in inputs:
        if isinstance(path, Path) and path.is_file() and not tail:
            yield from batches(path, live=False)
            continue
        with closing(Ahead(batches(path, live=True), 2)) as ahead:  # even opening a pipe can take any time
            try:
                while (arrived := ahead.take(_HEARTBEAT_SECONDS)) is not None:
                    yield from arrived or [NO_POSTS]
            finally:
                stopped.set()


def _follow_objects(source: Any, assembler: Assembler, options: ReadOptions, log: ReadLog) -> Iterator[Batch]:
    from fastsum.read.formats.json.rows import JsonReader
    from fastsum.read.formats.objects import encode, is_single_post, is_whole_table, read_objects

    if is_whole_table(source) or not isinstance(source, Iterable):
        yield from read_posts(source, options, log)
        return
    reader = JsonReader(options, "item")

    def chunks(ahead: Ahead[Any]) -> Iterator[Chunk | Batch]:
        while (items := ahead.take(_HEARTBEAT_SECONDS, gather=GATHER_SECONDS)) is not None:
            for single, group in groupby(
                items or [NO_POSTS], lambda item: type(item) is not Batch and is_single_post(item)
            ):
                if single:
                    yield from reader.chunks(encode(list(group)))
                    continue
                for item in group:
                    yield from [item] if isinstance(item, Batch) else read_objects(item, reader)
        reader.finish()

    with closing(Ahead(source, _POSTS_AHEAD, _weight)) as ahead:
        yield from assembler.batches(FileGroup.of(IN_MEMORY, source), chunks(ahead))


def _weight(item: Any) -> int:
    """A table is not drawn far ahead."""
    is_pair = isinstance(item, tuple) and str in map(type, item[:3])
    return 1 if is_pair or isinstance(item, dict | str | bytes) else _POSTS_AHEAD // 10
