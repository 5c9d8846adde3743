"""Whole words as readers are shown them, for keywords and titles. A token may be only part of one."""

import json
import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, groupby, pairwise

from fastsum.kernels.arrays import strings
from fastsum.kernels.strings import locate
from fastsum.text.lexicon import shared_lexicon
from fastsum.text.tokenizer.characters import (
    ACCENT,
    HIRAGANA,
    IDEOGRAPH,
    KATAKANA,
    LEADING_VOWEL,
    LONG_VOWEL,
    SYLLABLE,
    kind_of,
)
from fastsum.text.tokenizer.marks import FRAGMENT, LINK

CONTEXT = 90  # bytes either side of a token, which is more than a segmenter looks at
_SCRIPT_OF_KIND = {ACCENT: SYLLABLE, LEADING_VOWEL: SYLLABLE, LONG_VOWEL: KATAKANA}
_JAPANESE_PARTICLES = re.compile("(?:から|まで|より|です|けど|[はがをにのもとでへやだかねよなわ])+")
_CHINESE_PARTICLES = "的了吗嗎呢吧啊呀"
_VERB_ENDINGS = ("た", "て", "ない", "なかっ")  # the segmenter splits them off, but a bare stem reads as cut
_STRETCHED = re.compile(r"([ーｰ〜～])[ーｰ〜～]+|[〜～]+$")


def word_at(post: bytes, position: int, spelling: str, language: str) -> str:
    """The word that a token belongs to, given the token's position and its spelling in the vocabulary.

    It is as the author wrote it, unless they stretched it. One use can mislead, so prefer what several uses give.
    """
    if spelling.isascii() and (written := post[position : position + len(spelling)]).lower() == spelling.encode():
        return written.decode()
    text = post[position : position + CONTEXT + 4 * len(spelling)].decode(errors="ignore")
    kind = kind_of(text[0])
    if post[position - 1 : position] == b"#" or not IDEOGRAPH <= kind <= KATAKANA:
        return _as_written(text, spelling)
    if kind == KATAKANA:
        return _STRETCHED.sub(r"\1", "".join(next(groupby(text, _script))[1])).rstrip("ッ") or spelling
    before = post[max(position - CONTEXT, 0) : position].decode(errors="ignore")
    start, end, text = len(before), len(before) + len(spelling), before + text
    covering = [(first, last) for first, last in _words_in(text, language) if first < end and last > start]
    return text[min(covering[0][0], start) : covering[-1][1]] if covering else spelling


def split_words(text: str, language: str) -> list[str]:
    """The words of a shown sentence, without punctuation, links, and the particles of Japanese, Chinese and Korean."""
    tokens, vocabulary = shared_lexicon(language).tokenize(locate([strings([text])]))
    encoded, words = text.encode(errors="replace"), []
    found = zip(tokens.positions.tolist(), tokens.marks.tolist(), vocabulary.spell(tokens.ids), strict=True)
    ends = dict(pairwise([*tokens.positions.tolist(), len(encoded)]))
    for in_pairs, group in groupby(found, lambda token: bool(token[1] & FRAGMENT)):
        run = list(group)
        if in_pairs:
            part = encoded[run[0][0] : ends[run[-1][0]]].decode()
            words += [part[first:last] for first, last in _words_in(part, language)]
        else:
            words += [word_at(encoded, at, spelling, language) for at, mark, spelling in run if not mark & LINK]
    return words


def _as_written(text: str, spelling: str) -> str:
    written = text[: len(spelling)]
    return written if written.replace("’", "'").casefold() == spelling.casefold() else spelling


@lru_cache(1 << 13)
def _script(character: str) -> int:
    kind = kind_of(character)
    return _SCRIPT_OF_KIND.get(kind, kind)


@lru_cache(64)  # a moment's keywords and title mostly come from the same few posts
def _words_in(text: str, language: str) -> list[tuple[int, int]]:
    """The start and end of each word that is counted in pairs of characters."""
    scripts = list(map(_script, text))
    japanese = HIRAGANA in scripts or language == "ja"
    model = "th" if SYLLABLE in scripts else "ja_word" if japanese else _chinese_model(text)
    edges = {0, *accumulate(map(len, _segmenter(model)(text)))}
    for place, (script, following) in enumerate(pairwise(scripts), 1):
        if script != following and not (script == IDEOGRAPH and following == HIRAGANA):
            edges.add(place)
        elif script != following and place > 1 and scripts[place - 2] == IDEOGRAPH and place - 1 not in edges:
            edges.add(place)  # an ending belongs to a single ideograph, and this is a longer word

    words: list[tuple[int, int]] = []
    for first, last in pairwise(sorted(edges)):
        word, touches = text[first:last], bool(words) and words[-1][1] == first
        after_lone = touches and first - words[-1][0] == 1 and scripts[first - 1] == scripts[first] == IDEOGRAPH
        if not japanese:
            last = first + len(word.rstrip(_CHINESE_PARTICLES))
        if scripts[first] not in (IDEOGRAPH, HIRAGANA, SYLLABLE) or last == first:
            continue
        if japanese and (after_lone or (touches and word in _VERB_ENDINGS)):
            words[-1] = words[-1][0], last
        elif not _JAPANESE_PARTICLES.fullmatch(word):
            words.append((first, last))
    return words


def _chinese_model(text: str) -> str:
    """The one for simplified characters, unless it has traditional ones, which their encoding lacks."""
    ideographs = "".join(character for character in text if kind_of(character) == IDEOGRAPH)
    return "zh-hant" if b"?" in ideographs.encode("gb2312", "replace") else "zh-hans"


@cache
def _segmenter(model: str) -> Callable[[str], list[str]]:
    import budoux

    return budoux.Parser(json.loads((files(budoux) / "models" / f"{model}.json").read_bytes())).parse
