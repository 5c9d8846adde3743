"""How fast each collector's file is read: the samples in ../shared, with their posts repeated to 60 MB.

python benchmarks/readers.py FOLDER [NAME...]
"""

import json
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from measuring import SHARED
from tables import print_table

from fastsum import InputError
from fastsum.read import ReadLog, ReadOptions, read_posts

SIZE = 60_000_000
SUFFIXES = (".csv", ".json", ".jsonl", ".ndjson", ".log", ".txt")
RULES = ("expected", "files")  # which say what the samples hold
# The first line of a table that holds a time.
FIRST_ROW = re.compile(rb"\n(?=(?:[^\n]*[,;\t]){2})(?=[^\n]*(?:\d\d:\d\d|\d{10}))")


def _lists_in(value: Any) -> Iterator[list]:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _lists_in(inner)


def enlarged(sample: Path) -> bytes:
    content = sample.read_bytes()
    with suppress(ValueError):
        if sample.suffix == ".json":
            document, indent = json.loads(content), 2 if content.count(b"\n") > 5 else None
            posts = max(_lists_in(document), key=lambda items: len(re.findall(r"\d\d:\d\d|\d{10}", json.dumps(items))))
            posts *= SIZE // len(json.dumps(posts, indent=indent))
            return json.dumps(document, indent=indent, ensure_ascii=False).encode()
    first_row = FIRST_ROW.search(content) if sample.suffix == ".csv" else None
    rows = content[first_row.end() if first_row else 0 :].rstrip(b"\n") + b"\n"
    return content.rstrip(b"\n") + b"\n" + rows * (SIZE // len(rows))


def count_posts(path: Path) -> int:
    return sum(len(batch.time) for batch in read_posts(path, ReadOptions(), ReadLog()))


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    rows = []
    for sample in sorted([*SHARED.glob("exports/*"), *SHARED.glob("formats/*")]):
        if sample.suffix in SUFFIXES and sample.stem not in RULES and sample.name in (sys.argv[2:] or [sample.name]):
            with suppress(InputError):  # some samples are there to be refused, or need an option
                count_posts(sample)  # which also loads its reader
                (path := folder / sample.name).write_bytes(enlarged(sample))
                start, posts = time.perf_counter(), count_posts(path)
                seconds = time.perf_counter() - start
                rows.append(
                    [sample.name, round(path.stat().st_size / seconds / 1e6), f"{round(posts / seconds, -3):,.0f}"]
                )
                path.unlink()
    print_table("Reading alone", ["Sample", "MB a second", "Posts a second"], sorted(rows, key=lambda row: row[1]))
