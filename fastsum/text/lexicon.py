"""The words that a run knows before it sees a post. They have the same ids in every slice of time."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from fastsum.kernels.arrays import Ints, strings
from fastsum.kernels.strings import Strings, locate
from fastsum.text.language.languages import ANY, LANGUAGES, word_list
from fastsum.text.phrases import NO_MATCH, Phrases
from fastsum.text.terms import Terms
from fastsum.text.tokenizer import marks
from fastsum.text.tokenizer.tokens import Tokens, tokenize
from fastsum.text.tokenizer.vocabulary import Vocabulary

TRAIT_LISTS = {
    "doubled": marks.DOUBLED,
    "abbreviations": marks.ABBREVIATION,
    "abuse": marks.ABUSE,
    "dangling": marks.DANGLING,
}
ENGLISH_TRAIT_LISTS = {
    "opinion": marks.OPINION,
    "personal": marks.PERSONAL,
    "unreal": marks.UNREAL,
    "verbs": marks.VERB,
}
MOST_WORDS_EXPECTED = 60_000  # more make the table grow


class Lexicon:
    def __init__(
        self,
        language: str,
        spam: Sequence[str] = (),
        keywords: Sequence[str] = (),
        sides: Sequence[str] = (),
        terms: Terms = (),
    ) -> None:
        self._words = Vocabulary(LANGUAGES[language].script)
        for name, trait in (TRAIT_LISTS | (ENGLISH_TRAIT_LISTS if language in ("en", ANY) else {})).items():
            self._mark(self._listed(name), trait)
        stop_words = {code: set(self._listed(f"stop-{code}").tolist()) for code in LANGUAGES}
        own = stop_words.pop("en" if language == ANY else language)
        others = set().union(*stop_words.values())
        self._mark(list(own), marks.STOP)
        if language == ANY:
            self._mark(list(others - self._english_look_alikes()), marks.STOP)
        else:
            self._mark(list(own - others), marks.NATIVE)
            self._mark(list(others - own - (self._english_look_alikes() if language == "en" else set())), marks.FOREIGN)
        self.spam = Phrases([*word_list("spam").splitlines(), *spam], self._words)
        self.keywords, self.sides, self.terms = (
            Phrases(phrases, self._words) if phrases else None for phrases in (keywords, sides, [t[1] for t in terms])
        )
        self._mark(self.terms.words if self.terms else [], marks.TERM)
        self.kinds = sorted({kind for kind, _ in terms})
        self._kind_of_term = np.array([*(self.kinds.index(kind) for kind, _ in terms), NO_MATCH])

    def _listed(self, name: str) -> Ints:
        return tokenize(locate([strings([word_list(name)])]), self._words).ids

    def _english_look_alikes(self) -> set[int]:
        return set(self._listed("look-alikes").tolist())

    def _mark(self, words: Ints | list[int], trait: int) -> None:
        self._words.table.traits[words] |= trait

    def tokenize(self, texts: Strings, hashes: Ints | None = None) -> tuple[Tokens, Vocabulary]:
        """Tokenize with a fresh vocabulary that starts with the known words."""
        vocabulary = self._words.copy(min(len(texts.lengths), MOST_WORDS_EXPECTED))
        return tokenize(texts, vocabulary, hashes), vocabulary

    def kinds_in(self, tokens: Tokens) -> Ints:
        """For each post, the place in `kinds` of the kind of event that it names, or NO_MATCH."""
        return (
            self._kind_of_term[self.terms.last_in(tokens)] if self.terms else np.full(len(tokens.post_marks), NO_MATCH)
        )


shared_lexicon = lru_cache(maxsize=8)(Lexicon)
