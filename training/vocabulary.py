"""The ordinary words that get weights, in many languages, each with an embedding that relates it to the others.

A weight that is learned for one word spreads through the embedding to its synonyms and translations. The embedding is
used only here: the product looks each word up in a table.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np
import simplemma
import wordfreq
from platformdirs import user_cache_path
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
from sklearn.linear_model import LogisticRegression

from fastsum.kernels.arrays import strings
from fastsum.kernels.strings import locate
from fastsum.models.word_weights import WordWeights
from fastsum.text.lexicon import shared_lexicon
from fastsum.text.word_lists import sections
from training.recordings import all_recordings
from training.word_lists import WORDFREQ_CODES

EMBEDDING = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 128
LISTED = (  # each language's most common words that are considered
    {"en": 14_000}
    | dict.fromkeys(("es", "pt", "ja"), 6000)
    | dict.fromkeys(("fr", "de", "ru", "zh", "ar", "it", "ko"), 3500)
    | dict.fromkeys(("tr", "id", "hi", "nl", "pl", "sv", "uk", "fa", "he", "tl", "vi"), 2000)
)
NAME_SHARE, NAME_USES = 0.6, 3  # a word with a capital in so many of its uses within sentences is a name
SLANG_KINDS = 3  # a word that no dictionary has is ordinary if so many kinds of recording have it in lower case
NAME_CHANCE = 0.3  # in other languages, a word whose embedding is this likely to be a name's is left out
# Dictionaries have these in lower case, but posts mostly mean the name.
ALSO_NAMES = set("amazon apple arsenal bush google jordan mac skype tesla trump twitter uber windows yahoo".split())  # noqa: SIM905
_WITHIN_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][A-Za-z']*")


@dataclass
class Words:
    spellings: list[str]
    vectors: np.ndarray
    by_language: dict[str, list[int]]  # places in `spellings`

    def commonness(self, language: str) -> np.ndarray:
        """Each word's frequency on the Zipf scale, less that of the rarest that is listed anywhere."""
        frequency = wordfreq.get_frequency_dict(WORDFREQ_CODES.get(language, language))
        return np.log10([frequency[self.spellings[word]] * 1e6 for word in self.by_language[language]]).clip(0)

    def look_up(self, language: str) -> WordWeights:
        """For each word, its place in `spellings` counted from 1, and its commonness."""
        codes = [code for code in dict.fromkeys(["en", language]) if code in self.by_language]
        places = np.concatenate([self.by_language[code] for code in codes])
        table = np.stack([places + 1, np.concatenate([self.commonness(code) for code in codes])], 1).astype(np.float32)
        return WordWeights(
            [self.spellings[place] for place in places], table, shared_lexicon("en").vocabulary(len(places))
        )


def _single_tokens(language: str) -> list[str]:
    words = [w for w in wordfreq.top_n_list(WORDFREQ_CODES.get(language, language), LISTED[language]) if " " not in w]
    tokens, _ = shared_lexicon("en").tokenize(locate([strings(words)]))
    seen, single = set(), []
    for word, first, size in zip(words, tokens.firsts, np.diff(tokens.firsts), strict=False):
        if size == 1 and tokens.ids[first] not in seen and not any(map(str.isdigit, word)):
            seen.add(tokens.ids[first])
            single.append(word)
    return single


def _embedded(words: list[str]) -> np.ndarray:
    """Kept in the user's cache folder, since this takes most of a first run's time."""
    path = user_cache_path("fastsum-training", ensure_exists=True) / "embeddings.npz"
    known = dict(zip(*np.load(path).values(), strict=True)) if path.exists() else {}
    if missing := [word for word in words if word not in known]:
        from sentence_transformers import SentenceTransformer

        vectors = SentenceTransformer(EMBEDDING).encode(missing, batch_size=256, normalize_embeddings=True)
        known |= zip(missing, vectors.astype(np.float16), strict=True)
        np.savez(path, np.array(list(known)), np.array(list(known.values())))
    return np.array([known[word] for word in words], np.float32)


def _usage() -> tuple[set[str], set[str]]:
    """The words that some recording writes as names, and those that many kinds write in lower case."""
    names, kinds = set(), {}
    for recording in filter(lambda one: one.may_train, all_recordings()):
        uses = Counter(_WITHIN_SENTENCE.findall("\n".join(recording.posts["text"][:20_000].to_pylist())))
        for word, count in uses.items():
            if word.islower():
                kinds.setdefault(word, set()).add(recording.kind)
            elif not word.isupper() and count >= max(NAME_USES, NAME_SHARE * (count + uses[word.lower()])):
                names.add((word.lower(), count, recording.kind))
    lower = {word for word, seen in kinds.items() if len(seen) >= SLANG_KINDS}
    # One recording's headlines capitalize anything, so a common word is a name only where that is its main use.
    often = Counter[str]()
    for word, count, _ in names:
        often[word] += count
    return {word for word, count in often.items() if word not in lower or count > 100 * len(kinds[word])}, lower


def _is_in_dictionary(word: str, language: str) -> bool:
    """In lower case, which German nouns are not. A language without a dictionary has every word."""
    if language not in SUPPORTED_LANGUAGES:
        return True
    return simplemma.is_known(word, language) and (
        language == "de" or not simplemma.lemmatize(word, language)[0].isupper()
    )


@cache
def ordinary_words() -> Words:
    """Without the names of people, teams, places and products."""
    listed = {language: _single_tokens(language) for language in LISTED}
    everything = sorted({word for words in listed.values() for word in words})
    vectors, place = _embedded(everything), {word: number for number, word in enumerate(everything)}
    names, slang = _usage()
    names |= ALSO_NAMES
    capitalized = {word for word in listed["en"] if simplemma.lemmatize(word, "en")[0].isupper()}
    english, is_name = [place[word] for word in listed["en"]], [word in capitalized for word in listed["en"]]
    name_chance = LogisticRegression(C=10, max_iter=300).fit(vectors[english], is_name).predict_proba(vectors)[:, 1]

    # A name in another script or spelling lies nearest to the same name in English.
    not_ordinary = np.array(
        [word in capitalized or word in names or not _is_in_dictionary(word, "en") for word in listed["en"]]
    )
    nearest = np.concatenate([(some @ vectors[english].T).argmax(1) for some in np.array_split(vectors, 50)])
    foreign_name = (name_chance > NAME_CHANCE) | (not_ordinary[nearest] & (name_chance > NAME_CHANCE / 3))

    def is_ordinary(word: str, language: str) -> bool:
        if word in stop_words[language] or (len(word) == 1 and not word.isalpha()):  # such as "I", and emoji
            return True
        if language == "en":
            return word not in names and word not in capitalized and (_is_in_dictionary(word, "en") or word in slang)
        return word not in names and not foreign_name[place[word]] and _is_in_dictionary(word, language)

    stop_words = {language: set(sections("stop-words")[language].split()) for language in LISTED}
    kept = {language: [word for word in words if is_ordinary(word, language)] for language, words in listed.items()}
    spellings = sorted({word for words in kept.values() for word in words})
    centred = vectors[[place[word] for word in spellings]] - vectors.mean(0)
    reduced = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -DIMENSIONS:]
    number = {word: place for place, word in enumerate(spellings)}
    by_language = {language: [number[word] for word in words] for language, words in kept.items()}
    return Words(spellings, reduced / np.linalg.norm(reduced, axis=1).mean(), by_language)
