"""`fastsum demo`: the main job on simulated posts."""

from pathlib import Path
from typing import Any

import click

from fastsum.cli.follow import show_live
from fastsum.cli.notices import notify
from fastsum.cli.options import settings_options, take_output
from fastsum.cli.output import output_options
from fastsum.cli.progress import Terminal
from fastsum.cli.serve import server_options, show_workbench, take_serving

SUBJECTS = {"match": "football match", "thread": "keynote", "story": "ferry disaster"}
REPLAY_SPEEDS = {"match": 240.0, "thread": 240.0, "story": 20_000.0}  # each then takes about half a minute


@click.command()
@click.option(
    "--kind",
    type=click.Choice(list(SUBJECTS)),
    default="match",
    show_default=True,
    help="Tweets about a match, a forum thread on a keynote, or a news story over a week.",
)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True, help="Each number gives other posts.")
@click.option("--live", is_flag=True, help="Replay the posts, and print each moment as it happens.")
@click.option("--speed", type=float, metavar="X", help="With --live: X times real time. By default, half a minute.")
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also write the posts (KIND.csv), what happened (KIND.events.json) and recap.txt there.",
)
@click.option("--serve", is_flag=True, help="Open the workbench in the browser or, with --live, watch it there.")
@server_options
@output_options
@settings_options()
def demo(kind: str, seed: int, live: bool, speed: float | None, save: Path | None, **options: Any) -> None:
    """Summarize simulated posts; needs no file."""
    from fastsum import api
    from fastsum.simulator import simulate

    output = take_output(options)
    simulation = simulate(seed=seed, kind=kind)
    notify(f"simulated {len(simulation.posts):,} posts about an invented {SUBJECTS[kind]}")
    if save:
        simulation.save(save)
    if live:
        show_live(simulation.posts, output, options | {"speed": REPLAY_SPEEDS[kind] if speed is None else speed})
        return
    if serving := take_serving(options):
        if output.path or output.format:
            raise click.UsageError("The workbench writes no output: export from its page, or leave out --serve.")
        show_workbench(simulation.posts, output, serving, options, edits=None)
        return
    with Terminal() as terminal:
        summary = api.summarize(simulation.posts, observer=terminal, **options)
    output.write(summary)
