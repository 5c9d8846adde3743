"""A user's vocabulary: kinds of event, and the words that people use for each."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from fastsum.errors import InputError

Terms = tuple[tuple[str, str], ...]  # (kind, phrase)
_SHIPPED = Path(__file__).parent / "sports"
_SEPARATOR = re.compile(r"[:,;\t=]")


def load_terms(source: str | PathLike[str] | Mapping[str, Sequence[str]] | None) -> Terms:
    """From a mapping, a shipped list's name, or a file with a line such as `goal: goal, scores` for each kind."""
    if source is None:
        return ()
    kinds = source if isinstance(source, Mapping) else _read(Path(source))
    terms = {
        (str(kind), word) for kind, words in kinds.items() for word in ([words] if isinstance(words, str) else words)
    }
    if not terms:
        raise InputError(f"{source} holds no terms: write a line such as `goal: goal, scores` for each kind of event")
    # Of two phrases in a post the later wins, so "no goal" beats "goal".
    return tuple(sorted(terms, key=lambda term: (len(term[1].split()), term)))


def _read(path: Path) -> dict[str, list[str]]:
    shipped = {file.stem: file for file in sorted(_SHIPPED.glob("*.txt"))}
    path = path if path.is_file() else shipped.get(str(path).lower(), path)
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        raise InputError(
            f"cannot read terms from {path} ({cause}): name a text file, or {', '.join(shipped)}"
        ) from error
    if "".join(lines).lstrip().startswith(("{", "[")):
        raise InputError(f"{path} looks like JSON or TOML: write a line such as `goal: goal, scores` for each kind")
    kinds: dict[str, list[str]] = {}
    for line in lines:
        cells = [cell for raw in _SEPARATOR.split(line) if (cell := raw.strip(" \"'[]"))]
        if cells and not cells[0].startswith("#"):
            kinds.setdefault(cells[0], []).extend(cells[1:] or cells)
    return kinds
