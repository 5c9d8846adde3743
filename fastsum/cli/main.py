"""The `fastsum` command: its subcommands, and how a run ends."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from fastsum import __version__
from fastsum.errors import InputError

# Each is the function of that name in the module of that name, which imports the heavy libraries only when it runs.
COMMANDS = ("summarize", "serve", "follow", "posts", "render", "evaluate", "compare", "demo", "bench", "fetch-model")
BAD_INPUT = 2
INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("-", "_")
        return getattr(import_module(f"fastsum.cli.{name}"), name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        with suppress(BrokenPipeError):  # whoever reads the output has seen enough
            return super().invoke(ctx)
        return None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="fastsum")
def cli() -> None:
    """Turn posts about an event into a short timeline. Start with `fastsum demo` or `fastsum summarize FILE`."""


def main(arguments: list[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    try:
        status = cli.main(arguments, prog_name="fastsum", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "fastsum"
        return _refuse(f"{error.format_message()} See `{command} --help`.")
    except (InputError, OSError) as error:
        return _refuse(str(error))
    except click.Abort:
        return INTERRUPTED
    except SystemExit as stop:  # shell completion
        return int(stop.code or 0)
    return status or 0


def _refuse(message: str) -> int:
    from fastsum.cli.notices import notify

    notify(f"error: {message}")
    return BAD_INPUT


def run() -> NoReturn:
    gc.set_threshold(500_000)  # imports make many objects and no garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here needs its threads, which spin when they start
    status = main()
    sys.stderr.flush()
    # Tearing down numba and Arrow takes a fifth as long as a small run, and would wait for threads blocked on a pipe.
    os._exit(status)
