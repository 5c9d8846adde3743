"""Lemmas, then Porter2 stems, each worked out once per word."""

from collections.abc import Callable
from functools import cache, lru_cache
from threading import Lock

import Stemmer

from fastsum.languages import STEMMED

_LOCK = Lock()  # neither the stemmer nor the loading of a dictionary is safe on two threads


def roots(words: list[str], language: str) -> list[str]:
    with _LOCK:
        return list(map(_rooter(language or "en"), words))


@cache
def _rooter(language: str) -> Callable[[str], str]:
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    lemmatizer = Lemmatizer()
    stemmer = Stemmer.Stemmer(language, 0) if language in STEMMED else None

    @lru_cache(maxsize=100_000)
    def root(word: str) -> str:
        lemma = lemmatizer.lemmatize(word, language).lower() if language in SUPPORTED_LANGUAGES else word
        return stemmer.stemWord(lemma) if stemmer else lemma

    return root
