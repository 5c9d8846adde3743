"""The posts of some minutes, tokenized, in an order that depends on their content alone."""

from functools import cached_property

import numpy as np

from fastsum.kernels.arrays import Bools, Ints
from fastsum.kernels.fingerprints import fingerprints
from fastsum.kernels.strings import locate
from fastsum.store.flags import OTHER_LANGUAGE, REPOST
from fastsum.store.rows import AUTHOR, FINGERPRINT, FLAGS, TIME, in_content_order
from fastsum.store.runs import Selection
from fastsum.text.content import Content, content_of
from fastsum.text.language.foreign import find_foreign
from fastsum.text.lexicon import Lexicon
from fastsum.text.noise.copies import judge_copies


def _author_hashes(selections: list[Selection]) -> Ints:
    hashes, done = np.zeros(sum(len(selection.rows) for selection in selections), np.int64), 0
    for selection in selections:
        if "author" in selection.table.schema.names:
            hashes[done : done + len(selection.rows)] = fingerprints(selection.strings("author"))
        done += len(selection.rows)
    return hashes


class Posts:
    """Post p has `time[p]`, `flags[p]`, and the tokens from `tokens.firsts[p]` up to `tokens.firsts[p + 1]`."""

    def __init__(self, selections: list[Selection], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.selections = selections
        # `order` is of the selections' rows, joined.
        self.order, columns = in_content_order(selections, _author_hashes(selections))
        self.time: Ints = columns[TIME]
        self.flags: Ints = columns[FLAGS].astype(np.uint8)
        self.fingerprint: Ints = columns[FINGERPRINT]
        self.author: Ints = columns[AUTHOR]  # a hash, or 0
        texts = locate(
            [selection.table["text"] for selection in selections], [selection.rows for selection in selections]
        )
        self.texts = texts.take(self.order)
        self.tokens, self.vocabulary = lexicon.tokenize(self.texts, self.fingerprint)

    def __len__(self) -> int:
        return len(self.time)

    @cached_property
    def content(self) -> Content:
        return content_of(self.tokens, len(self.vocabulary))

    @cached_property
    def word_hashes(self) -> Ints:
        return self.vocabulary.hashes()

    @cached_property
    def spam(self) -> Bools:
        return self.lexicon.spam.any_in(self.tokens)

    @cached_property
    def copies(self) -> Ints:
        """Verdicts from `fastsum.text.noise.copies`."""
        return judge_copies(self.tokens, self.word_hashes, self.time, self.author, self.reposts)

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
