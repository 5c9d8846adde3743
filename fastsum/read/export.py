"""Writing posts out again: as JSON lines for people and scripts, and as Parquet to be read in place of their source."""

import json
from collections.abc import Iterable, Sequence
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from fastsum.escaping import escape_json
from fastsum.kernels.arrays import to_arrow
from fastsum.read import display, strings
from fastsum.read.batch import Batch, ReadLog
from fastsum.read.formats.json.fields import query
from fastsum.read.sources.files import METADATA_KEY

_AS_JSON = """
SELECT to_json({
    'time': replace(strftime(epoch_ms(time), '%Y-%m-%dT%H:%M:%S.%g+00:00'), '.000+', '+'),
    'text': text, 'repost': repost, 'reply': reply, 'author': author, 'id': id, 'language': language
})::VARCHAR || chr(10) FROM input
"""
_SCHEMA = pa.schema(
    {"time": pa.timestamp("ms", "UTC"), "text": pa.string(), "repost": pa.bool_(), "reply": pa.bool_()}
    | dict.fromkeys(("author", "id", "language", "platform"), pa.string())
)
ROW_GROUP_POSTS = 50_000  # the least that --since and --until can skip


def _columns(batch: Batch) -> dict[str, pa.Array]:
    texts = {"text": batch.text, "author": batch.author, "id": batch.id, "language": batch.language}
    return {name: to_arrow(getattr(batch, name)) for name in ("time", "repost", "reply")} | {
        name: strings.as_string(pa.nulls(len(batch.time)) if column is None else column)
        for name, column in texts.items()
    }


def json_lines(batch: Batch) -> bytes:
    if not len(batch.time):
        return b""
    columns = _columns(batch)
    text = pc.replace_substring_regex(columns["text"], display.REPOST_PREFIX, "", max_replacements=1)
    columns["text"] = strings.rewrite(text, strings.matches(text, display.NEEDS_DECODING), display.decode)
    return escape_json(strings.bytes_of(query(_AS_JSON, **columns))[0].tobytes())


def write_parquet(
    periods: Iterable[Sequence[Batch]], file: IO[bytes], log: ReadLog, withheld: Sequence[Sequence[int]]
) -> int:
    """Sorts the posts within each period; the periods follow each other in time. Returns the number of posts.

    What else a summary needs, such as the count of skipped rows, goes in the file's metadata.
    """
    import pyarrow.parquet

    posts = 0
    with pyarrow.parquet.ParquetWriter(
        file,
        _SCHEMA,
        use_dictionary=["author", "language", "platform"],
        sorting_columns=[pyarrow.parquet.SortingColumn(0)],
    ) as writer:
        for batches in periods:
            table = pa.concat_tables(map(_as_table, batches))
            writer.write_table(table.take(pc.sort_indices(table["time"])), 2 * ROW_GROUP_POSTS)
            posts += len(table)
        saved = {"posts": posts, "skipped": +log.skipped, "withheld": withheld, "offsets": log.offsets}
        writer.add_key_value_metadata({METADATA_KEY: json.dumps(saved | {"video_starts": [*log.video_starts.items()]})})
    return posts


def _as_table(batch: Batch) -> pa.Table:
    columns, size = _columns(batch), len(batch.time)
    columns["platform"] = strings.without_empty(pa.repeat(strings.from_texts([batch.platform or ""])[0], size))
    return pa.Table.from_arrays([columns[field.name].view(field.type) for field in _SCHEMA], schema=_SCHEMA)
