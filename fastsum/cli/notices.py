"""Lines for the user on standard error."""

import click

from fastsum.escaping import one_line


def notify(message: str) -> None:
    """Print one line. Messages quote the user's files, which must not drive the terminal."""
    click.echo(f"fastsum: {one_line(message)}", err=True)
