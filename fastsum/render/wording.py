"""The headings and captions that every layout shares. All of them are safe, single lines."""

from datetime import datetime, tzinfo

from fastsum.escaping import one_line
from fastsum.summary import Moment, Stretch, Summary

DOT = " · "
NAME_LENGTH = 26


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock(time: datetime, zone: tzinfo) -> str:
    return time.astimezone(zone).time().isoformat("seconds")


def day(time: datetime, zone: tzinfo) -> str:
    local = time.astimezone(zone)
    return f"{local:%a} {short_day(time, zone)} {local.year}"


def short_day(time: datetime, zone: tzinfo) -> str:
    return f"{time.astimezone(zone):%d %b}".lstrip("0")


def span(start: datetime, end: datetime, zone: tzinfo) -> str:
    first, last = day(start, zone), day(end, zone)
    until = "–" if first == last else f" – {last}, "
    return f"{first}, {clock(start, zone)[:5]}{until}{clock(end, zone)[:5]}"


def words(keywords: tuple[str, ...]) -> str:
    return one_line(", ".join(keywords))


def sources(summary: Summary) -> str:
    names = summary.sources
    return words(names) if len(names) <= 3 else f"{words(names[:2])} and {len(names) - 2:,} more files"


def title(summary: Summary) -> str:
    """What a lone stretch was about, or else where the posts came from."""
    about = words(summary.stretches[0].keywords) if len(summary.stretches) == 1 else ""
    return about or sources(summary) or "Timeline"


def totals(summary: Summary, zone: tzinfo) -> str:
    found = f"{count(len(summary.moments), 'moment')} in {count(summary.counts.read, 'post')}"
    method = summary.settings.get("method")
    return joined(found, method and one_line(f"method {method}"), f"times in {zone}")


def no_moments(summary: Summary) -> str:
    return one_line(summary.note or "Nothing stood out.")


def stretch_heading(stretch: Stretch, zone: tzinfo) -> str:
    return joined(span(stretch.start, stretch.end, zone), words(stretch.keywords), count(stretch.posts, "post"))


def label(moment: Moment) -> str:
    return one_line(moment.label or "").replace("_", " ")


def evidence(moment: Moment) -> str:
    return joined(words(moment.keywords), count(moment.posts, "post"), f"strength {moment.strength:.1f}")


def sentences(moment: Moment) -> list[str]:
    """At least one line, for a moment whose posts were all filtered out still has to be shown."""
    return [one_line(sentence.text) for sentence in moment.sentences] or ["(no sentence to quote)"]


def short_name(moment: Moment) -> str:
    """What a chart calls the moment."""
    kind = label(moment)
    others = tuple(word for word in moment.keywords if word.lower() not in kind.lower().split())
    name = joined(kind, words(others[:1]), separator=": ") if kind else words(others[:2]) or sentences(moment)[0]
    return shortened(name, NAME_LENGTH)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def joined(*parts: str | None, separator: str = DOT) -> str:
    return separator.join(filter(None, parts))
