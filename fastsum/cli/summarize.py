"""`fastsum summarize`: the main job."""

from contextlib import nullcontext
from typing import Any

import click

from fastsum.cli.options import paths_argument, settings_options, take_output
from fastsum.cli.output import output_options
from fastsum.cli.progress import Terminal
from fastsum.cli.reading import reading_options


@click.command()
@paths_argument
@settings_options()
@output_options
@reading_options
@click.option(
    "--scheduler", metavar="ADDRESS", hidden=True, help="Run on the workers of the Dask scheduler at this address."
)
def summarize(paths: tuple[str, ...], scheduler: str | None, **options: Any) -> None:
    """Find and tell the key moments in files of posts.

    PATH is a file, a folder, a pattern, or - for standard input.
    """
    from fastsum import api

    output = take_output(options, paths)
    connection: Any = nullcontext()
    if scheduler:
        from fastsum.job.cluster import connect

        connection = connect(scheduler)
    with connection as client, Terminal() as terminal:
        summary = api.summarize(list(paths), client=client, observer=terminal, **options)
    output.write(summary)
