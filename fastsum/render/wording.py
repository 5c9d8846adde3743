"""The headings and captions that every layout shares. All of them are safe, single lines."""

import re
from collections.abc import Iterable
from itertools import accumulate
from unicodedata import east_asian_width

from fastsum.escaping import one_line
from fastsum.languages import ANY, name_of
from fastsum.render.direction import isolated
from fastsum.render.times import Times
from fastsum.summary import Counts, Moment, Stretch, Summary

DOT = " · "
NAME_WIDTH = 32  # on a chart, in letters, of which a Chinese character takes two
# Why posts were left out, as it reads after their number. Any other reason is shown by its own name.
REASONS = {
    "repost": "reposted", "reply": "in reply", "link": "with a link", "mention": "addressed to someone",
    "copy": "copied", "repeated": "repeated by their author", "spam": "spam", "duplicate": "read twice",
    "language": "in another language", "keyword": "without the keyword", "time_range": "outside the time range",
    "where": "not matching --where", "private": "not public", "not_post": "not posts, such as joins and likes",
    "no_time": "without a time", "no_text": "without text", "late": "too late",
    "dated_ahead": "dated ahead of the stream",
    "outside_stretches": "between the stretches",
}  # fmt: skip
FILTERS = ("keyword", "time_range", "where")  # the reasons that the user asked for
_JOINING_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def words(keywords: Iterable[str]) -> str:
    return one_line(", ".join(keywords))


def sources(summary: Summary) -> str:
    names = summary.sources
    return words(names) if len(names) <= 3 else f"{words(names[:2])} and {len(names) - 2:,} more files"


def title(summary: Summary) -> str:
    """The one that it was given, or else what its only eventful stretch was about, or else its files."""
    eventful = [summary.stretches[place] for place in {moment.stretch for moment in summary.moments}]
    stretches = eventful or summary.stretches
    about = stretch_name(stretches[0]) if len(stretches) == 1 else ""
    return one_line(summary.title or "") or about or sources(summary) or "Timeline"


def totals(summary: Summary, times: Times) -> str:
    found = f"{count(len(summary.moments), 'moment')} in {count(summary.counts.read, 'post')}"
    method = summary.settings.get("method")
    return joined(found, method and one_line(f"method {method}"), str(times), edits(summary))


def edits(summary: Summary) -> str:
    return f"{count(len(summary.edits), 'edit')} by hand" if summary.edits else ""


def reason(name: str) -> str:
    return REASONS.get(name) or one_line(name).replace("_", " ")


def losses(counts: Counts) -> str:
    """How many posts were left out and why, the largest number first. Empty if none was."""
    dropped = sorted((-posts, name) for name, posts in counts.dropped.items() if posts)
    reasons = "; ".join(f"{-posts:,} {reason(name)}" for posts, name in dropped)
    return joined(
        reasons and f"Left out {sum(counts.dropped.values()):,} of {count(counts.read, 'post')}: {reasons}.",
        f"The platform withheld {counts.withheld:,} more." if counts.withheld else None,
        separator=" ",
    )


def note(summary: Summary) -> str:
    if summary.note or summary.moments:
        return one_line(summary.note or "")
    return (
        "No moment is left after editing." if any(e.action == "drop" for e in summary.edits) else "Nothing stood out."
    )


def stretch_name(stretch: Stretch) -> str:
    return one_line(stretch.title or "") or words(stretch.keywords)


def language(code: str | None) -> str:
    return one_line(f"in {name_of(code)}{' language' if code == ANY else ''}") if code else ""


def stretch_heading(stretch: Stretch, times: Times) -> str:
    span, name = times.span(stretch.start, stretch.end), isolated(stretch_name(stretch))
    return joined(span, name, count(stretch.posts, "post"), language(stretch.language))


def label(moment: Moment) -> str:
    return one_line(moment.label or "").replace("_", " ").strip()


def moment_title(moment: Moment) -> str:
    return one_line(moment.title or "")


def heading(moment: Moment) -> str:
    """Its title, unless that would only repeat the label or the first sentence that stand beside it."""
    title = moment_title(moment)
    is_repeat = say_the_same(title, label(moment)) or say_the_same(title, sentences(moment)[0])
    return "" if is_repeat and not moment.edited else title  # a person who typed it expects to see it


def say_the_same(one: str, other: str) -> bool:
    """As "kick-off" and "Kick off!" do. Signs count, since -2 is not +2."""
    first, second = (_JOINING_HYPHEN.sub(" ", text).casefold().rstrip(".!。！ ") for text in (one, other))
    return first == second


def evidence(moment: Moment, times: Times) -> str:
    return joined(
        times.in_video(moment),
        isolated(words(moment.keywords)),
        count(moment.posts, "post"),
        None if moment.support is None else f"support {moment.support:,}",
        "added by hand" if moment.edited and not moment.strength else f"strength {moment.strength:.1f}",
    )


def is_ranked(summary: Summary) -> bool:
    """Whether its strengths run from 1 to 10, as the default detector's do. Any other is a multiple of a threshold."""
    # Format 1's default gave multiples too. An edit raises its version, but it still has no support or language.
    is_current = any(m.support is not None for m in summary.moments) or any(s.language for s in summary.stretches)
    return is_current and (summary.settings.get("detector") or summary.settings.get("method")) == "bursts"


def standing(moment: Moment, times: Times) -> str:
    """What the page says under a moment's first sentence."""
    support = moment.support or 0
    agreement = f"{support:,} said much the same" if support > 1 else "said only once" if support else ""
    return joined(agreement, times.in_video(moment), "edited" if moment.edited else "")


def sentences(moment: Moment) -> list[str]:
    """At least one line, for a moment whose posts were all filtered out still has to be shown."""
    return [one_line(sentence.text) for sentence in moment.sentences] or ["(no sentence to quote)"]


def short_name(moment: Moment) -> str:
    """What a chart calls the moment: its title, or else its label and keywords, or else its sentence."""
    kind = label(moment)
    others = [word for word in moment.keywords if word.lower() not in kind.lower().split()]
    name = joined(kind, words(others[:1]), separator=": ") if kind else words(others[:2]) or sentences(moment)[0]
    return _fitted(moment_title(moment) or name)


def _fitted(name: str) -> str:
    """Cut after a word, unless that would lose half of it."""
    widths = accumulate(2 if east_asian_width(letter) in "WF" else 1 for letter in name[: NAME_WIDTH + 1])
    fitting = sum(width <= NAME_WIDTH for width in widths)
    if fitting == len(name):
        return name
    space = name.rfind(" ", fitting // 2, fitting)
    return name[: space if space > 0 else fitting - 1].rstrip() + "…"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def joined(*parts: str | None, separator: str = DOT) -> str:
    return separator.join(filter(None, parts))
