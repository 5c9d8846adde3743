"""From JSON records to chunks.

Where each record is one post, DuckDB reads its fields directly. Any other record is decoded, and the posts found in
it become records of their own.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from fastsum.errors import InputError
from fastsum.kernels.arrays import Bools, is_valid
from fastsum.kernels.searching import count_keys
from fastsum.read import strings
from fastsum.read.batch import ReadOptions
from fastsum.read.formats.json.fields import Keys, decode, extract, one_of_each_kind
from fastsum.read.formats.json.posts import NAMED, NAMED_HEADING, REPLY_KEYS, Found, PostFinder, text_of_runs
from fastsum.read.limits import MAX_COLUMNS, MAX_FIELD_DEPTH, MIB, SAMPLE_ROWS
from fastsum.read.problems import NoPostsError
from fastsum.read.schema import names
from fastsum.read.schema.chunk import Chunk
from fastsum.read.schema.columns import NEEDS_HYDRATING, find_shape, is_long_id, with_usual_columns
from fastsum.read.schema.sample import Sample, spread
from fastsum.read.schema.shape import Shape, field
from fastsum.read.schema.time_column import is_time

_GIVE_UP_AFTER = 10_000  # records without a post among them
_SAMPLE_BYTES = 4 * MIB  # Python objects take many times the size of their JSON


@dataclass(frozen=True)
class Layout:
    """Where in its record a post's fields are."""

    shape: Shape
    within: Keys
    keys: dict[str, Keys]  # of the fields that were seen; those with a value come first
    key_count: int  # of each record, if all that were seen have the same keys

    def fields(self) -> dict[str, Keys]:
        """The shape's fields, and the places where a record would hold more posts."""
        wanted = self.shape.fields()
        fields = {name: keys for name, keys in self.keys.items() if name in wanted}
        for name in wanted:
            fields.setdefault(name, (*self.within, *(int(key) if key.isdigit() else key for key in name.split("."))))
        places = [
            keys[: n + 1]
            for keys in self.keys.values()
            for n in {0, len(self.within)}
            if keys[n:] and (names.holds_replies(str(keys[n])) or self._lists_posts(keys[n]))
        ]
        if self.shape.name or self.within:
            places += [(*outer, key) for outer in {(), self.within} for key in (*REPLY_KEYS, *self.shape.children)]
        return fields | {f"/{keys}": keys for keys in places}

    def _lists_posts(self, key: str | int) -> bool:
        """Whether the items of this list have their time and text where the post itself has."""
        shape = self.shape
        return not shape.name and all(f"{key}.0.{name}" in self.keys for name in (shape.time_field, shape.text_field))


