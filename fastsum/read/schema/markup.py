"""A platform's own markup and escapes, turned into text. A shape names one of these functions.

HTML entities stay, as in all stored text: `plain_text` decodes them, once.
"""

import json
import re
from contextlib import suppress
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from fastsum.kernels.arrays import Bools, to_arrow
from fastsum.read import strings
from fastsum.read.strings import matches, rewrite

_HTML = (
    (r'<p class="quote-inline">.*?</p>', ""),  # Mastodon's "RE: link" for clients that cannot show a quote
    (r"</p>\s*<p[^>]*>", "\n\n"),
    (r"<br\s*/?>|</(?:p|li|blockquote|h\d|pre|div)>", "\n"),
    (r"</?[a-zA-Z][^<>]*>", ""),
    (r"\s+$", ""),
)
_SURELY_HTML = r"<br\s*/?>|<a [^<>]*href=|<[bips]>.*</[bips]>"
_R_ESCAPE = r"<U\+([0-9A-F]{4}|000[0-9A-F]{5})>"
_MARKDOWN = ((r"\[([^\[\]]+)\]\((https?://[^\s()]+)\)", r"\1 \2"), (r"\*\*([^*\s][^*]*)\*\*", r"\1"))


def _replace_all(text: pa.Array, changes: tuple[tuple[str, str], ...]) -> pa.Array:
    text = strings.as_string(text)
    if not matches(text, "|".join(pattern for pattern, _ in changes)).any():
        return text
    return reduce(lambda text, change: pc.replace_substring_regex(text, *change), changes, text)


def html(text: pa.Array) -> pa.Array:
    return _replace_all(text, _HTML)


def reddit(text: pa.Array) -> pa.Array:
    embedded = r"!\[(?:gif|img)\]\([^()\s]*\)"
    marked = matches(text := strings.as_string(text), r"\]\(|\*\*|\\[_*#~>\[\]-]")
    return _within(text, marked, ((embedded, ""), *_MARKDOWN, (r"\\([_*#~>\[\]-])", r"\1")))


def slack(text: pa.Array) -> pa.Array:
    mentions = (r"<([@#])\w+\|([^<>]+)>", r"\1\2"), (r"<[@!](?:subteam\^\w+\|@)?([\w-]+)(?:\|[^<>]*)?>", r"@\1")
    links = (r"<(https?:[^<>|]+)\|([^<>]+)>", r"\2 \1"), (r"<(?:mailto:[^<>|]+\|)?([^<>]+)>", r"\1")
    return _replace_all(text, (*mentions, *links, (r"(^|\s)[*_]([^*_\s][^*_\n]*)[*_]($|[\s.,!?])", r"\1\2\3")))


def discord(text: pa.Array) -> pa.Array:
    tags = (r"<a?(:\w+:)\d+>", r"\1"), (r"<([@#])[!&]?(\d+)>", r"\1\2"), (r"<(https?://[^<>\s]+)>", r"\1")
    return _replace_all(text, (*tags, *_MARKDOWN))


def twarc(text: pa.Array) -> pa.Array:
    """twarc-csv writes a line break as two characters, or with --json-encode-text each text as a JSON string."""
    text = strings.as_string(text)
    encoded = matches(text, r'^"([ !#-\[\]-~]|\\.)*"$', among=strings.starts_with(strings.heads(text), '"'))
    return _replace_all(rewrite(text, encoded, _from_json), ((r"\\n", "\n"),))


def saved_by_script(text: pa.Array) -> pa.Array:
    """What a table of unknown origin may hold: YouTube's HTML, R's <U+26BD>, and Python's b'...'."""
    from fastsum.kernels.searching import counts_of  # only now, so that parsing starts while numba loads

    heads = strings.heads(text)
    as_bytes = strings.starts_with(heads, "b'") | strings.starts_with(heads, 'b"')
    text = rewrite(text, matches(text, r"""^b['"][ -~]*['"]$""", among=as_bytes), _from_python_bytes)
    if not (marked := matches(text, f"{_R_ESCAPE}|{_SURELY_HTML}", among=counts_of(text, "<") > 0)).any():
        return text
    text = rewrite(text, matches(text, _R_ESCAPE, among=marked), _from_r)
    return _within(text, matches(text, _SURELY_HTML, among=marked), _HTML)


def _within(text: pa.Array, rows: Bools, changes: tuple[tuple[str, str], ...]) -> pa.Array:
    if not rows.any():
        return text
    text = strings.as_string(text)
    return pc.replace_with_mask(text, to_arrow(rows), _replace_all(strings.select(text, rows), changes))


def _from_json(written: str) -> str:
    with suppress(ValueError):
        return str(json.loads(written))
    return written


def _from_python_bytes(written: str) -> str:
    with suppress(ValueError):
        escaped = re.sub(r"\\(?![\\xnrt'])", r"\\\\", written[2:-1])  # any other backslash is the author's
        return escaped.encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
    return written


def _from_r(written: str) -> str:
    halves = re.sub(_R_ESCAPE, lambda match: chr(int(match[1], 16)), written)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
