"""A summary without the accounts behind it.

Quotes lose their mentions and links. A keyword or a title may come from posts that the summary does not hold, where
it may be part of an account's name, so it stays only if the quotes that are left show its words too.
"""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fastsum.summary.parts import Edit, Moment, Sentence, Stretch
    from fastsum.summary.whole import Summary

HIDDEN = "[hidden]"
# Settings whose text is the product's own word, a time or a column's name. All other text is the user's, and is hidden.
_PUBLIC_SETTINGS = frozenset(
    {"method", "detector", "ranker", "language", "tone", "threshold", "cluster", "edge_weights", "distance"}
    | {"since", "until", "timezone", "date_order", "encoding", "time_column", "text_column", "author_column"}
)

# Each pattern starts only where a run of its characters does, and never backtracks through one: time stays linear.
# Every link goes: a short one can lead to an account as surely as one that spells out its name.
_LINK = re.compile(
    r"""(?:https?|at)://\S+ | (?<![a-z0-9@.])www\.\S+
      | (?<![a-z0-9_.@-])(?:[a-z0-9_-]++\.)++[a-z]{2,}+/\S+""",
    re.IGNORECASE | re.VERBOSE,
)
_HANDLE = r"[@＠](?:\w|\\_)++(?:[.@+-]++(?:\w|\\_)++)*+"  # @name, @name.bsky.social, @name@server.example
_LABEL = "[A-Za-z0-9_-]"  # a character of a domain, between its dots
_ACCOUNT = re.compile(
    rf"""(?<=(?i:retweeted\ ))[^\n]{{0,80}}?\({_HANDLE}\)         # Retweeted Any Name (@name)
      | (?:(?<!\S)(?!Retweeted\ )[^\sa-z(]\S{{0,30}}+\ ){{1,4}}\({_HANDLE}\)  # Some Name (@name), as embedded posts end
      | (?<![\w.%+'-])[\w.%+'-]++(?=[@＠][\w-]++\.\w){_HANDLE}    # an email address
      | {_HANDLE}
      | (?<![A-Za-z0-9])/?(?i:u|user)/(?:[\w-]|\\_)++             # Reddit's u/name, whose underscores may be escaped
      | (?<![A-Za-z0-9])did:(?:plc|web):[\w.:-]++
      # A bare domain, which is what a Bluesky handle is. "Goal.What a shot" and "U.S.A" are none.
      | (?<!{_LABEL})(?<!{_LABEL}\.)
        (?: (?:{_LABEL}++\.(?={_LABEL})){{2,}}+[A-Za-z]{{2,}}+ | {_LABEL}{{2,}}+\.[a-z]{{2,}}+ )""",
    re.VERBOSE,
)
_NAME = re.compile(r"[A-Za-z0-9_]+")
_WORD = re.compile(r"[a-z0-9]+|[^\W_a-z0-9]+")
_JOINING_WORDS = frozenset({"v", "vs"})  # as in a heading made from #USAvSVN
_SHORTEST_NAME = 5  # of an account that is known without its @
_SHORTEST_PART = 4  # letters of a word that counts as shown inside a longer one, as Globes is in #GoldenGlobes


def scrub(text: str) -> str:
    """The text with `[link]` and `[user]` in the place of links and accounts."""
    return _ACCOUNT.sub("[user]", _LINK.sub("[link]", text))


def _post(post: "Sentence", accounts: frozenset[str]) -> "Sentence":
    def hidden(found: re.Match[str]) -> str:
        name = found[0].lower()
        # Chats leave out the @. No word has an underscore inside it, so such a name goes even if nobody here bears it.
        is_joined = (
            len(name) >= _SHORTEST_NAME and "_" in name.strip("_") and not found.string.endswith("#", 0, found.start())
        )
        return "[user]" if is_joined or name in accounts else found[0]

    return replace(post, text=_NAME.sub(hidden, scrub(post.text)), id=None, author=None, url=None)


def anonymize_posts(posts: Sequence["Sentence"], summary: "Summary") -> list["Sentence"]:
    """Further posts of the event that the summary tells, without the names that either of them gives away."""
    accounts = _unmistakable_accounts([*posts, *_posts(summary.moments)])
    return [_post(post, accounts) for post in posts]


def anonymize_moment(moment: "Moment") -> "Moment":
    return _moment(moment, _unmistakable_accounts(_posts([moment])), ())


