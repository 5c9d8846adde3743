"""`fastsum demo`: the main job on a simulated match."""

from pathlib import Path
from typing import Any

import click

from fastsum.cli.follow import show_live
from fastsum.cli.notices import notify
from fastsum.cli.options import settings_options, take_output
from fastsum.cli.output import output_options
from fastsum.cli.progress import Terminal

LIVE_SPEED = 240.0


@click.command()
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True, help="Another gives another match.")
@click.option("--live", is_flag=True, help="Replay it, and print each moment as it happens.")
@click.option("--speed", type=float, default=LIVE_SPEED, show_default=True, metavar="X", help="Of the replay.")
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also write match.csv, match.events.json and recap.txt there.",
)
@output_options
@settings_options()
def demo(seed: int, live: bool, speed: float, save: Path | None, **options: Any) -> None:
    """Summarize a simulated match; needs no file."""
    from fastsum import api
    from fastsum.simulator.match import simulate

    output = take_output(options)
    match = simulate(seed=seed)
    notify(f"simulated {len(match.posts):,} posts about an invented match, with reposts, chatter and spam")
    if save:
        match.save(save)
    if live:
        show_live(match.posts, output, options | {"speed": speed})
        return
    with Terminal() as terminal:
        summary = api.summarize(match.posts, observer=terminal, **options)
    output.write(summary)