class JsonReader:
    def __init__(self, options: ReadOptions, unit: str, companion: bytes | None = None) -> None:
        self.options, self.unit = options, unit
        self._finder = PostFinder(options, companion and decode(companion[companion.find(b"=", 0, 50) + 1 :]))
        self.has_posts = False
        self._usual: Layout | None = None  # of records that are one post each
        self._layouts: dict[str, Layout] = {}  # of the posts that were found in other records, by kind
        self._most_doubt = NAMED_HEADING
        self._error: NoPostsError | None = None
        self._unexplained = 0

    def finish(self) -> None:
        if self._error and not self.has_posts:
            raise self._error

    def chunks(self, stored: pa.Array) -> list[Chunk]:
        """The posts in these records. Once `has_posts`, it may be called on several threads."""
        records = strings.as_string(stored)
        others, chunks = is_valid(stored), []
        if not self.has_posts and others.any():
            self._learn(stored)
        if self._usual:
            chunk, is_plain = self._extract(records, self._usual)
            chunks.append(chunk.select(is_plain))
            others &= ~is_plain
        if others.any():
            chunks += self._search(stored, others)
        return [*chunks, Chunk(len(stored), unit=self.unit)]

    def _learn(self, stored: pa.Array) -> None:
        decoded = [record for record in _decode_some(stored) if record is not None]
        found = [(record, self._finder.posts_in(record)) for record in decoded]
        doubt = min((one.doubt for _, posts in found for one in posts), default=NAMED_HEADING + 1)
        sure = [(record, one) for record, posts in found for one in posts if one.doubt == doubt]
        try:
            if not sure:
                return self._learn_by_content(decoded)
            (kind, within), _ = Counter((one.kind, one.within) for _, one in sure).most_common(1)[0]
            if within is None or any(len({one.within for one in posts} - {None}) > 1 for _, posts in found):
                self._layouts[kind] = self._layout([one.post for _, one in sure if one.kind == kind], ())
            else:
                self._usual = self._layout(
                    [record for record, one in sure if (one.kind, one.within) == (kind, within)], within
                )
            self.has_posts, self._most_doubt = True, max(doubt, 1)
        except NoPostsError as error:
            self._error = self._error if self._error and not decoded else error
            self._unexplained += len(stored)
            if self._unexplained > _GIVE_UP_AFTER:
                raise

    def _learn_by_content(self, records: list[Any]) -> None:
        """No names say which objects are posts, so try the records themselves and then their longest list."""
        objects = [record for record in records if isinstance(record, dict)]
        items = max((list(_lists_in(record, 0)) for record in records), key=len, default=[])
        longest = max(items, key=len, default=[])[:SAMPLE_ROWS]
        if not objects and not longest:
            if records and all(is_long_id(str(record)) for record in records):
                raise NoPostsError(NEEDS_HYDRATING)
            raise NoPostsError("no line of it is a readable JSON object. Check that the file is whole.")
        if len(objects) >= len(longest):
            self._usual = self._layout(objects, ())
        else:
            layout = self._layouts["other"] = self._layout(longest, ())
            rules = (*layout.shape.time[:1], layout.shape.text[-1])
            self._finder.other_marks = {str(layout.fields()[name][0]) for rule in rules for name in rule.fields}
        self.has_posts, self._most_doubt = True, NAMED

    def _layout(self, records: list[Any], within: Keys) -> Layout:
        records = records[:SAMPLE_ROWS]
        sample, keys = _flatten(records, within, self.options.named_columns())
        shape = find_shape(sample, self.options, is_table=False)
        if not shape.name:
            owners = {name.partition(".")[0] for name in sample if "." in name} & {"user", "author", "account"}
            private = tuple(field(f"{owner}.{key}") for owner in sorted(owners) for key in ("protected", "is_private"))
            is_marked = any(
                all(_holds(record, keys[rule.fields[0]][: len(within) + 1]) for record in records)
                for rule in shape.reply
            )
            shape = replace(shape, private=shape.private + private, guess_replies=not is_marked)
        counts = {count_keys(_encode(record)) for record in records[:20]}
        return Layout(shape, within, keys, counts.pop() if len(counts) == 1 else 0)

    def _with_late_fields(self, layout: Layout, records: pa.Array) -> Layout:
        """A known export names all its fields. Any other may have some that its first records lacked."""
        filled = len(records) - records.null_count
        if layout.shape.name or count_keys(strings.bytes_of(records)[0]) == filled * layout.key_count:
            return layout
        examples = map(decode, one_of_each_kind(records, layout.within).cast(pa.binary()).drop_null().to_pylist())
        sample, keys = _flatten([one for one in examples if isinstance(one, dict)], layout.within, [])
        late = {name: cells for name, cells in sample.items() if name not in layout.keys}
        shape = with_usual_columns(layout.shape, late, self.options)
        return replace(layout, shape=shape, keys=layout.keys | {name: keys[name] for name in late})

    def _extract(self, records: pa.Array, layout: Layout) -> tuple[Chunk, Bools]:
        """Also marks the records that are one post each, or known to be none."""
        layout = self._with_late_fields(layout, records)
        columns, is_plain = extract(records, layout.fields())
        for name in [name for name in columns if name not in layout.shape.fields()]:
            if (replies := columns.pop(name)).null_count < len(replies):
                is_plain &= ~strings.matches(replies, r'\[\{|^\{"(post|\$type)"')
        chunk = Chunk(0, shape := layout.shape, columns, unit=self.unit)
        has_text = chunk.any_set(shape.not_post)
        for name in {rule.fields[-1] for rule in shape.text + shape.withheld}:
            has_text |= is_valid(columns[name])
            bracketed = strings.starts_with(strings.heads(columns[name]), "[")
            runs = strings.matches(columns[name], r'^\[.*\{".*\]$', among=bracketed)
            columns[name] = strings.rewrite(columns[name], runs, _joined)
        if not has_text.all():  # a time is enough, unless the record is another kind of post
            has_text |= bool(shape.only) & np.any([is_valid(columns[rule.fields[0]]) for rule in shape.time[:1]], 0)
        return chunk, is_plain & has_text

    def _search(self, stored: pa.Array, chosen: Bools) -> Iterator[Chunk]:
        found, skipped = list[tuple[int, Found]](), defaultdict(list)
        texts = strings.select(stored, chosen).to_pylist()
        for number, record in zip(np.flatnonzero(chosen).tolist(), texts, strict=True):
            posts = self._finder.posts_in(decoded := decode(record))
            found += [(number, one) for one in posts]
            if decoded is None and record.strip():
                skipped["unreadable"].append(number)
            elif decoded and not posts and (self.unit != "record" or _has_post_fields(decoded)):
                skipped["no_text" if self._has_time(decoded) else "not_post"].append(number)
        most_doubt = min(self._most_doubt, min((one.doubt for _, one in found), default=0))
        kinds = defaultdict(list)
        for number, one in found:
            # In a list, an object with a post's names is one, even if it lacks the marks that its neighbours have.
            if not self.has_posts or (one.doubt > most_doubt and (one.doubt, one.within) != (NAMED, None)):
                skipped["not_post"].append(number)
            else:
                kinds[one.kind].append((number, one.post))
        for kind, entries in kinds.items():
            numbers, objects = np.array([number for number, _ in entries]), [post for _, post in entries]
            try:
                layout = self._layouts[kind] = self._layouts.get(kind) or self._layout(objects, ())
            except InputError:
                skipped["not_post"] += numbers.tolist()
                continue
            records = strings.as_string(strings.from_bytes(list(map(_encode, objects))))
            chunk, _ = self._extract(records, layout)
            is_whole = is_valid(records)
            skipped["unreadable"] += numbers[~is_whole].tolist()
            yield replace(chunk, numbers=numbers).select(is_whole)
        yield Chunk(0, skipped={reason: np.array(numbers) for reason, numbers in skipped.items()}, unit=self.unit)

    def _has_time(self, record: Any) -> bool:
        layout = self._usual
        return bool(layout and any(_holds(record, layout.fields()[rule.fields[0]]) for rule in layout.shape.time))


