"""Scores as text for people to read."""

from collections.abc import Sequence
from datetime import UTC

from fastsum.escaping import one_line
from fastsum.evaluate.events import EventScore, KnownEvent
from fastsum.evaluate.rouge import RougeScore
from fastsum.render import wording
from fastsum.render.times import Times


def events_table(score: EventScore, missed: Sequence[KnownEvent]) -> str:
    error = "none told" if score.time_error_s is None else f"{score.time_error_s:.0f} s"
    totals = [
        ("Moments", f"{score.moments:,}"),
        ("Precision", f"{score.precision:.3f}"),
        ("Recall", f"{score.recall:.3f}"),
        ("F1", f"{score.f1:.3f}"),
        ("First-sentence F1", f"{score.first_f1:.3f}"),
        ("Median time error", error),
    ]
    kinds = [(one_line(kind), f"{told} of {listed}") for kind, (told, listed) in score.told.items()]
    text = table([*totals, ("", ""), ("Key events", "Told"), *kinds] if kinds else totals)
    if missed:
        text += "\n\nMissed (times in UTC)"
    for event in missed:
        what = one_line(wording.joined(event.kind, event.label, separator=": "))
        text += f"\n{Times(UTC).day(event.time)} {Times(UTC).clock(event.time)}  {what}"
    return text


def rouge_table(score: RougeScore, references: int) -> str:
    scope = f"The whole summary against {wording.count(references, 'reference')}"
    if score.moments_scored is not None:
        scope = (
            f"Means over {wording.count(score.moments_scored, 'moment')}, against "
            f"{wording.count(references, 'reference')}; "
            f"{wording.count(score.passages_missed or 0, 'passage')} had no moment"
        )
    rows = [(name, f"{o.precision:.3f}", f"{o.recall:.3f}", f"{o.f1:.3f}") for name, o in score.by_name().items()]
    return f"{scope}\n\n" + table([("", "Precision", "Recall", "F1"), *rows])


def table(rows: Sequence[tuple[str, ...]]) -> str:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, others)]).rstrip() for name, *cells in rows)
