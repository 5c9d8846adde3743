"""A batch as JSON lines."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from fastsum.kernels.arrays import to_arrow
from fastsum.read import arrays, display
from fastsum.read.batch import Batch
from fastsum.read.json_fields import query

# JSON lets these through, and a terminal would obey them: controls, line separators and changes of direction.
_UNSAFE = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
_SQL = """
SELECT to_json({
    'time': replace(strftime(epoch_ms(time), '%Y-%m-%dT%H:%M:%S.%g+00:00'), '.000+', '+'),
    'text': text, 'repost': repost, 'reply': reply, 'author': author, 'id': id, 'language': language
})::VARCHAR || chr(10) FROM input
"""


def json_lines(batch: Batch) -> memoryview:
    if not len(batch.time):
        return memoryview(b"")
    # A text with the prefix is always a repost.
    text = pc.replace_substring_regex(
        arrays.as_string(batch.text), pattern=display.REPOST_PREFIX, replacement="", max_replacements=1
    )
    optional = {"author": batch.author, "id": batch.id, "language": batch.language}
    (lines,) = query(
        _SQL,
        time=to_arrow(batch.time),
        text=arrays.rewrite(text, display.NEEDS_DECODING, display.decode),
        repost=to_arrow(batch.repost),
        reply=to_arrow(batch.reply),
        **{
            name: arrays.as_string(pa.nulls(len(text)) if column is None else column)
            for name, column in optional.items()
        },
    )
    return arrays.string_bytes(arrays.rewrite(lines, _UNSAFE, _escaped))[0].data


def _escaped(line: str) -> str:
    return re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", line)
