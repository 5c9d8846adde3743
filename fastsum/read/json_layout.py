"""Finding the posts in a sample of JSON records: the records themselves, or what they wrap."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import msgspec
import pyarrow as pa

from fastsum.errors import InputError
from fastsum.read.batch import ReadOptions
from fastsum.read.columns import NEEDS_HYDRATING, find_shape, is_long_id, known_shape
from fastsum.read.json_fields import Keys
from fastsum.read.limits import MAX_COLUMNS, MAX_RECORD_BYTES, SAMPLE_ROWS
from fastsum.read.sample import NotPostsError, Sample, spread
from fastsum.read.shape import Shape

_DEPTH = 4  # of the fields that are considered


@dataclass(frozen=True)
class Layout:
    shape: Shape
    within: Keys = ()  # where in a record the posts are
    many: bool = False  # in a list
    keys: dict[str, Keys] = field(default_factory=dict, compare=False)  # as seen, since a key can contain a dot

    def keys_of(self, name: str) -> Keys:
        return self.keys.get(name) or tuple(int(key) if key.isdigit() else key for key in name.split("."))


def find_layout(records: pa.Array, options: ReadOptions, *, by_name_only: bool = False) -> Layout:
    decoded = list(_decode_some(records))
    objects = [record for record in decoded if isinstance(record, dict)]
    if not objects:
        if decoded and all(is_long_id(str(record)) for record in decoded):
            raise InputError(NEEDS_HYDRATING)
        raise NotPostsError("no line of it is a readable JSON object. Check that the file is whole.")
    sample, keys_seen = _flatten(objects)
    if known_shape(sample):
        with suppress(NotPostsError):
            return Layout(find_shape(sample, options), keys=keys_seen)
    places: dict[tuple[Keys, bool], list[dict[str, Any]]] = {((), False): objects}
    for record in objects:
        for keys, many, posts in _wrapped(record, ()):
            if len(places) < 100 or (keys, many) in places:
                places.setdefault((keys, many), []).extend(posts[:SAMPLE_ROWS])
    samples = {place: _flatten(posts[:SAMPLE_ROWS]) for place, posts in places.items()}
    # A plain post can hold lists (of links, of replies), and a page can have a time and a title of its own.
    own, *inner = samples
    lists = sorted((place for place in inner if place[1]), key=lambda place: (len(place[0]), -len(places[place])))
    known = [place for place in samples if known_shape(samples[place][0])]
    wrappers = [place for place in inner if not place[1] and len(places[place]) * 2 > len(objects)]
    attempts = [(place, True) for place in [*known[:1], own, *lists, *wrappers]]
    attempts += [] if by_name_only else [(place, False) for place in [own, *lists]]
    errors = {}
    for place, by_name in attempts:
        sample, keys_seen = samples[place]
        try:
            return Layout(find_shape(sample, options, by_name_only=by_name), *place, keys_seen)
        except NotPostsError as error:
            errors[place] = error
    raise errors[lists[0] if lists and len(objects) == 1 else own]


def _decode_some(records: pa.Array) -> Iterator[object]:
    records = records.drop_null()
    budget = MAX_RECORD_BYTES // 8  # Python objects take many times the size of their JSON
    for number in spread(len(records)):
        record = records[number].as_buffer()
        with suppress(msgspec.DecodeError, RecursionError, UnicodeDecodeError):
            yield _decode(record)
        if (budget := budget - record.size) < 0:
            return


def _decode(record: pa.Buffer) -> object:
    try:
        return msgspec.json.decode(record)
    except msgspec.DecodeError:  # Python writes NaN for a missing number, and DuckDB accepts it
        return msgspec.json.decode(record.to_pybytes().replace(b"NaN", b"null"))


def _wrapped(record: dict[str, Any], keys: Keys) -> Iterator[tuple[Keys, bool, list[dict[str, Any]]]]:
    for key, value in islice(record.items(), MAX_COLUMNS):
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield (*keys, key), True, [item for item in value[:SAMPLE_ROWS] if isinstance(item, dict)]
        elif isinstance(value, dict) and not keys:
            yield (key,), False, [value]
            yield from _wrapped(value, (key,))


def _flatten(posts: list[dict[str, Any]]) -> tuple[Sample, dict[str, Keys]]:
    sample: Sample = {}
    keys_seen = {}
    for row, post in enumerate(posts):
        for keys, value in islice(_leaves(post, ()), MAX_COLUMNS):
            name = ".".join(map(str, keys))
            if name not in sample and len(sample) < MAX_COLUMNS:
                sample[name], keys_seen[name] = [""] * len(posts), keys
            if name in sample and value is not None:
                sample[name][row] = str(value)
    return sample, keys_seen


def _leaves(value: object, keys: Keys) -> Iterator[tuple[Keys, object]]:
    if not isinstance(value, dict | list):
        yield keys, value
    elif len(keys) < _DEPTH:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            yield from _leaves(inner, (*keys, key))
