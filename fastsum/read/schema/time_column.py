"""Which columns of a sample hold the time of posting."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta, timezone

import numpy as np

from fastsum.clock import HOUR, MINUTE, SECOND
from fastsum.kernels.arrays import Int64s
from fastsum.read.problems import NoPostsError
from fastsum.read.schema import names
from fastsum.read.schema.chunk import Chunk
from fastsum.read.schema.sample import Sample, best, filled, listing, mostly, named, well_filled
from fastsum.read.schema.shape import Rule, Shape, field
from fastsum.read.schema.values import MIDNIGHT, times_of
from fastsum.read.strings import from_texts
from fastsum.read.times.reader import TimeReader
from fastsum.read.times.spellings import CLOCK, match_spelling
from fastsum.read.times.zones import written_zone

_EPOCH = re.compile(
    r"""[\s'"=]*([6-9]\d{8}|[1-7]\d{9})(\d{3}){0,3}([.,]\d*)?[\s'"]*|1[.,]\d{9,}[eE]\+?(0?9|12|15|18)"""
)
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}[.,]\d{4,}")
_ROUNDED = re.compile(r"\d[.,]\d{0,8}[eE]\+?\d+")
OFFSET = re.compile(r"-?(\d{1,3}:){0,2}\d{1,8}(\.\d+)?")
_EARLY_OFFSET = re.compile(r"0:\d\d(:\d\d)?(\.\d+)?|00:0\d:\d\d(\.\d+)?|\d{1,3}(\.\d+)?")  # unlike a time of day
_ANY_ZONE = timezone(timedelta(0), "unknown")  # with which "IST" is no error


def is_time(cell: str) -> bool:
    return bool(_EPOCH.fullmatch(cell) or ((match := _spelling(cell)) and match["hour"]))


def is_date(cell: str) -> bool:
    return bool((match := _spelling(cell)) and not match["hour"])


def _spelling(cell: str) -> re.Match[bytes] | None:
    return match_spelling(cell[:100].encode(errors="replace"))


def _is_exact(cell: str) -> bool:
    if match := _spelling(cell):
        return bool(match["zone_hour"] or (match["zone"] and written_zone(match["zone"].decode())))
    return bool(_EPOCH.fullmatch(cell))


def _is_clock(cell: str) -> bool:
    return len(cell) < 40 and ":" in cell and bool(re.fullmatch(rf"{CLOCK} ?(z|utc|[+-][\d:]+)?", cell.strip(), re.I))


def _is_offset(cell: str) -> bool:
    return bool(OFFSET.fullmatch(cell)) and not re.match(r"\d{6}", cell)  # 20240316 is rather a date


def _says_utc(rule: Rule) -> bool:
    return any({"utc", "gmt"} & set(names.words_of(name)) for name in rule.fields)


def with_time(shape: Shape, sample: Sample, chosen: str | None) -> Shape:
    """The best name wins, but gives way to a column or a tweet's id that has the same times more exactly."""
    columns = [chosen] if chosen else [name for name in sample if _rank(name) is not None and name not in _ids(shape)]
    whole = well_filled(sample, [name for name in columns if _holds_times(name, sample[name], bool(chosen))])
    preferred = [rule.fields[0] for rule in shape.time if rule.fields[0] in sample]
    if any(mostly(sample[name], _spelling) for name in whole):  # beside a date, a nameless number is rather an id
        whole = [name for name in whole if _order(name) <= len(names.TIME) or mostly(sample[name], _spelling)]
    exact = [field(name) for name in preferred + whole if _says_utc(field(name)) or mostly(sample[name], _is_exact)]
    offsets = [name for name in named(sample, names.OFFSET) if mostly(sample[name], OFFSET.fullmatch)]
    shape = replace(shape, offset=shape.offset or tuple(map(field, offsets[:1])))

    def improved(rule: Rule) -> Rule:
        return rule if rule in exact else next((other for other in exact if _same_times(sample, rule, other)), rule)

    rules = () if chosen else shape.time
    if rules and not (rules[0].fields[0] in sample and filled(sample[rules[0].fields[0]])):
        return shape  # these rows are all notices, or hold the time in a later field
    if not rules or not _holds_times("", sample[rules[0].fields[0]], True):
        split = _date_and_clock(sample, chosen)
        whole = [name for name in whole if not (split and name in split.fields)]
        if split and (split.fields[2:] or all(names.tier_of(name, names.TIME) is None for name in whole)):
            rules = (split,)
        elif whole:
            ranks = {improved(field(name)).fields[0]: _rank(name) or 0 for name in sorted(whole, key=_order)[::-1]}
            ranks = dict(sorted(ranks.items(), key=lambda item: whole.index(item[0]) if item[0] in whole else 0))
            rules = (field(best(ranks, "time", lambda a, b: _same_times(sample, field(a), field(b), zones=False))),)
        else:
            return _without_times(shape, sample, columns, chosen)
    rules = (improved(rules[0]), *rules[1:])
    shape = replace(
        shape, time=rules, utc=shape.utc or _says_utc(rules[0]), server_time=shape.server_time * (not chosen)
    )
    may_be_tweets = shape.id and shape.platform in (None, "twitter")
    if may_be_tweets and _same_times(sample, rules[0], Shape(tweet_id_time=shape.id)):
        return replace(shape, platform="twitter", tweet_id_time=() if chosen or rules[0] in exact else shape.id)
    return shape


