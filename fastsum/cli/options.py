"""Command-line options for the fields of `Settings`, and a help page that keeps the variants apart."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

import click

from fastsum.cli.output import Output
from fastsum.settings import OPTIONS, Option, Settings

Command = TypeVar("Command", bound=Callable[..., Any])
_METAVARS = {int: "N", float: "X"}


def _click_option(name: str, option: Option) -> Callable[[Command], Command]:
    default = getattr(Settings, name)
    details: dict[str, Any] = {"is_flag": True} if option.kind is bool else {"type": option.kind}
    if option.choices:
        details["type"] = click.Choice(list(option.choices), case_sensitive=False)
    note = "  [repeatable]" if option.repeated else f"  [default: {default}]" if default else ""
    return click.option(
        "--" + (option.repeated or name.replace("_", "-")),
        name,
        multiple=bool(option.repeated),
        metavar=option.metavar or _METAVARS.get(option.kind),
        help=option.help + note,
        hidden=option.variant,
        **details,
    )


def _show_all(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        formatter = context.make_formatter()
        variants = [p for p in context.command.params if isinstance(p, click.Option) and p.hidden]
        context.command.format_help(context, formatter)
        with formatter.section("Variants and tuning"):
            for option in variants:
                option.hidden = False
                formatter.write_dl([option.get_help_record(context) or ("", "")], col_max=0)
                option.hidden = True
        click.echo(formatter.getvalue().rstrip())
        context.exit()


def settings_options(without: Collection[str] = ()) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        help_all: dict[str, Any] = {"is_flag": True, "is_eager": True, "expose_value": False, "callback": _show_all}
        command = click.option("--help-all", help="Show the papers' variants and other tuning too.", **help_all)(
            command
        )
        for name, option in reversed(OPTIONS.items()):
            command = command if name in without else _click_option(name, option)(command)
        return command

    return decorate


def take_output(options: dict[str, Any], paths: Sequence[str] = ()) -> Output:
    """Remove the options of `output_options`, and check them against every file that the run will read."""
    from fastsum.read import expand

    named = [*paths, *options.get("keyword_corpus", ())]
    inputs = [
        *(expand(named, missing_ok=bool(options.get("tail"))) if named else ()),
        *filter(None, [options.get("terms")]),
    ]
    format, output, zone, anonymize = (
        options.pop(name) for name in ("format", "output", "display_timezone", "anonymize")
    )
    return Output(format, output, zone, anonymize, inputs)


paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False))
text_or_json = click.option("-f", "--format", type=click.Choice(["text", "json"]), default="text", show_default=True)
