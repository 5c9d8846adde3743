"""`python -m training` rebuilds fastsum/models. With --held-out FOLDER it trains the models that benchmarks score."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click

from fastsum import models
from training.held_out import left_out_sets
from training.library import train, train_without
from training.recordings import all_recordings
from training.vocabulary import ordinary_words


@click.command(help=__doc__)
@click.option("--held-out", type=click.Path(path_type=Path), help="Write a model for each set of recordings left out.")
@click.option("--seed", default=0, show_default=True)
def main(held_out: Path | None, seed: int) -> None:
    if not held_out:
        train(all_recordings(), Path(models.__file__).parent, seed)
        return
    ordinary_words()  # so that only one process fills the cache of embeddings
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for name in pool.map(partial(train_without, held_out, seed), left_out_sets()):
            click.echo(f"Trained without {name}", err=True)


main()