def _has_post_fields(record: Any) -> bool:
    """As against the images and other accessories that a large document lists beside its posts."""
    leaves = islice(_leaves(record, (), MAX_FIELD_DEPTH), MAX_COLUMNS)
    texts = names.TEXT[: names.HEADING_TIER]
    return any(keys and (names.tier_of(str(keys[-1]), texts) is not None or is_time(str(v))) for keys, v in leaves)


def _encode(post: Any) -> bytes:
    try:
        return msgspec.json.encode(post)
    except UnicodeError:
        return json.dumps(post, ensure_ascii=False).encode(errors="surrogatepass")


def _decode_some(records: pa.Array) -> Iterator[Any]:
    records, budget = records.drop_null().cast(pa.binary()), _SAMPLE_BYTES
    for number in spread(len(records)):
        yield decode(record := records[number].as_py())
        if (budget := budget - len(record)) < 0:
            return


def _joined(written: str) -> str:
    runs = decode(written.encode())
    return text if isinstance(runs, list) and (text := text_of_runs(runs)) is not None else written


def _holds(value: Any, keys: Keys) -> bool:
    return not keys or (isinstance(value, dict) and keys[0] in value and _holds(value[keys[0]], keys[1:]))


def _lists_in(value: Any, depth: int) -> Iterator[list[Any]]:
    if isinstance(value, list):
        yield [item for item in value if isinstance(item, dict)]
    elif isinstance(value, dict) and depth < MAX_FIELD_DEPTH:
        for inner in value.values():
            yield from _lists_in(inner, depth + 1)


def _flatten(records: list[Any], within: Keys, chosen: Iterable[str]) -> tuple[Sample, dict[str, Keys]]:
    """The fields of the posts. Those that the user chose may also be named from the top of the record."""
    sample: Sample = {}
    places: dict[str, Keys] = {}
    outer = set(map(names.squashed, chosen))
    for row, record in enumerate(records):
        for keys, value in islice(_leaves(record, (), len(within) + MAX_FIELD_DEPTH), MAX_COLUMNS):
            spelled = [".".join(map(str, keys[len(within) :]))] if keys[: len(within)] == within else []
            if within and outer and names.squashed(whole := ".".join(map(str, keys))) in outer:
                spelled.append(whole)
            for name in filter(None, spelled):
                if name not in sample and len(sample) < MAX_COLUMNS:
                    sample[name], places[name] = [""] * len(records), keys
                if name in sample and value is not None:
                    sample[name][row] = str(value).lower() if isinstance(value, bool) else str(value)
    return sample, {name: places[name] for name in sorted(places, key=lambda name: not any(sample[name]))}


def _leaves(value: Any, keys: Keys, depth: int) -> Iterator[tuple[Keys, object]]:
    if isinstance(value, list) and keys and keys[-1] in ("text", "runs", "message") and (text := text_of_runs(value)):
        yield keys, text
    elif not isinstance(value, dict | list) or not value:
        yield keys, None if isinstance(value, dict | list) else value
    elif depth:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            if key != "":
                yield from _leaves(inner, (*keys, key), depth - 1)
