"""Joining small files of one kind into one, since setting up to parse a file takes longer than parsing a small one."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from typing import Any

import msgspec
import pyarrow as pa

from fastsum.errors import InputError
from fastsum.read.formats.detect import refuse_private
from fastsum.read.limits import BLOCK_BYTES, SMALL_FILE_BYTES
from fastsum.read.schema import names
from fastsum.read.sources import streams
from fastsum.read.sources.files import ARROW_STREAM, METADATA_KEY, NEED_SEEKING, PARQUET, File


@dataclass
class FileGroup:
    """One or more files that are read as one."""

    kind: object  # what its files have in common: a header, a first key or a schema
    content: Any  # a file, or anything in memory
    names: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # for each file, the records before its first
    header_lines: int = 0  # that each file but the first has lost

    @classmethod
    def of(cls, name: str, content: Any) -> "FileGroup":
        return cls(None, content, [name], [0])

    @property
    def name(self) -> str:
        return self.names[0] + f" and {len(self.names) - 1:,} more" * (len(self.names) > 1)


def in_groups(files: Iterable[File], encoding: str | None) -> Iterator[FileGroup]:
    group, parts, size, records = FileGroup(None, None), list[Any](), 0, 0
    for file in files:
        kind, part, file = _as_part(file, encoding)
        if parts and (kind != group.kind or size > BLOCK_BYTES // 2):
            yield _joined(group, parts)
            parts = []
        if kind is None:
            yield FileGroup.of(file.name, file)
            continue
        is_text = isinstance(part, bytes)
        if not parts:
            group, size, records = FileGroup(kind, file, header_lines=isinstance(kind, bytes)), 0, 0
        elif group.header_lines:
            part = part.partition(b"\n")[2]
        group.names.append(file.name)
        group.starts.append(records)
        parts.append(part)
        size += len(part) if is_text else part.nbytes
        records += part.count(b"\n") if is_text else len(part)
    if parts:
        yield _joined(group, parts)


def _joined(group: FileGroup, parts: list[Any]) -> FileGroup:
    if len(parts) == 1:
        return group
    if isinstance(parts[0], pa.Table):
        return replace(group, content=pa.concat_tables(parts))
    # The mark says that the text is UTF-8 by now, whatever --encoding is.
    return replace(group, content=File(group.names[0], streams.from_pieces([b"\xef\xbb\xbf" + b"".join(parts)])))


def _as_part(file: File, encoding: str | None) -> tuple[object, Any, File]:
    """What the file can be joined to, if anything; its content for that; and the file, unread."""
    data = file.stream.read(SMALL_FILE_BYTES + 1)
    if len(data) > SMALL_FILE_BYTES:
        if file.stream.seekable():
            file.stream.seek(0)
            return None, None, file
        return None, None, replace(file, stream=streams.from_pieces(chain([data], streams.pieces_of(file.stream))))
    file = replace(file, stream=io.BufferedReader(io.BytesIO(data)))
    try:
        if data.startswith(PARQUET):
            return *_as_table(data), file
        if file.damage or file.companion or data.startswith((*NEED_SEEKING, ARROW_STREAM)):
            return None, None, file
        if encoding or data[:1] >= b"\xef":
            data = streams.as_utf8(io.BufferedReader(io.BytesIO(data)), encoding).read()
        refuse_private(data)
        return *_as_lines(data if data.endswith(b"\n") else data + b"\n"), file
    except (InputError, ValueError, RecursionError, OSError, pa.ArrowException):  # reading it alone will say why
        return None, None, file


def _as_table(data: bytes) -> tuple[object, Any]:
    import pyarrow.parquet

    parquet = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    size = sum(parquet.metadata.row_group(i).total_byte_size for i in range(parquet.num_row_groups))
    is_saved = METADATA_KEY in (parquet.metadata.metadata or ())
    if is_saved or size > 8 * SMALL_FILE_BYTES or parquet.metadata.num_rows > 20_000:
        return None, None
    table = parquet.read(use_threads=False)
    return table.schema, table


def _as_lines(data: bytes) -> tuple[object, Any]:
    """Tables join under the same header. JSON joins with JSON that starts alike, a whole document as one line."""
    first = data[: data.index(b"\n")]
    data.decode()  # a file in another encoding needs its own message
    if not (opening := re.match(rb'[\s\[]*\{\s*"[^"]*"', data)):
        return first if _is_header(first) and data.count(b"\r") <= data.count(b"\n") else None, data
    if first.startswith(b"{") and first.rstrip().endswith(b"}") and b'}{"' not in first:
        return opening[0].decode(), data
    msgspec.json.decode(data, type=msgspec.Raw)
    return opening[0].decode(), b'{"file":%b}\n' % data.replace(b"\n", b" ").replace(b"\r", b" ")


@lru_cache(maxsize=100)
def _is_header(line: bytes) -> bool:
    return sum(map(names.is_known, re.split(r"[,;\t|]", line.decode()))) > 1 and line.count(b'"') % 2 == 0
