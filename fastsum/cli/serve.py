"""`fastsum serve`: the workbench in a browser. Also what other commands need for --serve."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from fastsum.cli.notices import notify
from fastsum.cli.options import paths_argument, settings_options
from fastsum.cli.output import Command, Output, anonymize_option, print_bytes, timezone_option
from fastsum.cli.progress import Terminal
from fastsum.cli.reading import reading_options

if TYPE_CHECKING:
    from fastsum.summary import Summary


class Serving(NamedTuple):
    port: int
    opens_browser: bool


def server_options(command: Command) -> Command:
    command = click.option("--no-browser", is_flag=True, help="Print the page's address, but do not open it.")(command)
    help = "Serve the page on this port of 127.0.0.1. By default, or with 0, on any free one."
    return click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help=help)(command)


def take_serving(options: dict[str, Any]) -> Serving | None:
    """For a command with --serve: None unless that was given."""
    serving = Serving(options.pop("port"), not options.pop("no_browser"))
    if options.pop("serve"):
        return serving
    if serving.port:
        raise click.UsageError("--port needs --serve.")
    return None


@click.command()
@paths_argument
@server_options
@click.option(
    "--edits",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Keep the edits in this file. By default they go in your data folder.",
)
@settings_options()
@timezone_option
@anonymize_option
@reading_options
def serve(paths: tuple[str, ...], port: int, no_browser: bool, edits: Path | None, **options: Any) -> None:
    """Explore, edit and export a timeline in the browser.

    PATH is a file, a folder, a pattern, or - for standard input. The first line printed is the page's address.
    """
    output = Output(None, None, options.pop("display_timezone"), options.pop("anonymize"))
    show_workbench(list(paths), output, Serving(port, not no_browser), options, edits)


def show_workbench(source: Any, output: Output, serving: Serving, options: dict[str, Any], edits: Path | None) -> None:
    """`source` is a list of paths, or a table."""
    from fastsum import api
    from fastsum.serve.edits_file import named_file, usual_file
    from fastsum.serve.routes import workbench_app
    from fastsum.serve.server import Server
    from fastsum.serve.workbench import Workbench

    paths = source if isinstance(source, list) else []
    named = named_file(edits, paths) if edits else None
    moments = options.pop("moments")
    with ExitStack() as stack:
        server = stack.enter_context(Server(serving.port))
        with Terminal() as terminal:
            archive = stack.enter_context(api.open(source, observer=terminal, **options))
            edits_file = named or usual_file(paths, archive)
            workbench = Workbench(archive, edits_file, moments, output.timezone, anonymize=output.anonymize)
        with server.running(workbench_app(workbench, notify)), _until_interrupted():
            _announce(server.address, serving)
            output.report_losses(workbench.whole)
            notify(f"edits are saved in {edits_file.path}; Ctrl-C stops the server")


@contextmanager
def live_page(
    latest: Callable[[], "Summary"], output: Output, serving: Serving, stopped: threading.Event
) -> Iterator[None]:
    """Serves the page while the block runs and then, unless the user has `stopped` the run, until they stop this."""
    from fastsum.serve.live import LiveRun
    from fastsum.serve.routes import live_app
    from fastsum.serve.server import Server

    run = LiveRun(latest, output.timezone, anonymize=output.anonymize)
    with Server(serving.port) as server, server.running(live_app(run, notify)):
        _announce(server.address, serving)
        yield
        run.has_ended = True
        if not stopped.is_set():
            with _until_interrupted():
                notify("the stream has ended; the page stays up until Ctrl-C")


def _announce(address: str, serving: Serving) -> None:
    import webbrowser

    print_bytes(f"{address}\n".encode())
    if serving.opens_browser:  # on a thread, since some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


@contextmanager
def _until_interrupted() -> Iterator[None]:
    """After the block, waits for Ctrl-C or SIGTERM. They are how a server is meant to end, so they are no error."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
            while True:
                time.sleep(1)  # a signal that another thread caught is only noticed on waking
    finally:
        signal.signal(signal.SIGTERM, before)