def anonymize(summary: "Summary") -> "Summary":
    accounts = _unmistakable_accounts(_posts(summary.moments))
    own_titles = {edit.title for edit in summary.edits}
    moments = tuple(_moment(moment, accounts, own_titles) for moment in summary.moments)
    quotes = _Quotes(moments)
    settings = {name: _setting(name, value, quotes) for name, value in summary.settings.items()}
    return replace(
        summary,
        moments=moments,
        stretches=tuple(_stretch(stretch, quotes) for stretch in summary.stretches),
        settings=settings,
        sources=(),
        title=summary.title and scrub(summary.title),
        note=summary.note and _note(summary, settings),
        edits=tuple(_edit(edit, accounts) for edit in summary.edits),
    )


class _Quotes:
    """The words that some anonymized moments give away in any case."""

    def __init__(self, moments: Sequence["Moment"]) -> None:
        texts = [post.text for post in _posts(moments)] + [moment.label or "" for moment in moments]
        self._text = _folded("\n".join(texts))

    @cached_property
    def _words(self) -> frozenset[str]:
        return _JOINING_WORDS.union(_WORD.findall(self._text))

    def show(self, phrase: str) -> bool:
        return scrub(phrase) == phrase and all(
            word in self._words or ((len(word) >= _SHORTEST_PART or not word.isascii()) and word in self._text)
            for word in _WORD.findall(_folded(phrase))
        )

    def title(self, title: str | None) -> str | None:
        return title if title and self.show(title) else None


def _folded(text: str) -> str:
    """Keywords and titles have plain letters and digits where a post may have full-width ones."""
    return unicodedata.normalize("NFKC", text).casefold()


def _posts(moments: Iterable["Moment"]) -> list["Sentence"]:
    return [post for moment in moments for post in moment.sentences + moment.more]


def _unmistakable_accounts(posts: Sequence["Sentence"]) -> frozenset[str]:
    """Names of authors and of mentioned accounts that no ordinary word looks like, since chats leave out the @."""
    names = [post.author or "" for post in posts] + [name for post in posts for name in re.findall(_HANDLE, post.text)]
    first_parts = (found[0].lower() for name in names if (found := _NAME.search(name)))
    return frozenset(
        name for name in first_parts if len(name) >= _SHORTEST_NAME and not (name.isalpha() or name.isdigit())
    )


def _moment(moment: "Moment", accounts: frozenset[str], own_titles: Container[str | None]) -> "Moment":
    """`own_titles` are those that an editor wrote, which come from no post."""
    moment = replace(
        moment,
        label=moment.label and scrub(moment.label),
        sentences=tuple(_post(post, accounts) for post in moment.sentences),
        more=tuple(_post(post, accounts) for post in moment.more),
    )
    quotes = _Quotes([moment])
    return replace(
        moment,
        title=moment.title and scrub(moment.title) if moment.title in own_titles else quotes.title(moment.title),
        keywords=tuple(filter(quotes.show, moment.keywords)),
        bursts=tuple(burst for burst in moment.bursts if quotes.show(burst.word)),
    )


def _stretch(stretch: "Stretch", quotes: _Quotes) -> "Stretch":
    return replace(stretch, keywords=tuple(filter(quotes.show, stretch.keywords)), title=quotes.title(stretch.title))


def _edit(edit: "Edit", accounts: frozenset[str]) -> "Edit":
    return replace(
        edit,
        title=edit.title and scrub(edit.title),
        post=edit.post and _post(edit.post, accounts),
        moment=edit.moment and _moment(edit.moment, accounts, [edit.title]),
    )


def _setting(name: str, value: Any, quotes: _Quotes) -> Any:
    if isinstance(value, list | tuple):
        return [_setting(name, item, quotes) for item in value]
    if not value or isinstance(value, int | float) or name in _PUBLIC_SETTINGS:
        return value
    if name == "title":
        return scrub(str(value))
    return value if name == "keywords" and quotes.show(str(value)) else HIDDEN


def _note(summary: "Summary", public_settings: dict[str, Any]) -> str:
    """A note may name a file, or repeat an option that is hidden."""
    hidden = set(summary.sources)
    for name, value in summary.settings.items():
        hidden |= set(_strings(value)) - set(_strings(public_settings[name]))
    note = summary.note or ""
    for text in sorted(filter(None, hidden), key=lambda text: (-len(text), text)):
        note = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", HIDDEN, note)
    return scrub(note)


def _strings(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [text for item in value for text in _strings(item)]
    return [value] if isinstance(value, str) else []
