"""A few rows of an input as plain strings, from which its shape is found."""

from collections.abc import Callable, Iterable, Sequence

from fastsum.errors import InputError
from fastsum.read.limits import SAMPLE_ROWS
from fastsum.read.schema import names

Sample = dict[str, list[str]]  # the cells of each column; "" for a missing one
# What tools and people write where they have no value, in lower case.
PLACEHOLDERS = frozenset(
    r"nan nat na n/a n.a. <na> null none nil undefined \n #n/a #nv #n/d #value! #ref! #name? - -- --- ? ?? . 0 0.0 -1 "  # noqa: SIM905
    "false [] {} unknown missing redacted [redacted] <redacted> anonymous anonymized anon hidden removed [removed] "
    "deleted [deleted] *** xxx".split()
) | {"", "not available", "deleted user", "deleted account"}


def spread(count: int) -> list[int]:
    """Row numbers for a sample: the first rows, and others from end to end."""
    half = SAMPLE_ROWS // 2
    return sorted({*range(min(count, half)), *range(0, count, count // half + 1)})


def named(sample: Sample, tiers: names.Tiers) -> list[str]:
    """The columns with one of these names, the best first."""
    ranks = {name: tier for name in sample if (tier := names.tier_of(name, tiers)) is not None}
    return sorted(ranks, key=ranks.__getitem__)


def filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.strip().lower() not in PLACEHOLDERS]


def mostly(cells: Sequence[str], test: Callable[[str], object], share: float = 0.5) -> bool:
    cells = filled(cells)
    cells = cells[:: len(cells) // 25 + 1]
    return bool(cells) and sum(bool(test(cell)) for cell in cells) >= share * len(cells)


def well_filled(sample: Sample, columns: list[str]) -> list[str]:
    """Leave out those that few rows have, such as the fields of a collector's own messages."""
    counts = {name: len(filled(sample[name])) for name in columns}
    return [name for name, count in counts.items() if 2 * count > max(counts.values())]


def best(ranks: dict[str, int], role: str, agree: Callable[[str, str], bool] = lambda a, b: False) -> str:
    """The column of lowest rank. A tie between columns that differ is the user's to settle."""
    first, *others = (name for name, rank in ranks.items() if rank == min(ranks.values()))
    if rivals := [name for name in others if not agree(first, name)]:
        raise InputError(
            f"the {role} column is ambiguous: it could be any of {listing([first, *rivals])}. "
            f"Choose one with --{role}-column."
        )
    return first


def listing(texts: Iterable[str], most: int = 12) -> str:
    quoted = [f'"{text[:50]}"' for text in texts]
    return ", ".join(quoted[:most]) + (", ..." if len(quoted) > most else "")
