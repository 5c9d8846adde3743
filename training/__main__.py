"""`python -m training` rebuilds fastsum/models. With --held-out FOLDER it trains the models that benchmarks score."""

from pathlib import Path

import click
import torch

from fastsum import models
from training.held_out import left_out_sets
from training.library import train
from training.recordings import all_recordings


@click.command(help=__doc__)
@click.option("--held-out", type=click.Path(path_type=Path), help="Write a model for each set of recordings left out.")
@click.option("--seed", default=0, show_default=True)
def main(held_out: Path | None, seed: int) -> None:
    torch.set_num_threads(1)  # so that sums have one order
    if not held_out:
        train(all_recordings(), Path(models.__file__).parent, seed)
    for name, left_out in left_out_sets().items() if held_out else ():
        click.echo(f"Without {name}", err=True)
        train([recording for recording in all_recordings() if recording not in left_out], held_out / name, seed)


main()
