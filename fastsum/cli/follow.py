"""`fastsum follow`: each moment as it happens."""

import signal
from typing import Any

import click

from fastsum.cli.notices import notify
from fastsum.cli.options import settings_options, take_output
from fastsum.cli.output import Output, output_options
from fastsum.cli.progress import Terminal
from fastsum.cli.reading import reading_options


@click.command()
@click.argument("path", type=click.Path(readable=False))
@click.option("--tail", is_flag=True, help="At the end of the file, wait for more.")
@click.option("--speed", type=float, metavar="X", help="Replay at X times real time.")
@settings_options(without=("moments", "threads"))
@output_options
@reading_options
def follow(path: str, **options: Any) -> None:
    """Print each moment of a stream as soon as it is sure.

    PATH is a file, or - for a pipe of JSON lines or CSV. With --format json each line is a moment. At the end,
    or after Ctrl-C, -o holds the whole summary.
    """
    options["display_timezone"] = options["display_timezone"] or options["timezone"]
    show_live(path, take_output(options, [path]), options)


def show_live(source: Any, output: Output, options: dict[str, Any]) -> None:
    from fastsum import api

    if output.format in ("html", "svg") and not output.path:
        raise click.UsageError(f"A live run cannot print {output.format}: give -o FILE.{output.format}.")
    follower = api.follow(source, keep=bool(output.path), observer=Terminal(), **options)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def stop(*_: object) -> None:
        restore()  # so that a second Ctrl-C ends the run at once
        follower.stop()

    for number in handlers:
        signal.signal(number, stop)
    shown = 0
    try:
        for moment in follower:
            output.show_moment(moment)
            shown += 1
    finally:
        restore()
        if output.path and follower.read:  # also after a closed pipe or a failed read: what was found is not lost
            output.write(follower.summary())
    if follower.late:
        notify(f"{follower.late:,} posts came over a minute late and were left out; `summarize` takes any order")
    if not shown:
        notify("nothing stood out")
