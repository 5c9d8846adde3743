"""The options of every command that reads posts."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    click.option("--timezone", default="UTC", metavar="ZONE", help="Zone of times that name none.  [default: UTC]"),
    click.option("--time-column", metavar="NAME", help="Column or JSON field with the time, if not found by itself."),
    click.option("--text-column", metavar="NAME", help="Column or JSON field with the text, if not found by itself."),
    click.option(
        "--author-column", metavar="NAME", help="Column or JSON field with the author, if not found by itself."
    ),
    click.option(
        "--where", multiple=True, metavar="COLUMN=VALUE", help="Keep only rows with this value.  [repeatable]"
    ),
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
        help="How to read a date such as 03/04/2024.",
    ),
    click.option("--encoding", metavar="NAME", help="Text encoding, if not UTF-8 or UTF-16: cp1252, for example."),
)


def reading_options(command: Command) -> Command:
    """Add one option for each field of ReadOptions, under the field's name."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
