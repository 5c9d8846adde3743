"""The ordinary words that get weights, in many languages, each with an embedding that relates it to the others.

A weight that is learned for one word spreads through the embedding to its synonyms and translations. The embedding is
used only here: the product looks each word up in a table.
"""

import json
import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import simplemma
import wordfreq
from huggingface_hub import hf_hub_download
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
# Model-labelled lists of words that name a happening, and that make a remark. Being on one is a feature of a word,
# beside its embedding, whose weight is learned. It is scaled so that the penalty on weights hardly holds it back.
WORD_LISTS, LIST_SCALE = ("event_words", "remark_words"), 5
CONSIDERED = (  # so many of each language's most common words
    {"en": 14_000}
    | dict.fromkeys(("es", "pt", "ja"), 6000)
    | dict.fromkeys(("fr", "de", "ru", "zh", "ar", "it", "ko"), 3500)
    | dict.fromkeys(("tr", "id", "hi", "nl", "pl", "sv", "uk", "fa", "he", "tl", "vi"), 2000)
)
NAME_SHARE, NAME_USES = 0.6, 3  # a word with a capital in so many of its uses within sentences is a name
SLANG_KINDS = 3  # a word that no dictionary has is ordinary if so many kinds of recording have it in lower case
CASED_TEXT = "openai-community/gpt2"  # its vocabulary is in order of frequency in English web pages
CAPITALS_RATIO = 2.5  # a word whose rank there is so much better with a capital is a name
# In other languages, a word is a name if its embedding is so likely to be one's: beside an English name, or elsewhere.
NAME_CHANCES = 0.3, 0.6
SAME_MEANING = 0.75  # the cosine from which it is beside one
# Names that those tests miss.
ALSO_NAMES = {
    *("adidas", "apple", "aus", "bra", "china", "eng", "esp", "espn", "facebook", "fifa", "hon", "intel", "mi"),
    *("safari", "twitter", "windows", "youtube"),
}
_WITHIN_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][A-Za-z']*")


@dataclass
class Words:
    spellings: list[str]
    vectors: np.ndarray  # the embedding, and then whether it is on each of WORD_LISTS
    by_language: dict[str, list[int]]  # places in `spellings`

    def commonness(self, language: str) -> np.ndarray:
        """Each word's frequency on the Zipf scale, less that of the rarest that is listed anywhere."""
        frequency = wordfreq.get_frequency_dict(WORDFREQ_CODES.get(language, language))
        return np.log10([frequency.get(self.spellings[word], 1e-6) * 1e6 for word in self.by_language[language]]).clip(
            0
        )

    def look_up(self, language: str) -> WordWeights:
        """For each word, its place in `spellings` counted from 1, and its commonness."""
        codes = [code for code in dict.fromkeys(["en", language]) if code in self.by_language]
        places = np.concatenate([self.by_language[code] for code in codes])
        table = np.stack([places + 1, np.concatenate([self.commonness(code) for code in codes])], 1).astype(np.float32)
        return WordWeights(
            [self.spellings[place] for place in places], table, shared_lexicon("en").vocabulary(len(places))
        )


@cache
def _listed(name: str) -> dict[str, list[str]]:
    return {language: words.split() for language, words in sections(name, Path(__file__).parent).items()}


def _listed_in(language: str) -> list[str]:
    return [word for name in WORD_LISTS for word in _listed(name).get(language, ())]


def _single_tokens(language: str) -> list[str]:
    common = wordfreq.top_n_list(WORDFREQ_CODES.get(language, language), CONSIDERED[language])
    words = [*_listed_in(language), *(word for word in common if " " not in word)]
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


def _capitalized() -> set[str]:
    """The words that English web pages mostly write with a capital."""
    lower, upper = {}, {}
    for piece, rank in json.loads(Path(hf_hub_download(CASED_TEXT, "vocab.json")).read_bytes()).items():
        if piece.startswith("Ġ"):  # it begins a word
            (lower if piece[1:].islower() else upper).setdefault(piece[1:].lower(), rank)
    return {word for word, rank in upper.items() if CAPITALS_RATIO * rank < lower.get(word, math.inf)}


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
    listed = {language: _single_tokens(language) for language in CONSIDERED}
    everything = sorted({word for words in listed.values() for word in words})
    vectors, place = _embedded(everything), {word: number for number, word in enumerate(everything)}
    used_as_names, slang = _usage()
    names = (
        _capitalized() | ALSO_NAMES | {word for word in listed["en"] if simplemma.lemmatize(word, "en")[0].isupper()}
    )
    english, is_name = vectors[[place[word] for word in listed["en"]]], np.isin(listed["en"], list(names))
    name_chance = LogisticRegression(C=10, max_iter=300).fit(english, is_name).predict_proba(vectors)[:, 1]
    # A name in another script or spelling lies nearest to the same name in English.
    nearest = np.concatenate([(some @ english.T).argmax(1) for some in np.array_split(vectors, 50)])
    translates_name = is_name[nearest] & ((vectors * english[nearest]).sum(1) > SAME_MEANING)
    foreign_name = name_chance > np.where(translates_name, *NAME_CHANCES)

    def is_ordinary(word: str, language: str) -> bool:
        if word in stop_words[language] or (len(word) == 1 and not word.isalpha()):  # such as "I", and emoji
            return True
        if word in on_a_list[language]:
            return True
        if word in used_as_names or word in ALSO_NAMES:
            return False
        if language == "en":
            return word not in names and (_is_in_dictionary(word, "en") or word in slang)
        return not foreign_name[place[word]] and _is_in_dictionary(word, language)

    stop_words = {language: set(sections("stop-words")[language].split()) for language in CONSIDERED}
    on_a_list = {language: set(_listed_in(language)) for language in CONSIDERED}
    kept = {language: [word for word in words if is_ordinary(word, language)] for language, words in listed.items()}
    spellings = sorted({word for words in kept.values() for word in words})
    centred = vectors[[place[word] for word in spellings]] - vectors.mean(0)
    reduced = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -DIMENSIONS:]
    number = {word: place for place, word in enumerate(spellings)}
    by_language = {language: [number[word] for word in words] for language, words in kept.items()}
    on_lists = [np.isin(spellings, np.concatenate(list(_listed(name).values()))) for name in WORD_LISTS]
    features = np.column_stack([reduced / np.linalg.norm(reduced, axis=1).mean(), LIST_SCALE * np.transpose(on_lists)])
    return Words(spellings, features.astype(np.float32), by_language)
