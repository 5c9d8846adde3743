"""Writes the word lists that follow from general word frequency, as the `wordfreq` package gives it.

Run `python training/word_lists.py` after changing the stop words.
"""

import re
import textwrap
from collections.abc import Iterable

from wordfreq import get_frequency_dict, top_n_list, word_frequency

from fastsum.text.word_lists import FOLDER, sections

WORDFREQ_CODES = {"no": "nb", "tl": "fil"}
NOT_IN_WORDFREQ = {"th"}
RAREST = 2e-5  # of all words, for a look-alike
RATIO = 30  # a word that is this much rarer here than where it is a stop word does point there
ENGLISH_RATIO = 5  # English turns up in the texts of every language, and is English there too
EVERYDAY_WORDS = 3000
COMMON_WORDS = {"en": 8000} | dict.fromkeys(("es", "pt", "fr", "de", "it"), 300)
# English words and names that are far more common elsewhere, yet should not make a short English post foreign.
ENGLISH_TOO = """
    af al ale alle als ante ben bile bin bis bo co con d dan den des die din dit dong door dos e el em era est fa fel
    gaya ha ham han hat hay hem hen hier ho hoe hun ik io ja jo ki ko l lo ma mal man mas med meer men met min mir
    mon mot na nab nas ne nog o om op os par pas per plus pro q qua sans sea sem sen sin sob son sur ta tan ter till
    toe ton tot van var vid w war wel wie x y ye yo z ze
""".split()  # noqa: SIM905
ALSO_USUAL = {"en": ENGLISH_TOO, "ja": ["w"], "pt": ["k"]}  # those letters are laughter
_DOUBLE = re.compile(r"([^\W\d])\1")


def wrapped(words: Iterable[str]) -> str:
    return textwrap.fill(" ".join(sorted(words)), 118, break_on_hyphens=False) + "\n"


def look_alikes() -> str:
    """For each language, the stop words of others that are everyday words in it too, as "die" is in English."""
    stop_words = {code: set(words.split()) for code, words in sections("stop-words").items()}
    frequencies = {
        code: get_frequency_dict(WORDFREQ_CODES.get(code, code), "small")
        for code in stop_words
        if code not in NOT_IN_WORDFREQ
    }
    at_home: dict[str, float] = {}
    for code, frequency in frequencies.items():
        for word in stop_words[code]:
            at_home[word] = max(at_home.get(word, 0), frequency.get(word, 0))
    text, english = "", stop_words["en"]
    for code, frequency in frequencies.items():
        others = at_home.keys() - stop_words[code]
        alike = [
            word
            for word in others
            if frequency.get(word, 0) > max(RAREST, at_home[word] / (ENGLISH_RATIO if word in english else RATIO))
            or word in ALSO_USUAL.get(code, ())
        ]
        text += f"[{code}]\n{wrapped(alike)}" if alike else ""
    return text


def doubled() -> str:
    """Common words with a double letter; less common ones too, where no word that is used more has it single."""
    frequency: dict[str, float] = {}
    for code, count in COMMON_WORDS.items():
        frequency |= {word: max(frequency.get(word, 0), word_frequency(word, code)) for word in top_n_list(code, count)}
    everyday = set(top_n_list("en", EVERYDAY_WORDS))
    return wrapped(
        word
        for word in frequency
        if word.isalpha() and word[2:] and _DOUBLE.search(word)
        if word in everyday or frequency[word] > word_frequency(_DOUBLE.sub(r"\1", word), "en")
    )


if __name__ == "__main__":
    for name, text in ("look-alikes", look_alikes()), ("doubled", doubled()):
        (FOLDER / f"{name}.txt").write_text(text, encoding="utf-8")
