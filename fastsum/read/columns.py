"""Finding the shape of an input from a sample: a known export by its marks, any other by names and content."""

import re
from dataclasses import replace
from typing import Any

from fastsum.errors import InputError
from fastsum.read import names
from fastsum.read.batch import ReadOptions
from fastsum.read.sample import NotPostsError, Sample, best, filled, listing, mostly, well_filled
from fastsum.read.shape import ROLES, Shape, fields_of
from fastsum.read.shapes import SHAPES
from fastsum.read.time_column import find_time, is_date, is_time

NEEDS_HYDRATING = "it holds ids but no text. Fetch the posts first (hydrate them), for example with `twarc2 hydrate`."
_OPTIONAL = {
    "author": names.AUTHOR, "id": names.ID, "language": names.LANGUAGE, "repost": names.REPOST, "reply": names.REPLY,
}  # fmt: skip


def known_shape(sample: Sample) -> Shape | None:
    for shape in SHAPES:
        if any(sample.keys() >= set(mark.split()) for mark in shape.marks):
            return shape
        if any(mostly(sample.get(field, []), re.compile(pattern).fullmatch) for field, pattern in shape.telltales):
            return shape
    return None


def find_shape(sample: Sample, options: ReadOptions, *, by_name_only: bool = False) -> Shape:
    """The shape may name fields that the sample lacks, since in JSON they can first appear late."""
    time, text = _chosen(sample, options.time_column), _chosen(sample, options.text_column)
    shape = known_shape(sample) or Shape("", time=(), text=())
    only_notices = any(_present(sample, shape.notices)) or shape.only
    if text or not (_present(sample, shape.text) or only_notices):
        texts = [text] if text else [*_named(sample, names.TEXT[:1])[:1], _find_text(sample, by_name_only)]
        shape = replace(shape, text=tuple(dict.fromkeys(texts)), original=())
    found = {role: _named(sample, tiers)[:1] for role, tiers in _OPTIONAL.items()}
    if not shape.name and (tweet_ids := _named(sample, names.TWEET_ID)) and mostly(sample[tweet_ids[0]], is_long_id):
        shape = replace(shape, platform="twitter")
    additions: dict[str, Any] = {
        role: (*getattr(shape, role), *columns)
        for role, columns in found.items()
        if not _present(sample, getattr(shape, role))
    }
    shape = replace(shape, **additions)
    return _with_time(shape, sample, time) if time or not shape.time else shape


def find_table_shape(sample: Sample, options: ReadOptions) -> Shape:
    """As `find_shape`, for a table, which has no columns but those of the sample."""
    shape = find_shape(sample, options)
    present: dict[str, Any] = {role: _present(sample, getattr(shape, role)) for role in ROLES}
    withheld = shape.withheld if sample.keys() >= set(shape.withheld) else ()
    return replace(shape, **present, lookups=(), withheld=withheld)


def is_long_id(cell: str) -> bool:
    return bool(re.fullmatch(r"\W*\d{11,20}\W*", cell))


def _present(sample: Sample, sources: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(source for source in sources if sample.keys() >= set(fields_of(source)))


def _chosen(sample: Sample, wanted: str | None) -> str | None:
    if wanted is None or wanted in sample:
        return wanted
    for name in sample:
        if names.snake_case(name) == names.snake_case(wanted):
            return name
    raise NotPostsError(f'there is no column "{wanted}". The columns are {listing(sample, 30)}.')


def _named(sample: Sample, tiers: names.Tiers) -> list[str]:
    """The columns with one of these names, best first. `retweet` is as often a count as a flag."""
    ranks = {name: tier for name in sample if (tier := names.tier_of(name, tiers)) is not None}
    return [
        name
        for name in sorted(ranks, key=ranks.__getitem__)
        if names.snake_case(name) not in names.COUNT_OR_FLAG
        or all(len(cell) < 7 and not cell.isdigit() for cell in sample[name])
        or set(sample[name]) <= {"0", "1"}
    ]


def _with_time(shape: Shape, sample: Sample, chosen: str | None) -> Shape:
    if time := find_time(sample, chosen):
        utc = any({"utc", "gmt"} & set(names.snake_case(field).split("_")) for field in fields_of(time))
        return replace(shape, time=(time,), utc=utc)
    if shape.platform == "twitter":
        return replace(shape, time=shape.id, time_from_id=True)
    raise NotPostsError(f"found no time column among {listing(sample)}. Name it with --time-column.")


def _find_text(sample: Sample, by_name_only: bool) -> str:
    wordy = [name for name, cells in sample.items() if mostly(cells, _is_words, share=0.2)]
    ranks = {name: rank for name in wordy if (rank := _text_rank(name)) is not None}
    plainly_named = [name for name in ranks if names.tier_of(name, names.TEXT[:2]) is not None]
    ranks = {name: ranks[name] for name in well_filled(sample, plainly_named or list(ranks))}
    if not ranks:  # the first rows may be all digits or all empty
        ranks = {name: tier for name in sample if (tier := names.tier_of(name, names.TEXT[:2])) is not None}
        ranks = {name: tier for name, tier in ranks.items() if not mostly(sample[name], is_long_id)}
    if not ranks and not by_name_only:
        sizes = {name: _distinct_words(sample[name]) for name in wordy if not names.is_about_others(name)}
        ranks = {name: 0 for name, size in sizes.items() if size and 2 * size > max(sizes.values())}
    if ranks:
        return best(ranks, "text", lambda first, second: sample[first] == sample[second])
    if any(mostly(sample[name], is_long_id) for name in _named(sample, names.ID)):
        raise InputError(NEEDS_HYDRATING)
    raise NotPostsError(f"found no text column among {listing(sample)}. Name it with --text-column.")


def _is_words(cell: str) -> bool:
    return bool(re.search(r"[^\x00-\x40]", cell)) and not is_time(cell) and not is_date(cell)


def _text_rank(name: str) -> int | None:
    if (tier := names.tier_of(name, names.TEXT)) is not None:
        return 2 * tier
    if names.TEXT_WORDS & set(names.snake_case(name).split("_")) and not names.is_about_others(name):
        return 3  # after the plain names, before `status` and `title`
    return None


def _distinct_words(cells: list[str]) -> int:
    """Words after the first, so that handles and labels count for nothing; in scripts without spaces, characters."""
    return sum(len(re.findall(r"\s\S|[\u0e00-\u0eff\u3040-\u9fff]", cell)) for cell in set(filled(cells)))
