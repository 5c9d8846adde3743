"""`fastsum compare`: the methods and their variants, side by side."""

import json
from dataclasses import asdict
from typing import Any

import click

from fastsum.cli.options import paths_argument, settings_options, text_or_json
from fastsum.cli.progress import Terminal
from fastsum.cli.reading import reading_options


@click.command()
@paths_argument
@click.option("--events", type=click.Path(), metavar="FILE", help="What happened: adds precision, recall and F1.")
@click.option(
    "--reference",
    "references",
    multiple=True,
    type=click.Path(),
    metavar="FILE",
    help="A summary that a person wrote: adds ROUGE.",
)
@text_or_json
@reading_options
@settings_options(without=("method", "detector", "ranker", "title"))
def compare(
    paths: tuple[str, ...], events: str | None, references: tuple[str, ...], format: str, **options: Any
) -> None:
    """Run every method and variant on one reading."""
    from fastsum import api
    from fastsum.evaluate import load_events, load_reference, score_events, score_rouge
    from fastsum.evaluate.tables import table

    happened = load_events(events) if events else None
    written = [load_reference(path) for path in references]
    with Terminal() as terminal:
        trials = api.compare(list(paths), observer=terminal, **options)

    results, rows = [], []
    for trial in trials:
        moments = trial.summary.moments
        result: dict[str, Any] = {"name": trial.name, "moments": len(moments), "seconds": round(trial.seconds, 4)}
        row = {"Method": trial.name, "Moments": str(len(moments))}
        if happened is not None:
            result |= asdict(score := score_events([(moments, happened)]))
            row |= {"Precision": f"{score.precision:.2f}", "Recall": f"{score.recall:.2f}", "F1": f"{score.f1:.2f}"}
        if written:
            result |= asdict(rouge := score_rouge(moments, written))
            row |= {name: f"{overlap.f1:.3f}" for name, overlap in rouge.by_name().items()}
        results.append(result)
        rows.append(row | {"Time": f"{trial.seconds * 1000:,.0f} ms"})
    lines = [tuple(rows[0]), *(tuple(row.values()) for row in rows)]
    click.echo(json.dumps(results, indent=1) if format == "json" else table(lines))
