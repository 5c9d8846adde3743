"""Cuts a sentence out of its post so that it still means what its author wrote."""

import re
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from fastsum.text.cleaning import quoted, readable
from fastsum.text.posts import Posts
from fastsum.text.tokenizer import marks as m
from fastsum.text.word_lists import sections

REACH = 12  # tokens either side of a sentence that may belong with it
SIGN_BYTES = 24  # before a word, in which its signs are looked for
TAIL_BYTES = 160  # at a post's end, in which its author may take it back
MOST_EMOJI = 3

_OPENERS = r"""(?:["“„«「『（【(\[¡¿#]|&quot;|~~|\*+|(?<!\w)['‘])*"""
_CURRENCY = "$¢-¥֏؋৳฿₠-⃀＄￡￥"
_BEFORE_NUMBER = rf"(?:(?:[-+−–±~≈<>≤≥{_CURRENCY}]|&[lg]t;){{1,3}}|[{_CURRENCY}<≈≤≥] |[{_CURRENCY}]?(?<![\w.!?])\.)"
_QUOTING = r"(?:(?<![^\n])(?:(?:>|&gt;) ?)+)?"
_SIGNS_OF_NUMBER = re.compile(rf"{_QUOTING}{_OPENERS}(?:{_BEFORE_NUMBER}|＠)?\Z")
_SIGNS_OF_WORD = re.compile(rf"{_QUOTING}{_OPENERS}(?:(?<!\S)[/$]|＠)?\Z")

_PLAIN_GAP = re.compile(rb"[\w.,:!?] ")  # before most words, and no part of any sign

_LOOSE_END = " #@([{“‘¿¡-–—:;,|/&*~<>=+•·→»«_^\\、，"
# Signs that end a sentence and belong to it: "TV+", "75*", "A-", "C#", a face, and closing marks.
_OWN_END = re.compile(r"\w(?:\+{1,2}|\*)|\b(?:[A-Z]{1,2}|\d+)-(?!-)|\b[A-G]#|[:;=]['-]?[()/|\\](?!/)|\S(?:~~|[»“])")
_FACE = re.compile(r"[:;=]['-]?[()]+")
_QUOTATION_MARKS = ("„", "“"), ("“", "”"), ("«", "»"), ("「", "」"), ("『", "』")
_BRACKETS = ("(", ")"), ("[", "]"), ("（", "）"), ("【", "】")
_PAIRED = re.compile('["~' + re.escape("".join(chain(*_QUOTATION_MARKS, *_BRACKETS))) + "]")
_STRAIGHT_QUOTE = re.compile(r'(?P<opens>(?<![\w.,!?…])"(?=\S))|"')

_NEGATIONS = frozenset(sections("negations")["before"].split())
_RETRACTIONS = "|".join(sections("negations")["after"].strip().replace("\n", ", ").split(", "))
_RETRACTING_TAGS = "|".join(sections("negations")["hashtags"].split())
# A sentence of its own, as in "Great defending... not!"
_RETRACTION = re.compile(rf"(?:{_RETRACTIONS})(?=[.!…)]*\s*(?:$|#|http))[.!…)]*", re.IGNORECASE)
_IRONY_SIGN = re.compile(rf"[/\\](?<![^\s.!?^)][/\\])(?:s|j|sarcasm)\b(?!/)|#(?:{_RETRACTING_TAGS})\b", re.IGNORECASE)


class _Surroundings(NamedTuple):
    """A sentence's tokens and those within REACH of it."""

    text: bytes  # of the whole post
    word: Callable[[int], str]  # spells one of them
    marks: list[int]
    positions: list[int]  # and last, that of the next token or of the post's end


def excerpt(posts: Posts, post: int, first: int, end: int) -> str:
    """The tokens from `first` to `end` as readers are shown them, with whatever around them changes their sense."""
    tokens, text = posts.tokens, posts.texts.encoded(post)
    post_end = tokens.firsts.item(post + 1)
    low, high = max(first - REACH, tokens.firsts.item(post)), min(end + REACH, post_end)
    positions = [*tokens.positions[low:high].tolist(), tokens.positions.item(high) if high < post_end else len(text)]
    marks = tokens.marks[low:high].tolist()
    around = _Surroundings(text, lambda token: posts.vocabulary[tokens.ids.item(low + token)], marks, positions)
    first, end = _widened_back(around, first - low), _widened_on(around, end - low)

    start, stop = with_signs(text, positions[first]), with_signs(text, positions[end])
    if retraction := _RETRACTION.match(text[positions[end] : positions[end] + TAIL_BYTES].decode(errors="ignore")):
        stop = positions[end] + len(retraction[0].encode())
    sentence = _balanced(_without_loose_end(readable(text[start:stop].decode(errors="ignore"))))
    if around.marks[first] & m.QUOTED:
        sentence = _as_quoted(sentence, struck=text.count(b"~~", 0, positions[first]) % 2 == 1)
    if _question_is_cut(around, end):
        sentence += "?"
    tail = max(stop - 1, len(text) - TAIL_BYTES, 0)
    if irony := _IRONY_SIGN.search(text[tail:].decode(errors="ignore")):
        sentence += f" {irony[0]}"
    return sentence


