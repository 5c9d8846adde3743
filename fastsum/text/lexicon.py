"""The words that a run knows before it sees a post. They have the same ids in every slice of time."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from fastsum.kernels.arrays import Int32s, Int64s, strings
from fastsum.kernels.strings import Strings, locate
from fastsum.languages import Language
from fastsum.text.language.marking import STOP_IN, Marker, language_set
from fastsum.text.phrases import NO_MATCH, Phrases
from fastsum.text.suspects import ACCUSING_KINDS
from fastsum.text.terms import Terms
from fastsum.text.tokenizer import marks
from fastsum.text.tokenizer.tokens import Tokens, tokenize, word_ids
from fastsum.text.tokenizer.vocabulary import Vocabulary
from fastsum.text.word_lists import sections, word_list

TRAIT_LISTS = {
    "doubled": marks.DOUBLED,
    "laughter": marks.LAUGHTER | marks.DOUBLED,
    "abbreviations": marks.ABBREVIATION,
    "abuse": marks.ABUSE,
    "slurs": marks.ABUSE | marks.SLUR,
    "origins": marks.ORIGIN,
    "dangling": marks.DANGLING,
}
MARKERS_KEPT = 16


class Lexicon:
    def __init__(
        self,
        language: str,
        spam: Sequence[str] = (),
        keywords: Sequence[str] = (),
        sides: Sequence[str] = (),
        terms: Terms = (),
    ) -> None:
        self.language = language  # the setting: a code, AUTO or ANY
        self._words = words = Vocabulary()
        words.grow(sum(len(word_list(name)) for name in TRAIT_LISTS))
        for name, trait in TRAIT_LISTS.items():
            self._mark(word_ids(word_list(name), words), trait)
        self._mark(word_ids(sections("negations")["before"], words), marks.NEGATION)
        self._mark(word_ids(" ".join(sections("suspects")[kind] for kind in ACCUSING_KINDS), words), marks.ACCUSING)
        stop_words = self._by_language("stop-words")
        self.languages_with_lists = frozenset(stop_words)
        self._sets = np.zeros((len(words), 2), np.int64)
        for code, ids in stop_words.items():
            self._sets[ids] |= language_set([code])
        self.marker = lru_cache(MARKERS_KEPT)(self._marker)

        common = self._sets[:, STOP_IN] != 0
        self.spam = Phrases([*word_list("spam").splitlines(), *spam], words, common)
        self.keywords, self.sides, self.terms = (
            Phrases(phrases, words, common) if phrases else None for phrases in (keywords, sides, [t[1] for t in terms])
        )
        if self.terms:
            self._mark(self.terms.words, marks.TERM)
        self.kinds = sorted({kind for kind, _ in terms})
        self._kind_of_term = np.array([*(self.kinds.index(kind) for kind, _ in terms), NO_MATCH])

    def _by_language(self, name: str) -> dict[str, Int32s]:
        lists = sections(name)
        tokens = tokenize(locate([strings(list(lists.values()))]), self._words)
        return dict(zip(lists, np.split(tokens.ids, tokens.firsts[1:-1]), strict=True))

    def _mark(self, words: Int32s, trait: int) -> None:
        self._words.table.traits[words] |= trait

    def _marker(self, language: Language) -> Marker:
        look_alikes = sections("look-alikes").get(language.code, "")
        return Marker(self._words, self._sets, language, look_alikes)

    def vocabulary(self, room: int) -> Vocabulary:
        """A new one that has the known words, and so spells others as the tokens of posts do."""
        return self._words.copy(room)

    def tokenize(self, texts: Strings) -> tuple[Tokens, Vocabulary]:
        """Without the marks that depend on a language, which is enough to find phrases."""
        vocabulary = self.vocabulary(len(texts.lengths))
        return tokenize(texts, vocabulary), vocabulary

    def kinds_in(self, tokens: Tokens, texts: Strings) -> Int64s:
        """For each post, the place in `kinds` of the kind of event that it names, or NO_MATCH."""
        if not self.terms:
            return np.full(len(texts.lengths), NO_MATCH)
        return self._kind_of_term[self.terms.last_in(tokens, texts)]


shared_lexicon = lru_cache(maxsize=8)(Lexicon)
