"""The posts of some minutes, tokenized, in an order that depends on their content alone."""

import numpy as np

from fastsum.kernels.arrays import Bools, Bytes, Int64s
from fastsum.kernels.fingerprints import fingerprints
from fastsum.kernels.strings import Strings
from fastsum.languages import ANY, NUMBERS, UNKNOWN, Language
from fastsum.store.flags import REPOST
from fastsum.store.rows import AUTHOR, FINGERPRINT, FLAGS, TIME, in_content_order
from fastsum.store.runs import Selection
from fastsum.text.language.detectors import choose_detector
from fastsum.text.language.main_language import main_language
from fastsum.text.language.samples import labels_of, texts_of
from fastsum.text.lexicon import Lexicon
from fastsum.text.noise.copies import find_copies
from fastsum.text.showing import word_at
from fastsum.threads import cached_property


def _author_hashes(selections: list[Selection]) -> Int64s:
    hashes, done = np.zeros(sum(len(selection.rows) for selection in selections), np.int64), 0
    for selection in selections:
        if "author" in selection.table.schema.names:
            hashes[done : done + len(selection.rows)] = fingerprints(selection.strings("author"))
        done += len(selection.rows)
    return hashes


class Posts:
    """Post p has `time[p]`, `flags[p]`, and the tokens from `tokens.firsts[p]` up to `tokens.firsts[p + 1]`."""

    def __init__(self, selections: list[Selection], lexicon: Lexicon, language: Language | None = None) -> None:
        """Unless the main `language` is given, it is found from these posts."""
        self.lexicon = lexicon
        self.selections = selections
        # `order` is of the selections' rows, joined.
        self.order, columns = in_content_order(selections, _author_hashes(selections))
        self.time: Int64s = columns[TIME]
        self.flags: Bytes = columns[FLAGS].astype(np.uint8)
        self.fingerprint: Int64s = columns[FINGERPRINT]
        self.author: Int64s = columns[AUTHOR]  # a hash, or 0
        self.texts, labels = texts_of(selections).take(self.order), labels_of(selections)[self.order]

        def sample(most: int) -> tuple[Strings, Bytes]:
            rows = np.arange(0, len(labels), len(labels) // most + 1)
            return self.texts.take(rows), labels[rows]

        language = language or main_language(sample, lexicon, choose_detector(None))
        self.language = language.code  # the main one
        marked = lexicon.marker(language).tokenize(self.texts, self.fingerprint, labels)
        self.tokens, self.vocabulary = marked.tokens, marked.vocabulary
        self.languages = marked.languages  # each post's, as a place in `CODES`; UNKNOWN where nothing shows it

    def __len__(self) -> int:
        return len(self.time)

    @cached_property
    def word_hashes(self) -> Int64s:
        return self.vocabulary.hashes()

    @cached_property
    def ranks(self) -> Bytes:
        """A zero for each word, where kernels note a few words at a time. They leave it as they found it."""
        return np.zeros(len(self.vocabulary), np.uint8)

    @cached_property
    def spam(self) -> Bools:
        return self.lexicon.spam.any_in(self.tokens, self.texts)

    @cached_property
    def copies(self) -> Bools:
        return find_copies(self.tokens, self.word_hashes, self.time, self.author)

    @cached_property
    def reposts(self) -> Bools:
        return self.flags & REPOST != 0

    @cached_property
    def foreign(self) -> Bools:
        """Posts in another language than the main one, unless the user takes any."""
        if self.lexicon.language == ANY or not self.language:
            return np.zeros(len(self), bool)
        return (self.languages != UNKNOWN) & (self.languages != NUMBERS[self.language])

    @cached_property
    def kinds(self) -> Int64s:
        return self.lexicon.kinds_in(self.tokens, self.texts)

    def words(self, post: int, first: int, end: int) -> list[str]:
        """The whole word that each of these tokens of a post belongs to, as readers are shown it."""
        text, (ids, _, positions, _, _) = self.texts.encoded(post), self.tokens
        return [
            word_at(text, positions.item(token), self.vocabulary[ids.item(token)], self.language)
            for token in range(first, end)
        ]

    def between(self, start: int, end: int) -> slice:
        return slice(*self.time.searchsorted((start, end)).tolist())
