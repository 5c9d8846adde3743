"""`fastsum posts`: what was read."""

from typing import Any

import click

from fastsum.cli.notices import notify
from fastsum.cli.options import paths_argument
from fastsum.cli.output import print_bytes
from fastsum.cli.reading import reading_options

_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst")


@click.command()
@paths_argument
@reading_options
def posts(paths: tuple[str, ...], **reading: Any) -> None:
    """Print the posts that were read, as JSON lines.

    PATH is a file, a folder, a pattern, or - for standard input.
    """
    from fastsum.read import ReadLog, ReadOptions, expand, read_posts
    from fastsum.read.export import json_lines

    inputs = expand(paths)
    batches = read_posts(inputs, ReadOptions(**reading), ReadLog(notify))
    if len(inputs) > 1 or str(inputs[0]).lower().endswith(_ARCHIVES):
        from fastsum.store import without_duplicates

        batches = without_duplicates(batches)
    for batch in batches:
        print_bytes(json_lines(batch))
