"""Turns a post's text, or part of it, into one line for readers."""

import re

from fastsum.read import plain_text

_GARBLED = re.compile("[ÂÃâðï][\x80-\xbf\u0152-\u2122]|[ÂÃ] ")
# The commonest mojibake can mean nothing else, and is not worth importing ftfy for, which takes as long as a small job.
_PLAINLY_GARBLED = re.compile("Â\xa0|â€[™œ¦“”˜¢]|Ã[¡-¿](?=[a-z])|(?<=[a-z])Ã[¡-¿]")
_MARKUP_SIGN = re.compile(r"[*^`\\\[>]|__|!<")
# Each part has a longest length, so that time stays linear. "~~" is kept, since it says that words are struck through.
_MARKUP = re.compile(
    r"!\[[^\]\n]{0,100}\]\([^)\s]{0,500}\)"  # an image
    r"|\[([^\]\n]{0,300})\]\([^)\s]{0,500}\)"  # a link, whose words stay
    r"|(?<![\w*\\])(\*{1,3}|__)(?=[^\s*])([^*\n]{1,300}?)(?<=\S)\2(?!\w)"  # emphasis; a lone star, as in "75*", stays
    r"|(?<![\w*])\*{2,3}(?=\w)|(?<=[.!?])\*{2,3}|(?<=\w\w)\*\*(?![\w*])"  # bold whose other end is in another sentence
    r"|>!|!<|(?<!\w)`|`(?!\w)|\\(?=[^\w\s])"
    r"|(?<![^\W_])\^(?=[\w(])"  # small print, but not a power
)
_QUOTED_LINE = re.compile(r"^ ?(?:> ?)++(?![\d!.:<=])(.+)", re.MULTILINE)


def readable(text: str, repost: bool = False) -> str:
    """Without entities, mojibake or forum markup. A line that quotes someone with ">" gets quotation marks."""
    if repost or "&" in text:
        text = plain_text(text, repost)
    if not text.isascii() and _GARBLED.search(text):
        text = _mended(text)
    if _MARKUP_SIGN.search(text):
        text = _MARKUP.sub(_words_within, _QUOTED_LINE.sub(lambda line: quoted(line[1].strip()), text))
    return " ".join(text.split())


def quoted(text: str) -> str:
    return text if not text or (text[0] in '"“„«「『' and text[-1] in '"”“»」』') else f"“{text}”"


def _words_within(markup: re.Match[str]) -> str:
    return _MARKUP.sub(_words_within, markup[1] or markup[3] or "")


def _mended(text: str) -> str:
    text = _PLAINLY_GARBLED.sub(lambda found: found[0].encode("cp1252").decode(), text)
    if _GARBLED.search(text):
        import ftfy

        return ftfy.fix_encoding(text)
    return text