def _widened_back(around: _Surroundings, first: int) -> int:
    """Take in a hashtag that is the subject, and a negation that was cut off: "Not... a goal", "#Not a goal"."""
    _, word, marks, _ = around
    if first and marks[first - 1] & m.HASHTAG and not marks[first] & m.OPENS:
        is_subject = not marks[first] & m.CAPITAL and word(first)[:1].isascii()
        first -= is_subject or word(first - 1) in _NEGATIONS
    if not first:
        return first
    last = first - 1
    if last and marks[last] & m.OPENS and word(last) in ("a", "an", "the"):  # "NOT. A. GOAL."
        last -= 1
    if (negation := word(last)) in _NEGATIONS and not marks[last] & m.ASKS:
        alone = marks[last] & (m.OPENS | m.TRAILS) or marks[first] & m.LINE
        if marks[first] & m.NUMBER if negation == "no" else alone:  # "No. 9" is no negation, but belongs too
            return next((token for token in range(last, -1, -1) if marks[token] & m.OPENS), last)
    return first


def _widened_on(around: _Surroundings, end: int) -> int:
    """Take in a hashtag that completes the sentence, and the emoji that follow its full stop."""
    text, _, marks, positions = around
    if end < len(marks) and marks[end] & (m.HASHTAG | m.OPENS) == m.HASHTAG:
        closed = text[positions[end] : positions[end + 1]].rstrip(b" #").endswith((b".", b"!", b"?"))
        end += closed or marks[end - 1] & (m.SCORE | m.DANGLING) != 0
    last = min(end + MOST_EMOJI, len(marks))
    while end < last and marks[end] & (m.SYMBOL | m.LINE) == m.SYMBOL:
        end += 1
    return end


def _question_is_cut(around: _Surroundings, end: int) -> bool:
    """Whether its question mark stands after hashtags or a link that are not shown."""
    for mark in around.marks[end:]:
        if mark & m.OPENS or not mark & (m.HASHTAG | m.NOT_PROSE):
            break
        if mark & m.ASKS:
            return True
    return False


def with_signs(text: bytes, position: int) -> int:
    """Where the word at this position begins, with its sign, currency, "#" or opening quotation mark."""
    if position == len(text) or not position or _PLAIN_GAP.match(text, max(position - 2, 0), position):
        return position
    before = text[max(position - SIGN_BYTES, 0) : position].decode(errors="ignore")
    signs = (_SIGNS_OF_NUMBER if text[position : position + 1].isdigit() else _SIGNS_OF_WORD).search(before)
    return position - len(signs[0].encode()) if signs else position


def _without_loose_end(text: str) -> str:
    kept = len(text.rstrip(_LOOSE_END))
    for own in _OWN_END.finditer(text[: kept + 4], max(kept - 2, 0)):
        kept = max(kept, own.end())
    return text[:kept]


def _balanced(text: str) -> str:
    """With both marks of a quotation that starts or ends outside it, and without a stray bracket at either end."""
    if not _PAIRED.search(text):
        return text
    if text.count('"') % 2 and not re.search(r"""\d'\s?\d+\"""", text):  # inches
        *_, last = _STRAIGHT_QUOTE.finditer(text)
        text = f'{text}"' if last["opens"] else f'"{text}'
    for opening, closing in _QUOTATION_MARKS[:1] if "„" in text else _QUOTATION_MARKS[1:]:
        if excess := text.count(opening) - text.count(closing):
            text = text + closing if excess > 0 else opening + text
    if text.count("~~") % 2 and text.isascii():
        text = f"~~{text}" if re.search(r"\S~~(?!\w)", text) else f"{text}~~"
    for opening, closing in _BRACKETS:
        excess = (faceless := _FACE.sub("", text)).count(opening) - faceless.count(closing)
        text = text.removeprefix(opening) if excess > 0 else text.removesuffix(closing) if excess < 0 else text
    return text


def _as_quoted(sentence: str, struck: bool) -> str:
    if struck:
        return sentence if "~~" in sentence else f"~~{sentence}~~"
    return sentence if sentence[:1] in '"“„«「『' else quoted(sentence)
