"""`fastsum render`: a saved summary in another format."""

from pathlib import Path
from typing import Any

import click

from fastsum.cli.output import Output, output_options


@click.command()
@click.argument("path", metavar="SUMMARY.json", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--moments", type=click.IntRange(min=1), metavar="N", help="Keep only the N strongest moments.")
@output_options
def render(path: Path, moments: int | None, **options: Any) -> None:
    """Show a saved JSON summary in any format, without the posts."""
    from fastsum.summary.stored import load

    output = Output(**options, inputs=[path])
    summary = load(path)
    output.write(summary.strongest(moments) if moments else summary)
