"""`fastsum bench`: where the time goes."""

import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from fastsum.cli.options import settings_options
from fastsum.cli.progress import Terminal
from fastsum.cli.reading import reading_options


class Stopwatch(Terminal):
    def __init__(self) -> None:
        super().__init__()
        self.stages: defaultdict[str, float] = defaultdict(float)

    def spent(self, stage: str, seconds: float) -> None:
        self.stages[stage] += seconds


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--posts",
    type=click.IntRange(1000, 20_000_000),
    default=1_000_000,
    show_default=True,
    help="Posts to simulate, if no file is given.",
)
@reading_options
@settings_options()
def bench(paths: tuple[str, ...], posts: int, **options: Any) -> None:
    """Time each stage, on your files or simulated ones."""
    start = time.perf_counter()
    from fastsum import api
    from fastsum.evaluate.tables import table
    from fastsum.simulator import simulate
    from fastsum.simulator.match import save_season

    with Terminal() as terminal:
        api.summarize(simulate(10_000).posts, observer=terminal, method=options["method"])
    loading = time.perf_counter() - start

    with tempfile.TemporaryDirectory() as folder, Stopwatch() as watch:
        source = list(paths) or [str(save_season(Path(folder) / "season.csv", posts))]
        start, started = time.perf_counter(), time.process_time()
        summary = api.summarize(source, observer=watch, **options)
        told = time.process_time()
        summary.to_json()
        elapsed, rendering = time.perf_counter() - start, time.process_time() - told
    # Stages overlap on threads, so each is given in processor time.
    stages = {"Read and index": told - started - sum(watch.stages.values()), **watch.stages, "Render JSON": rendering}
    count = summary.counts.read
    click.echo(f"{count:,} posts, {len(summary.moments):,} moments, method {summary.settings['method']}\n")
    click.echo(table([("Stage", "Processor seconds"), *((name, f"{seconds:.3f}") for name, seconds in stages.items())]))
    click.echo(f"\n{elapsed:.2f} s in all, {count / elapsed:,.0f} posts a second, after {loading:.2f} s of start-up")
    click.echo(f"Peak memory: {_peak_bytes() / 2**20:,.0f} MiB")


def _peak_bytes() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
