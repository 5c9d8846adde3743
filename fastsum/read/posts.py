"""Reading whole inputs."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fastsum.read.assemble import Assembler
from fastsum.read.batch import Batch, ReadLog, ReadOptions
from fastsum.read.formats.columnar import read_columnar
from fastsum.read.formats.detect import read_text
from fastsum.read.formats.small_files import FileGroup, in_groups
from fastsum.read.problems import NoPostsError, blaming
from fastsum.read.schema.chunk import Chunk
from fastsum.read.schema.sample import listing
from fastsum.read.skips import REASONS
from fastsum.read.sources import streams
from fastsum.read.sources.files import ARROW_FILE, ARROW_STREAM, PARQUET, File, name_of, opened, unpack
from fastsum.read.sources.paths import expand, is_path

IN_MEMORY = "the data"


def read_posts(
    source: Any, options: ReadOptions, log: ReadLog, since: float = -math.inf, until: float = math.inf
) -> Iterator[Batch]:
    """The posts of anything that `expand` takes, input by input. A post that is in two inputs comes twice.

    Posts outside `since` and `until` are left out and counted only where that saves reading them.
    """
    inputs, assembler = expand(source), Assembler(options, log)
    hidden = [path for path in inputs if isinstance(path, Path) and path.name.startswith(".")]
    if 0 < len(hidden) < len(inputs):
        log.notify(
            f"passed over {listing(path.name for path in hidden)}: a hidden file is read only if it is named alone"
        )
        inputs = [path for path in inputs if path not in hidden]
    progress, before = _Progress(inputs, log), log.skipped.copy()
    found, passed_over = False, []
    for files in _groups(inputs, options, progress):
        try:
            for batch in assembler.batches(files, chunks_of(files, options, log, since, until)):
                found = found or bool(len(batch.time))
                progress.report()
                yield batch
        except NoPostsError as error:  # a table of teams, or a file barely begun, does not spoil those beside it
            passed_over.append(error)
    progress.report()
    skipped = log.skipped - before
    if found or skipped["time_range"]:
        for passed in passed_over:
            log.notify(f"passed over {passed}")
        return
    what = f"each of the {len(inputs)} files" if inputs[1:] else name_of(inputs[0]) if is_path(inputs[0]) else IN_MEMORY
    if skipped["where"]:
        raise NoPostsError(f"{what} has no post with {' and '.join(options.where)}. Check --where.")
    if passed_over:
        raise passed_over[0]
    if skipped:
        reasons = ", ".join(f"{count:,} {REASONS.get(reason, reason)}" for reason, count in skipped.items())
        raise NoPostsError(f"{what} has no public post with both a time and a text, only rows {reasons}.")
    raise NoPostsError(f"{what} is empty: it holds no posts. Check that the collector matched something.")


def chunks_of(
    files: FileGroup,
    options: ReadOptions,
    log: ReadLog,
    since: float = -math.inf,
    until: float = math.inf,
    *,
    live: bool = False,
) -> Iterator[Chunk]:
    content = files.content
    if not isinstance(content, File):
        from fastsum.read.formats.objects import read_all

        yield from read_all(content, options)
    else:
        if content.stream.peek().startswith((PARQUET, ARROW_FILE, ARROW_STREAM)):
            yield from read_columnar(content, options, log, since, until)
        else:
            yield from read_text(content, options, live=live)
        if content.damage:
            log.notify(f"{content.name}: damaged or cut short, so its end is lost ({content.damage[0]})")


class _Progress:
    def __init__(self, inputs: list[Any], log: ReadLog) -> None:
        sizes = [path.stat().st_size if isinstance(path, Path) and path.is_file() else None for path in inputs]
        self.sizes, self._total = [size or 0 for size in sizes], None if None in sizes else sum(filter(None, sizes))
        self._log, self._reported = log, -1
        self.done = 0  # bytes of the inputs before this one
        self.stream: streams.Stream | None = None

    def report(self) -> None:
        done = self.done + (self.stream.tell() if self.stream and self.stream.seekable() else 0)
        if done > self._reported:
            self._reported = done
            self._log.progress(done, self._total)


def _groups(inputs: list[Any], options: ReadOptions, progress: _Progress) -> Iterator[FileGroup]:
    def files() -> Iterator[File]:
        if not is_path(inputs[0]):
            with blaming(IN_MEMORY):
                yield from unpack(File(IN_MEMORY, streams.from_pieces(streams.pieces_of(inputs[0]))))
            return
        for path, size in zip(inputs, progress.sizes, strict=True):
            with opened(path) as file:
                progress.stream = file.stream
                yield from unpack(file)
            progress.stream, progress.done = None, progress.done + size

    if is_path(inputs[0]) or isinstance(inputs[0], io.BufferedIOBase):
        return in_groups(files(), options.encoding)
    return iter([FileGroup.of(IN_MEMORY, inputs[0])])
