"""`fastsum evaluate`: how good a summary is."""

from typing import TYPE_CHECKING, Any

import click

from fastsum.cli.options import text_or_json
from fastsum.errors import InputError

if TYPE_CHECKING:
    from fastsum.summary import Moment

Timeline = tuple["Moment", ...]
Files = tuple[str, ...]
Result = tuple[dict[str, Any], str]  # as JSON values, and as text


@click.command()
@click.argument("summaries", metavar="SUMMARY...", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option(
    "--events", multiple=True, type=click.Path(), metavar="FILE", help="What happened, as JSON. One for each summary."
)
@click.option(
    "--reference",
    "references",
    multiple=True,
    type=click.Path(),
    metavar="FILE...",
    help="Summaries that people wrote, for ROUGE: plain text, or JSON with times to score moment by moment.",
)
@click.option("--stem", is_flag=True, help="Compare Porter stems in ROUGE.")
@text_or_json
def evaluate(summaries: Files, events: Files, references: Files, stem: bool, format: str) -> None:
    """Score a JSON summary against events or references.

    Several summaries, each with its --events, are scored together with their counts pooled.
    """
    import json

    if not events and not references:
        raise InputError("there is nothing to score against; give --events FILE or --reference FILE")
    if references:
        if len(events) > 1:
            raise InputError("--reference scores one summary; give one --events with it, or run the two apart")
        # An option takes one value, so the rest of `--reference recaps/*.txt` arrives among the arguments.
        summaries, references = summaries[:1], references + summaries[1:]
    if events and len(events) != len(summaries):
        raise InputError(f"each summary needs one --events FILE, but there are {len(events)} for {len(summaries)}")

    from fastsum.evaluate import load_moments

    timelines = [load_moments(path) for path in summaries]
    results = [_against_events(timelines, events)] if events else []
    if references:
        results.append(_against_references(timelines[0], references, stem))
    if format == "json":
        click.echo(json.dumps({name: value for values, _ in results for name, value in values.items()}, indent=1))
    else:
        click.echo("\n\n".join(text for _, text in results).encode())


def _against_events(timelines: list[Timeline], paths: Files) -> Result:
    from dataclasses import asdict

    from fastsum.evaluate import events_missed, load_events, score_events
    from fastsum.evaluate.tables import events_table

    pairs = list(zip(timelines, map(load_events, paths), strict=True))
    score = score_events(pairs)
    missed = [event for pair in pairs for event in events_missed(*pair)]
    listed = [{"time": event.time.isoformat(), "kind": event.kind, "label": event.label} for event in missed]
    return asdict(score) | {"missed": listed}, events_table(score, missed)


def _against_references(timeline: Timeline, paths: Files, stem: bool) -> Result:
    from dataclasses import asdict

    from fastsum.evaluate import load_reference, score_rouge
    from fastsum.evaluate.tables import rouge_table

    score = score_rouge(timeline, [load_reference(path) for path in paths], stem=stem)
    return asdict(score), rouge_table(score, len(paths))