def _without_times(shape: Shape, sample: Sample, columns: list[str], chosen: str | None) -> Shape:
    """The time within a tweet's id, or else offsets into a video."""
    usual = [name for name in columns if chosen or names.tier_of(name, names.TIME) is not None]
    by_id = Shape(tweet_id_time=shape.id)
    dated = (name for name in usual if mostly(sample[name], is_date))
    is_tweets = shape.platform == "twitter" or any(_same_times(sample, field(name), by_id) for name in dated)
    if is_tweets and not chosen and _times(sample, by_id).any():
        return replace(shape, time=(), tweet_id_time=shape.id, platform="twitter")
    for name in usual:
        cells = filled(sample[name])
        is_early = any(map(_EARLY_OFFSET.fullmatch, sample[name])) and not any(map(is_date, cells))
        is_chosen = chosen and mostly(cells, _is_offset)
        if mostly(cells, OFFSET.fullmatch, 0.9) and (is_early or is_chosen or field(name) in shape.offset):
            return replace(shape, time=(), offset=(field(name),))
    if shape.offset and not chosen:
        return replace(shape, time=())
    for name in usual:
        _refuse_unusable(name, filled(sample[name]))
    if chosen:
        return replace(shape, time=(field(chosen),))
    raise NoPostsError(f"found no time column among {listing(sample)}. Name it with --time-column.")


def _ids(shape: Shape) -> list[str]:
    return [rule.fields[0] for rule in shape.id + shape.author]


def _rank(name: str) -> int | None:
    if (tier := names.tier_of(name, names.TIME)) is not None:
        return tier
    if names.is_about_others(name) or names.tier_of(name, names.ID) is not None:
        return None
    return len(names.TIME) + names.TIME_WORDS.isdisjoint(names.words_of(name))


def _order(name: str) -> int:
    return _rank(name) or 0


def _holds_times(name: str, cells: list[str], chosen: bool) -> bool:
    if chosen or _order(name) <= len(names.TIME):
        return mostly(cells, lambda cell: is_time(cell) or _SPREADSHEET_DAYS.fullmatch(cell), share=0.2)
    # Without a name to go by, a long number is more likely an id than nanoseconds.
    return mostly(cells, lambda cell: is_time(cell) and not (cell.isdigit() and len(cell) > 16))


def _date_and_clock(sample: Sample, chosen: str | None) -> Rule | None:
    def holding(test: Callable[[str], bool]) -> dict[str, int]:
        ranks = {name: 0 if name == chosen else _rank(name) for name in sample}
        return {name: rank for name, rank in ranks.items() if rank is not None and mostly(sample[name], test)}

    clocks = holding(_is_clock)
    dates = holding(lambda cell: is_date(re.sub(MIDNIGHT, "", cell))) if clocks else {}
    if not dates or (chosen and chosen not in dates | clocks):
        return None
    fields = [chosen if chosen and chosen in found else best(found, "time") for found in (dates, clocks)]
    for name in named(sample, names.ZONE)[:1]:
        fields += [name] * all(_is_exact(f"2000-01-01 00:00 {zone}") for zone in set(sample[name]))
    return Rule(tuple(fields), "join", " ".join(["{}"] * len(fields)))


def _times(sample: Sample, source: Rule | Shape, order: str = "dmy") -> Int64s:
    shape = source if isinstance(source, Shape) else Shape(time=(source,))
    blank = [""] * len(next(iter(sample.values())))
    columns = {name: from_texts(sample.get(name, blank)) for name in shape.fields()}
    return times_of(Chunk(0, shape, columns), shape, TimeReader(_ANY_ZONE, order)) if columns else np.zeros(0, np.int64)


def _same_times(sample: Sample, rough: Rule, other: Rule | Shape, *, zones: bool = True) -> bool:
    """Whether two sources give the same instants, but for the zone and the precision of the first."""
    if not (theirs := _times(sample, other)).any():
        return False
    for order in ("dmy", "mdy"):
        ours = _times(sample, rough, order)
        if not (both := (ours > 0) & (theirs > 0)).any():
            continue
        apart = (theirs - ours)[both]
        step = next(step for step in (24 * HOUR, MINUTE, 1) if not (ours % step).any())
        off_zone = abs((apart + 7 * MINUTE) % (15 * MINUTE) - 7 * MINUTE)  # zones are whole quarters of an hour apart
        if np.mean((abs(apart) <= step + zones * 14 * HOUR + 2 * SECOND) & (off_zone <= step + 2 * SECOND)) > 0.8:
            return True
    return False


def _refuse_unusable(name: str, cells: list[str]) -> None:
    for test, fault in (
        (is_date, "dates without a time of day"),
        (_is_clock, "times of day without a date"),
        (_ROUNDED.fullmatch, "times that a spreadsheet has rounded"),
        (lambda cell: not is_time(cell), "nothing that reads as a time"),
    ):
        if mostly(cells, test):
            or_offsets = " If these are offsets into a video, name this one." * mostly(cells, _is_offset)
            raise NoPostsError(
                f'the column "{name}" holds {fault}, such as {listing([next(filter(test, cells))])}. '
                f"Export full times, such as 2024-03-16 19:55:04, or name another with --time-column.{or_offsets}"
            )
