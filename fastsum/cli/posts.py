"""`fastsum posts`: what was read."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fastsum.cli.notices import notify
from fastsum.cli.options import paths_argument
from fastsum.cli.output import print_bytes
from fastsum.cli.reading import reading_options
from fastsum.errors import InputError

if TYPE_CHECKING:
    from fastsum.read import Batch, ReadLog

_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".xlsx", ".xls", ".xlsb", ".ods")


@click.command()
@paths_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE.parquet",
    help="Save the posts as Parquet, sorted by time. It gives the same summary, and is quicker to read.",
)
@reading_options
def posts(paths: tuple[str, ...], output: Path | None, **reading: Any) -> None:
    """Print the posts that were read, as JSON lines, or save them as Parquet.

    PATH is a file, a folder, a pattern, or - for standard input.
    """
    from fastsum.read import ReadLog, ReadOptions, expand, read_posts
    from fastsum.read.export import json_lines

    inputs, log = expand(paths), ReadLog(notify)
    if output:
        inputs = _without_output(inputs, output, paths)
    batches = read_posts(inputs, ReadOptions(**reading), log)
    if output:
        return _save(batches, log, output)
    if len(inputs) > 1 or str(inputs[0]).lower().endswith(_ARCHIVES):
        from fastsum.store import without_duplicates

        batches = without_duplicates(batches)
    for batch in batches:
        print_bytes(json_lines(batch))
    return None


def _without_output(inputs: list[Any], output: Path, paths: tuple[str, ...]) -> list[Any]:
    """A file that an earlier run saved in the folder is replaced. Any other input is never overwritten."""
    from fastsum.read.formats.columnar import is_saved_posts
    from fastsum.summary.files import check_writable

    if output.suffix.lower() not in (".parquet", ".pq"):
        raise InputError(f"-o writes Parquet, so name it {output.stem}.parquet. For JSON lines, redirect the output.")
    check_writable(output)
    others = [path for path in inputs if not (output.exists() and isinstance(path, Path) and output.samefile(path))]
    is_named = output.exists() and any(Path(path).exists() and output.samefile(path) for path in paths)
    if len(others) < len(inputs) and (is_named or not others or not is_saved_posts(output)):
        raise InputError(f"{output} is also an input, and would be overwritten; give -o another name")
    return others


def _save(batches: Iterable["Batch"], log: "ReadLog", output: Path) -> None:
    from fastsum.job.saving import save_posts
    from fastsum.summary.files import writing

    with writing(output) as file:
        count = save_posts(batches, log, file)
    notify(f"wrote {count:,} posts to {output}")
