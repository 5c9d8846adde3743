"""Reading posts as they arrive."""

import os
import threading
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from fastsum.errors import InputError
from fastsum.read import streams
from fastsum.read.assemble import NO_POSTS
from fastsum.read.batch import Batch, ReadLog, ReadOptions
from fastsum.read.blocks import Blocks
from fastsum.read.feed import ByteFeed, Feed
from fastsum.read.files import Opener
from fastsum.read.limits import MIB
from fastsum.read.posts import IN_MEMORY, read_posts
from fastsum.read.reading import Reading, blaming_file, name_of, open_file
from fastsum.read.rows import Rows
from fastsum.read.sources import expand, is_path
from fastsum.read.streams import Stream

_POLL_SECONDS = 0.05


def read_live(source: Any, options: ReadOptions, log: ReadLog, *, tail: bool = False) -> Iterator[Batch]:
    """The posts that have arrived, without waiting for more; an empty batch now and then while none do."""
    reading = Reading(options, log, live=True)
    inputs = expand(source)
    if not all(map(is_path, inputs)):
        yield from _follow_objects(source, reading, options, log)
        return
    if tail and len(inputs) > 1:
        raise InputError(f"--tail follows one file, and {len(inputs)} were named. Name the one that is being written.")
    for origin, file in enumerate(inputs):
        on_disk = isinstance(file, Path) and file.is_file()
        with blaming_file(file):
            if on_disk and not tail:
                with open_file(file) as stream:
                    yield from _batches(name_of(file), stream, Opener(options), reading, origin)
            else:
                yield from _follow_bytes(file, on_disk, reading, options, origin)


def _batches(name: str, stream: Stream, opener: Opener, reading: Reading, origin: int) -> Iterator[Batch]:
    for member, stretches in opener.members(name, stream):
        yield from reading.batches(member, stretches, origin)


def _follow_bytes(file: Any, tail: bool, reading: Reading, options: ReadOptions, origin: int) -> Iterator[Batch]:
    feeds: list[Feed] = []
    stopped = threading.Event()

    def text_blocks(stream: Stream) -> Blocks:
        feeds.append(feed := ByteFeed(streams.chunks_of(stream)))
        return Blocks(feed.read_into, live=True)

    def opened() -> Iterator[Stream]:
        stream = streams.from_chunks(_tail(file, stopped)) if tail else open_file(file)
        stream.peek()
        yield stream

    opening = Feed(opened())  # even opening a pipe, and its first byte, can take any time
    try:
        while not (arrived := opening.take()):
            yield NO_POSTS
        yield from _batches(name_of(file), arrived[0], Opener(options, text_blocks=text_blocks), reading, origin)
    finally:
        stopped.set()
        for feed in (opening, *feeds):
            feed.close()


def _tail(path: Path, stopped: threading.Event) -> Iterator[bytes]:
    """The bytes of a file as it grows, and of each file that takes its place."""
    last = b"\n"
    while not stopped.is_set():
        with path.open("rb", buffering=0) as file:
            start = b""  # shows a file that was emptied and has since grown past our place in it
            replaced = False
            while not stopped.is_set():
                position = file.tell()
                file.seek(0)
                if file.read(len(start)) != start or os.fstat(file.fileno()).st_size < position:
                    break
                file.seek(position)
                if chunk := file.read(MIB):
                    start, last = start + chunk[: 256 - len(start)], chunk[-1:]
                    yield chunk
                elif replaced:
                    break
                else:
                    replaced = _is_replaced(path, os.fstat(file.fileno()))  # then one more read, for its last lines
                    stopped.wait(_POLL_SECONDS)
        if last != b"\n":
            yield (last := b"\n")


def _is_replaced(path: Path, opened: os.stat_result) -> bool:
    """A writer may keep to the renamed file until the new one has content."""
    try:
        current = path.stat()
    except FileNotFoundError:
        return False
    return not os.path.samestat(opened, current) and current.st_size > 0


def _follow_objects(source: Any, reading: Reading, options: ReadOptions, log: ReadLog) -> Iterator[Batch]:
    from fastsum.read.json_rows import JsonReader
    from fastsum.read.objects import encode, is_single_post, is_whole_table, read_objects

    if is_whole_table(source) or not isinstance(source, Iterable):
        yield from read_posts(source, options, log)
        return
    reader = JsonReader(options, live=True, unit="item")
    feed = Feed(source)

    def stretches() -> Iterator[Rows]:
        while (items := feed.take()) is not None:
            if not items:
                yield Rows("item", 0)
            for single, group in groupby(items, lambda item: not isinstance(item, Batch) and is_single_post(item)):
                if single:
                    yield from reader.rows(encode(list(group)))
                    continue
                for item in group:
                    yield from [Rows("item", 1, ready=item)] if isinstance(item, Batch) else read_objects(item, reader)
        reader.finish()

    try:
        yield from reading.batches(IN_MEMORY, stretches())
    finally:
        feed.close()
