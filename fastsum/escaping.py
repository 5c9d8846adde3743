"""Posts are strangers' text: what must go, or be escaped, before any of it is shown."""

import re
from urllib.parse import quote

# Controls drive terminals, bidi overrides reorder the text around a post, and XML or UTF-8 cannot hold the rest.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_PLAIN_ASCII = bytes(range(0x7F))
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]\S*", re.IGNORECASE)


def one_line(text: str) -> str:
    """The text on one line, with nothing that a terminal or a text layout would obey."""
    return text if text.isprintable() else " ".join(UNSAFE.sub(" ", text).split())


def escape_json(data: bytes) -> bytes:
    """The same JSON, with escapes for what JSON allows but a terminal obeys."""
    # A JSON writer has escaped the ASCII controls already, and dropping ASCII keeps the search short.
    if unsafe := set(UNSAFE.findall(data.translate(None, _PLAIN_ASCII).decode())):
        return re.sub("|".join(unsafe).encode(), lambda found: b"\\u%04x" % ord(found[0].decode()), data)
    return data


def web_link(url: str | None) -> str | None:
    """The address with nothing that could end a link early, or None unless it leads to a web page."""
    if url and url.isprintable() and _WEB_ADDRESS.fullmatch(url):
        return quote(url, safe="%/:?#@=&+,;~")
    return None
