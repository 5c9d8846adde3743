"""Which recordings are left out of training for each measurement."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

from fastsum import models
from training.recordings import KINDS, Recording, all_recordings, recordings

FOLDS = 4


def fold_of(recording: Recording) -> str:
    return f"fold-{(recording.number + KINDS.index(recording.kind)) % FOLDS}"


def left_out_sets() -> dict[str, list[Recording]]:
    """A quarter of each kind's recordings at a time, and then each whole kind."""
    folds = sorted(set(map(fold_of, all_recordings())))
    by_fold = {fold: [recording for recording in all_recordings() if fold_of(recording) == fold] for fold in folds}
    return by_fold | {kind: recordings(kind) for kind in KINDS}


@cache
def _library(folder: Path, written: int) -> models.Library:
    return models.Library(folder)


@contextmanager
def using(folder: Path) -> Iterator[None]:
    """Run the product with the models in a folder in place of its own."""
    library = _library(folder, (folder / f"{models.GENERAL}.json").stat().st_mtime_ns)
    with patch.object(models, "shipped", lambda: library):
        yield
