"""Finding the shape of an input from a sample: a known export by its marks, any other by names and content."""

import re
from dataclasses import replace
from typing import Any

from fastsum.read.batch import ReadOptions
from fastsum.read.problems import NoPostsError
from fastsum.read.schema import names
from fastsum.read.schema.sample import PLACEHOLDERS, Sample, best, filled, listing, mostly, named, well_filled
from fastsum.read.schema.shape import Rule, Rules, Shape, field, known_shapes
from fastsum.read.schema.time_column import is_date, is_time, with_time

NEEDS_HYDRATING = "it holds ids but no text. Fetch the posts first (hydrate them), for example with `twarc2 hydrate`."
PROGRAM_LOG = "it is a program's log, not a file of posts."
_NO_NAME = "|".join(re.escape(word) for word in sorted(PLACEHOLDERS))
_NOT_PUBLIC = (
    "private|direct|protected|limited|specified|secret|self|only.?me|local.?only|dm|im|mpim"
    "|(all.)?friends.*|(followers?|mutuals?|members)(.?only)?"
)
_PRIVATE_PROFILE = r""".*['"](protected|is_?private)['"]: ?true.*"""  # a whole profile, saved in one cell
_NOT_A_POST = (
    "((user|member|channel).?)?(join(ed)?|leave|part|quit)|(re)?subscription|resub|gift.?sub|sub.?gift"
    "|raid|follow|system(.?message)?|service.?message|usernotice"
)
_TWEET_LINK = re.compile(r"https?://[\w.]*(twitter|x)\.com/.*/status\w*/\d+")


def find_shape(sample: Sample, options: ReadOptions, *, is_table: bool = True) -> Shape:
    """A table has no columns but those of the sample. In JSON, a known export's other fields can first appear late."""
    if mostly(sample.get("level", []), names.is_log_level, 0.9):
        raise NoPostsError(PROGRAM_LOG)
    shape = _known_shape(sample, is_table) or Shape(markup="saved_by_script")
    time, text, author = (
        name and _column(sample, name) for name in (options.time_column, options.text_column, options.author_column)
    )
    may_all_be_events = not is_table and _present(sample, shape.not_post + shape.only)
    if text:
        shape = replace(shape, text=(field(text),), original=())
    elif not _present(sample, shape.text) and not (shape.text and may_all_be_events):
        shape = replace(shape, text=(field(_find_text(sample)),), original=())
    shape = with_usual_columns(replace(shape, author=(field(author),) if author else shape.author), sample, options)
    if not shape.name and (warnings := named(sample, names.WARNING)):
        shape = replace(shape, text=(Rule((warnings[0], *shape.text[0].fields), "join", "{}: {}"), *shape.text))
    where = (_equals(_column(sample, name), values) for name, values in options.wanted_values().items())
    shape = replace(shape, where=tuple(where), guess_replies=not shape.reply)
    return with_time(_with_ids(shape, sample), sample, time)


def with_usual_columns(shape: Shape, sample: Sample, options: ReadOptions) -> Shape:
    """Fill the optional roles for which the shape names no column of the sample."""

    def fields(tiers: names.Tiers) -> Rules:
        return tuple(field(name) for name in named(sample, tiers) if not _is_count(name, sample[name]))

    def tests(tiers: names.Tiers, operator: str, pattern: str) -> Rules:
        return tuple(Rule((name,), operator, pattern) for name in named(sample, tiers))

    kinds = [name for name in named(sample, names.KIND) if shape.platform != "twitter" or name != "type"]
    reposts, replies = (
        tuple(Rule((name,), "~", kind) for name in kinds)
        for kind in ("retweet(ed)?|repost|share|reblog", "reply|replied_to")
    )
    is_telling = any(
        re.fullmatch("(?i)reply|replied_to|original|retweet", cell) for name in kinds for cell in sample[name]
    )
    usual = {
        "author": fields(names.AUTHOR)[:3] or fields(names.PLAIN_NAME) * (not shape.name),
        "id": fields(names.ID)[:1],
        "language": fields(names.LANGUAGE)[:1],
        "repost": fields(names.REPOST) + tests(names.REPOSTED_NAME, "!~", _NO_NAME) + reposts,
        "reply": (fields(names.REPLY) or tests(names.ANSWERED_NAME, "!~", _NO_NAME)) + replies * is_telling,
    }
    more: dict[str, Rules] = {
        role: rules for role, rules in usual.items() if not shape.name or not _present(sample, getattr(shape, role))
    }
    more["private"] = fields(names.PRIVATE) + tests(names.VISIBILITY, "~", _NOT_PUBLIC)
    more["private"] += tests(names.PUBLIC, "~", r"false|f|no|n|0(\.0)?")
    profiles = [name for name in named(sample, names.AUTHOR) if any(cell[:1] == "{" for cell in sample[name])]
    more["private"] += tuple(Rule((name,), "~", _PRIVATE_PROFILE) for name in profiles)
    more["not_post"] = () if shape.name else tests(names.KIND, "~", _NOT_A_POST)
    if options.author_column:
        more.pop("author", None)
    changes: dict[str, Any] = {role: tuple(dict.fromkeys(getattr(shape, role) + more[role])) for role in more}
    if not shape.name and not options.text_column and len(shape.text[0].fields) == 1:
        changes["text"] = tuple(dict.fromkeys(fields(names.TEXT[:1])[:1] + shape.text))
    return replace(shape, **changes)


def is_long_id(cell: str) -> bool:
    return bool(re.fullmatch(r"\W*x?\d{11,20}\W*", cell))


