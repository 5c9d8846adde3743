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
    """Notes when each phase first reports, and adds up the stages of the second."""

    def __init__(self) -> None:
        super().__init__()
        self.began: dict[str, float] = {}
        self.stages: defaultdict[str, float] = defaultdict(float)

    def spent(self, stage: str, seconds: float) -> None:
        self.stages[stage] += seconds

    def progress(self, stage: str, done: int, total: int | None) -> None:
        self.began.setdefault(stage, time.perf_counter())
        super().progress(stage, done, total)


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--posts", type=click.IntRange(1000, 20_000_000), default=1_000_000, show_default=True, help="To simulate."
)
@reading_options
@settings_options()
def bench(paths: tuple[str, ...], posts: int, **options: Any) -> None:
    """Time each stage, on your files or simulated ones."""
    start = time.perf_counter()
    from fastsum import api
    from fastsum.evaluate.tables import table
    from fastsum.simulator.match import save_season, simulate

    with Terminal() as terminal:
        api.summarize(simulate(10_000).posts, observer=terminal, method=options["method"])
    loading = time.perf_counter() - start

    with tempfile.TemporaryDirectory() as folder, Stopwatch() as watch:
        source = list(paths) or [str(save_season(Path(folder) / "season.csv", posts))]
        start = time.perf_counter()
        summary = api.summarize(source, observer=watch, **options)
        told = time.perf_counter()
        summary.to_json()
        end = time.perf_counter()
    read, count = watch.began["Summarizing"], summary.counts.read
    stages = {
        "Read and index": read - start,
        # Slices overlap on threads, so each stage gets its share of their time.
        **{name: (told - read) * seconds / (sum(watch.stages.values()) or 1) for name, seconds in watch.stages.items()},
        "Render JSON": end - told,
        "Total": end - start,
    }
    rows = [(name, f"{seconds:.3f}", f"{count / max(seconds, 1e-6):,.0f}") for name, seconds in stages.items()]
    click.echo(f"{count:,} posts, {len(summary.moments):,} moments, method {summary.settings['method']}\n")
    click.echo(table([("Stage", "Seconds", "Posts a second"), *rows, ("Start-up, once", f"{loading:.3f}", "")]))
    click.echo(f"\nPeak memory: {_peak_bytes() / 2**20:,.0f} MiB")


def _peak_bytes() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
