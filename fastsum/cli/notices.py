"""Lines for the user on standard error."""

import click


def notify(message: str) -> None:
    """Print one line. Messages quote the user's files, so control characters are blanked."""
    click.echo("fastsum: " + "".join(c if c.isprintable() else " " for c in message), err=True)