def _known_shape(sample: Sample, is_table: bool) -> Shape | None:
    actual = {names.squashed(name): name for name in reversed(sample)}

    def find(name: str) -> str | None:
        return name if name in sample else actual.get(names.squashed(name))

    def fits(mark: Rule) -> bool:
        name = find(mark.fields[0])
        return bool(name and (not mark.operator or mostly(sample[name], re.compile(mark.operand).fullmatch, 0.01)))

    shape = next((shape for shape in known_shapes() if any(all(map(fits, marks)) for marks in shape.marks)), None)
    if shape is None or is_table:
        return shape and replace(shape.renamed(find), markup=shape.markup or "saved_by_script")
    # Python's libraries save fields in snake case, and so will any that the sample lacks.
    is_snake = any(name != find(name) == names.in_snake_case(name) for name in shape.fields())
    return shape.renamed(lambda name: find(name) or (names.in_snake_case(name) if is_snake else name))


def _present(sample: Sample, rules: Rules) -> bool:
    return any(sample.keys() >= set(rule.fields) for rule in rules)


def _column(sample: Sample, wanted: str) -> str:
    for name in [wanted] if wanted in sample else sample:
        if names.squashed(name) == names.squashed(wanted):
            return name
    raise NoPostsError(f'there is no column "{wanted}". The columns are {listing(sample, 30)}.')


def _equals(name: str, values: list[str]) -> Rule:
    """A whole number matches itself as a float too."""
    escaped = (re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", value) + r"(\.0+)?" * value.isdigit() for value in values)
    return Rule((name,), "~", "|".join(escaped))


def _is_count(name: str, cells: list[str]) -> bool:
    """`retweet` is as often a count as a flag."""
    is_flag = all(len(cell) < 7 and not cell.isdigit() for cell in cells) or set(cells) <= {"0", "1", ""}
    return names.squashed(name) in names.COUNT_OR_FLAG and not is_flag


def _with_ids(shape: Shape, sample: Sample) -> Shape:
    """Without a column that numbers groups of posts, or that a spreadsheet has cut to fifteen digits."""
    texts = next((sample[rule.fields[-1]] for rule in shape.text[::-1] if rule.fields[-1] in sample), [])
    name = next((rule.fields[0] for rule in shape.id if not rule.operator and rule.fields[0] in sample), None)
    pairs = {pair for pair in zip(sample[name], texts, strict=False) if pair[0]} if name else set()
    ids = {id_ for id_, _ in pairs}
    is_rounded = len(ids) > 1 and all(len(id_) > 17 and id_.endswith("000") for id_ in ids)
    if is_rounded or len(ids) < 0.9 * len(pairs) - 1:
        shape, name = replace(shape, id=()), None
    if shape.platform not in (None, "twitter"):
        return shape
    is_long = bool(name) and mostly(sample[name or ""], is_long_id)
    if links := [link for link in named(sample, names.LINK) if mostly(sample[link], _TWEET_LINK.match, 0.9)]:
        return replace(shape, platform="twitter", id=shape.id if is_long else (field(links[0]),))
    says_tweet = name in named(sample, names.TWEET_ID) or any("tweet" in column.lower() for column in sample)
    return replace(shape, platform="twitter") if is_long and says_tweet else shape


def _find_text(sample: Sample) -> str:
    wordy = [name for name, cells in sample.items() if mostly(cells, _is_words, share=0.2)]
    ranks = {name: rank for name in wordy if (rank := _text_rank(name)) is not None}
    plainly_named = [name for name in ranks if names.tier_of(name, names.TEXT[:2]) is not None]
    ranks = {name: ranks[name] for name in well_filled(sample, plainly_named or list(ranks))}
    if not ranks:  # the first rows may be all digits or all empty
        ranks = {name: 0 for name in named(sample, names.TEXT[:2]) if not mostly(sample[name], is_long_id)}
        ranks = dict(list(ranks.items())[:1])
    if not ranks and (empty := [name for name in named(sample, names.TEXT) if not filled(sample[name])])[1:]:
        raise NoPostsError(f"it has no text: {listing(empty)} are empty. Export it again, with the text.")
    if not ranks or all(names.squashed(name).startswith("desc") for name in ranks):  # which may be the author's own
        sizes = {
            name: _distinct_words(sample[name]) for name in wordy if name in ranks or not names.is_about_others(name)
        }
        ranks = {
            name: name in ranks for name, size in sizes.items() if size and 2 * size > max(sizes.values())
        } or ranks
    if ranks:
        return best(ranks, "text", lambda first, second: sample[first] == sample[second])
    has_ids = any(mostly(sample[name], is_long_id) for name in named(sample, names.ID))
    if has_ids and not any(mostly(sample[name], lambda cell: cell.count(" ") > 2) for name in wordy):
        raise NoPostsError(NEEDS_HYDRATING)
    raise NoPostsError(f"found no text column among {listing(sample)}. Name it with --text-column.")


def _is_words(cell: str) -> bool:
    """Not a number, a time, a flag, a link or a domain."""
    if re.fullmatch(r"(?i)[\x00-\x40]*|true|false|https?://\S+|[\w-]+(\.[\w-]+)*\.[a-z]{2,}", cell[:300]):
        return False
    return not is_time(cell) and not is_date(cell)


def _text_rank(name: str) -> int | None:
    if (tier := names.tier_of(name, names.TEXT)) is not None:
        return 2 * tier + (names.squashed(name).startswith("desc") or names.squashed(name) == "snippet")
    if not names.TEXT_WORDS.isdisjoint(names.words_of(name)) and not names.is_about_others(name):
        return 3  # after the plain names, before `status` and `title`
    return None


def _distinct_words(cells: list[str]) -> int:
    """Words after the first, so that handles and labels count for nothing; in scripts without spaces, characters."""
    return sum(len(re.findall(r"\s\S|[\u0e00-\u0eff\u3040-\u9fff]", cell)) for cell in set(filled(cells)))
