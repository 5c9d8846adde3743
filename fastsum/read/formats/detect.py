"""Telling a file's format by its first bytes, and reading it."""

import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from fastsum.errors import InputError
from fastsum.read.batch import ReadOptions
from fastsum.read.formats.chat_logs import ChatLog, is_chat_log
from fastsum.read.formats.json.records import Objects, is_json, is_json_lines, lines_of
from fastsum.read.limits import HEAD_BYTES
from fastsum.read.problems import NoPostsError
from fastsum.read.schema import names
from fastsum.read.schema.chunk import Chunk
from fastsum.read.schema.columns import PROGRAM_LOG
from fastsum.read.schema.sample import mostly
from fastsum.read.sources import streams
from fastsum.read.sources.blocks import Blocks, after_last, line_end_of
from fastsum.read.sources.files import File

_MOST_UNKNOWN_LINES = 200  # after which a live source of no known format is refused
_MESSAGES = "it holds private messages, which fastsum never reads."
_PRIVATE = {
    f"{_MESSAGES} Name the X archive, or its tweets.js.": rb"\s*window\.YTD\.direct_mess",
    "it is a part of an X archive that holds no public posts. Name the archive, or its tweets.js.": (
        rb"\s*window\.YTD\.(?!(deleted_|community_)?tweets?\b)"
    ),
    f"{_MESSAGES} From Telegram, export one public group or channel.": (
        rb'\s*\{(?:[^{]*"type": ?"(?:personal_chat|bot_chat|saved_messages|private_\w+)"[^{]*"messages"'
        rb'|[^{]*"(?:personal_information|\w*contacts|chats)": ?\{\s*"(?:user_id|about|list)")'
    ),
    f"{_MESSAGES} From Discord, export a server's channel.": (
        rb'\s*\{\s*"guild"[^\[]*"type": ?"(?:Direct\w*Chat|GuildPrivateThread)"'
    ),
    f"{_MESSAGES} Messenger and Instagram chats are not supported.": rb'\s*\{\s*"participants"[\s\S]*"sender_?[nN]ame"',
    f"{_MESSAGES} WhatsApp chats are not supported.": (
        rb"\W*\d+[/.]\d+[/.]\d+, \d+:\d\d(?::\d\d)?(?:\W+[APap]\W?[Mm]\W?)?(?:\] (?!<)| - )"
        rb"|\d\d?[/.-]\d+[/.-]\d+,? \d+[:.]\d\d(?:\W+[APap]\W*[Mm]\W?)? - "  # from Android, in other regions
        rb"|\W*\d+[/.-]\d+[/.-]\d+,? [^\n]*(?:end-to-end encrypted|: \xe2\x80\x8e)"  # its opening notice
    ),
}


def refuse_private(head: bytes) -> None:
    for message, pattern in _PRIVATE.items():
        if re.match(pattern, head[:4096]):
            raise NoPostsError(message)


def read_text(file: File, options: ReadOptions, *, live: bool = False) -> Iterator[Chunk]:
    with closing(Blocks(streams.as_utf8(file.stream, options.encoding), file.damage, live=live)) as blocks:
        while True:
            blocks.fill()
            head = bytes(blocks.pending[:HEAD_BYTES])
            if not head.strip() and blocks.ended:
                if file.damage:
                    raise InputError(f"its compressed data is damaged ({file.damage[0]}). Fetch the file again.")
                return
            complete = blocks.ended or len(head) == HEAD_BYTES or head.count(b"\n") > _MOST_UNKNOWN_LINES
            if not blocks.ended or len(head) == HEAD_BYTES:  # judge by whole lines, if there are any
                head = head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1] or (head if complete else b"")
            try:
                chunks = _start(file, blocks, head, options, complete)
                break
            except NoPostsError:
                if complete:
                    _check_encoding(head, NoPostsError)
                    raise
        if not live:
            _check_encoding(head, InputError)
        yield from chunks
        if file.damage and blocks.pending:
            yield Chunk(1, skipped={"unreadable": np.zeros(1, np.int64)})


def _start(file: File, blocks: Blocks, head: bytes, options: ReadOptions, complete: bool) -> Iterator[Chunk]:
    refuse_private(head)
    if is_json(head) and (complete or head.strip() != b"{"):
        return _read_json(blocks, head, options, file.companion)
    if is_chat_log(head) and (complete or head.count(b"\n") > 2):
        return ChatLog(file.name, options).chunks(blocks)
    from fastsum.read.formats.csv_dialect import find_table
    from fastsum.read.formats.csv_rows import CsvReader

    table = find_table(head)
    if not any(map(any, table.sample.values())):
        if blocks.ended and len(head) < HEAD_BYTES and not table.ragged and head.count(b"\n", table.start) < 50:
            return iter(())
        raise NoPostsError("found no rows under its header. Is it a file of posts?")
    top = head[:4096].decode(errors="replace").splitlines()
    if not any(map(names.is_known, table.sample)) and mostly(top, lambda line: names.LOG_LEVEL.search(line, 0, 80)):
        raise NoPostsError(PROGRAM_LOG)
    if not (table.has_header or complete or head.count(b"\n") > 5):
        raise NoPostsError("these lines may be a collector's own messages")
    return CsvReader(table, options, blocks).chunks()


def _read_json(blocks: Blocks, head: bytes, options: ReadOptions, companion: bytes | None) -> Iterator[Chunk]:
    from fastsum.read.formats.json.rows import JsonReader

    end, by_line = line_end_of(head), is_json_lines(blocks, head)
    reader = JsonReader(options, "line" if by_line else "record", companion)
    parts = blocks.cut(partial(after_last, end)) if by_line else iter(Objects(blocks))

    def parse(part: Any) -> list[Chunk]:
        return reader.chunks(lines_of(part, end) if by_line else part)

    while not reader.has_posts and (part := next(parts, None)) is not None:
        yield from parse(part)
    for chunks in blocks.parse_all(parse, parts):
        yield from chunks
    reader.finish()


def _check_encoding(head: bytes, error: type[InputError]) -> None:
    """A stray bad byte costs one row. A file in another encoding would lose every post with an accent."""
    if head.count(0, 0, 1000) * 5 > min(len(head), 1000):
        raise error("it is not UTF-8 text. If it is text, name its encoding, as in --encoding utf-16-le.")
    lines = head.decode(errors="surrogateescape").splitlines()
    accented = [line for line in lines if not line.isascii()]
    bad = sum(bool(re.search("[\udc80-\udcff]", line)) for line in accented)
    if bad > max(2, len(lines) // 20, len(accented) // 2):
        raise error("it is not UTF-8 text. Name its encoding, as in --encoding cp1252 for Excel on Windows.")
