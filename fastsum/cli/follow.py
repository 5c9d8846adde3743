"""`fastsum follow`: each moment as it happens."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import click

from fastsum.cli.options import settings_options, take_output
from fastsum.cli.output import Output, output_options
from fastsum.cli.progress import Terminal
from fastsum.cli.reading import reading_options
from fastsum.cli.serve import live_page, server_options, take_serving


@click.command()
@click.argument("path", type=click.Path(readable=False))
@click.option("--tail", is_flag=True, help="Wait for the file to appear, and at its end for more.")
@click.option("--speed", type=float, metavar="X", help="Replay at X times real time.")
@click.option("--serve", is_flag=True, help="Also watch the volume and the moments in the browser.")
@server_options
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
    serving, stopped = take_serving(options), threading.Event()
    follower = api.follow(source, keep=bool(output.path), observer=Terminal(), **options)

    def stop() -> None:
        stopped.set()
        follower.stop()

    with live_page(follower.latest, output, serving, stopped) if serving else nullcontext(), _stopping_on_signals(stop):
        try:
            for moment in follower:
                output.show_moment(moment)
        finally:
            if output.path and follower.read:  # also after a closed pipe or a failed read: what was found is not lost
                output.write(follower.summary())
        output.report_losses(follower.latest())


@contextmanager
def _stopping_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Ctrl-C, SIGTERM and a closed terminal end the run in good order. A second Ctrl-C or SIGTERM ends it at once."""
    hangup = getattr(signal, "SIGHUP", None)  # Windows has none
    before: dict[int, Any] = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    if hangup and signal.getsignal(hangup) != signal.SIG_IGN:  # under nohup, the run is meant to go on
        before[hangup] = signal.getsignal(hangup)
    terminals = [stream for stream in (1, 2) if os.isatty(stream)]

    def handle(number: int, _: object) -> None:
        if number == hangup:  # it often comes twice, and printing to the terminal would now fail
            for stream in terminals:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        else:
            signal.signal(number, before[number])
        stop()

    for number in before:
        signal.signal(number, handle)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
