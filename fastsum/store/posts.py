"""The posts of some minutes, tokenized, in an order that depends on their content alone."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

import numpy as np
import pyarrow as pa

from fastsum.arrays import Bools, Ints
from fastsum.clock import to_datetime
from fastsum.read import permalink
from fastsum.store.rows import AUTHOR, FINGERPRINT, FLAGS, TIME, in_content_order
from fastsum.store.runs import OTHER_LANGUAGE, REPOST, Piece
from fastsum.summary import Sentence
from fastsum.text.content import Content, content_of
from fastsum.text.copies import judge_copies
from fastsum.text.fingerprints import fingerprints
from fastsum.text.foreign import find_foreign
from fastsum.text.lexicon import Lexicon
from fastsum.text.strings import locate


class Posts:
    """Post p has `time[p]`, `flags[p]`, and the tokens from `tokens.firsts[p]` up to `tokens.firsts[p + 1]`."""

    def __init__(self, pieces: list[Piece], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._pieces = pieces
        self._piece_starts = [0, *accumulate(len(piece.rows) for piece in pieces)]
        self._order, columns = in_content_order(pieces, self._author_hashes())
        self.time: Ints = columns[TIME]
        self.flags: Ints = columns[FLAGS].astype(np.uint8)
        self.fingerprint: Ints = columns[FINGERPRINT]
        self.author: Ints = columns[AUTHOR]  # a hash, or 0
        texts = locate([piece.table["text"] for piece in pieces], [piece.rows for piece in pieces])
        self.texts = texts.take(self._order)
        self.tokens, self.vocabulary = lexicon.tokenize(self.texts, self.fingerprint)

    def __len__(self) -> int:
        return len(self.time)

    def _author_hashes(self) -> Ints:
        hashes = np.zeros(self._piece_starts[-1], np.int64)
        for piece, start in zip(self._pieces, self._piece_starts, strict=False):
            if "author" in piece.table.schema.names:
                hashes[start : start + len(piece.rows)] = fingerprints(piece.strings("author"))
        return hashes

    @cached_property
    def content(self) -> Content:
        return content_of(self.tokens, len(self.vocabulary))

    @cached_property
    def spam(self) -> Bools:
        return self.lexicon.spam.any_in(self.tokens)

    @cached_property
    def copies(self) -> Ints:
        """Verdicts from `fastsum.text.copies`."""
        return judge_copies(self.tokens, self.vocabulary.hashes(), self.time, self.author, self.reposts)

    @cached_property
    def reposts(self) -> Bools:
        return self.flags & REPOST != 0

    @cached_property
    def foreign(self) -> Bools:
        return find_foreign(self.tokens, self.flags & OTHER_LANGUAGE != 0)

    @cached_property
    def kinds(self) -> Ints:
        return self.lexicon.kinds_in(self.tokens)

    def between(self, start: int, end: int) -> slice:
        return slice(*self.time.searchsorted((start, end)).tolist())

    def quote(self, post: int, text: str) -> Sentence:
        """These words, credited to this post or, of several that differ in their ids alone, to the lowest."""
        time, fingerprint, author = self.time.item(post), self.fingerprint.item(post), self.author.item(post)
        sources = [self._source(post)]
        for direction in (-1, 1) if sources[0][0] else ():
            twin = post + direction
            while 0 <= twin < len(self) and self.fingerprint.item(twin) == fingerprint:
                if self.time.item(twin) != time or self.author.item(twin) != author:
                    break
                sources.append(self._source(twin))
                twin += direction
        id, name, platform, written = min(sources, key=lambda source: (not source[0], source[0] or ""))
        url = permalink(platform, id) if id and platform else None
        return Sentence(text, to_datetime(time if written is None else written), id, name, url)

    def _source(self, post: int) -> tuple[str | None, str | None, str | None, int | None]:
        place = self._order.item(post)
        number = bisect_right(self._piece_starts, place) - 1
        row = self._pieces[number].rows.item(place - self._piece_starts[number])
        id, author, written = [None if column is None else column[row].as_py() for column in self._credits[number]]
        return None if id is None else str(id), author, self._pieces[number].run.platform, written

    @cached_property
    def _credits(self) -> list[list[pa.Array | None]]:
        tables = [(piece.table, piece.table.schema.names) for piece in self._pieces]
        return [
            [table[name] if name in held else None for name in ("id", "author", "written")] for table, held in tables
        ]
