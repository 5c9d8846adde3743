"""Turns the few stretches of bytes that are shown into text for readers."""

import re

from fastsum.read import plain_text

_GARBLED = re.compile("[ÂÃâðï][\x80-\xbf\u0152-\u2122]|[ÂÃ] ")
_MARKUP_SIGN = re.compile(r"[*~^`\\\[>]|__")
_MARKUP = re.compile(
    r"!\[[^\]\n]{0,100}\]\([^)\s]{0,500}\)"  # an image
    r"|\[([^\]\n]{0,300})\]\([^)\s]{0,500}\)"  # a link, whose words stay
    r"|\*{2,}|~~|__|>!|!<|`|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)|\^(?=[\w(])|\\(?=[^\w\s])|^\s*>+",
    re.MULTILINE,
)
_LOOSE_END = " #@([{“‘¿¡-–—:;,|/&*~<>=+•·→»«_^\\"


def readable(text: str, repost: bool = False) -> str:
    """One line, without entities, mojibake or forum markup."""
    if repost or "&" in text:
        text = plain_text(text, repost)
    if not text.isascii() and _GARBLED.search(text):
        text = _mended(text)
    if _MARKUP_SIGN.search(text):
        text = _MARKUP.sub(lambda found: found[1] or "", text)
    return " ".join(text.split())


def _mended(text: str) -> str:
    text = text.replace("Â\xa0", " ")  # by far the most common, and not worth the import
    if _GARBLED.search(text):
        import ftfy

        return ftfy.fix_encoding(text)
    return text


def excerpt(post: bytes, start: int, end: int) -> str:
    """The sentence whose first word begins at `start`, where the next word begins at `end`."""
    while start and post[start - 1] in b'#"(':
        start -= 1
    for opener in ("“".encode(), "¡".encode(), "¿".encode()):
        start -= len(opener) if post.endswith(opener, 0, start) else 0
    text = readable(post[start:end].decode(errors="ignore")).rstrip(_LOOSE_END).removesuffix(" '")
    if text.count('"') % 2 or text.count("“") != text.count("”") or text.count("(") != text.count(")"):
        text = text.lstrip('"“(').rstrip('"”)]:;' + _LOOSE_END)
    return text
