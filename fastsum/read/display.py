"""A post as people are shown it: its plain text, and a link to the original."""

import html
import re
from html.entities import html5

# These patterns serve Python's `re` and Arrow's RE2 alike.
REPOST_PREFIX = r"^RT @[\w.-]+(?:: ?| |$)"
NEEDS_DECODING = r"&#?\w{1,32};|\r\n?"  # only entities with their semicolon: `&copy=2` is part of a URL

_PERMALINKS = {
    "twitter": (r"(\d{5,20})", "https://x.com/i/status/{}"),
    "bluesky": (r"at://([\w:.-]+)/app\.bsky\.feed\.post/([\w.~-]+)", "https://bsky.app/profile/{}/post/{}"),
    "mastodon": (r"https://([\w.-]+/[\w./@~-]+?)(?:/activity)?", "https://{}"),
    "reddit": (r"(?:t1_)?([0-9a-z]{5,13})", "https://old.reddit.com/api/info?id=t1_{}"),
    "reddit-submission": (r"(?:t3_)?([0-9a-z]{5,13})", "https://www.reddit.com/comments/{}"),
}


def plain_text(text: str, repost: bool) -> str:
    """Without "RT @name: ", and with HTML entities decoded."""
    return decode(re.sub(REPOST_PREFIX, "", text, flags=re.ASCII) if repost else text)


def decode(text: str) -> str:
    return re.sub(NEEDS_DECODING, _decoded, text, flags=re.ASCII)


def _decoded(match: re.Match[str]) -> str:
    if match[0].startswith("\r"):
        return "\n"
    return html.unescape(match[0]) if match[0][1] == "#" else html5.get(match[0][1:], match[0])


def permalink(platform: str | None, id: str | int | None) -> str | None:
    """An https link to the post, where its platform and its id allow one."""
    if platform not in _PERMALINKS or id is None:
        return None
    pattern, link = _PERMALINKS[platform]
    match = re.fullmatch(pattern, str(id), re.ASCII)
    return match and link.format(*match.groups())
