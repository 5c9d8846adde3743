"""Where the workbench keeps a person's edits between runs."""

import glob
import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import platformdirs

from fastsum.errors import InputError
from fastsum.escaping import escape_json
from fastsum.summary import FORMAT_VERSION, Edit, documents, editing, files, stored

if TYPE_CHECKING:
    from fastsum.job.archive import Archive

_ADVICE = "it is left as it is, so move it away or give --edits another file"


@dataclass(frozen=True)
class _Contents:
    format_version: int
    edits: tuple[Edit, ...]


class EditsFile:
    """The file is the only copy: it is read for each use, so two workbenches on the same posts share their edits."""

    def __init__(self, path: Path) -> None:
        if files.is_stream(path) and not path.is_dir():
            raise InputError(f"{path} cannot hold edits; give --edits an ordinary file")
        files.check_writable(path)
        self.path = path
        self.read()

    def read(self) -> tuple[Edit, ...]:
        if not self.path.exists() or not (text := documents.read_text(self.path)).strip():
            return ()
        document = documents.parse_json(text, self.path, _ADVICE)
        documents.check_version(document, self.path)
        if not isinstance(document, dict) or document.keys() != _Contents.__annotations__.keys():
            raise InputError(f"{self.path} is not a file of edits; {_ADVICE}")
        contents = documents.convert(document, _Contents, self.path, _ADVICE)
        try:
            for edit in contents.edits:
                editing.check_complete(edit)
            return stored.in_utc(contents).edits
        except ValueError as error:
            raise InputError(f"{self.path}: {error}; {_ADVICE}") from None

    def write(self, edits: Sequence[Edit]) -> None:
        data = escape_json(msgspec.json.encode(_Contents(FORMAT_VERSION, tuple(edits))))
        files.write_whole(self.path, msgspec.json.format(data, indent=1) + b"\n")


def named_file(path: Path, inputs: Sequence[str]) -> EditsFile:
    _check_apart(path, inputs)
    return EditsFile(path)


def usual_file(inputs: Sequence[str], archive: "Archive") -> EditsFile:
    """In the user's data folder, named for the inputs: the same from any working folder, and in any order."""
    names = sorted({os.path.realpath(name) for name in inputs if not _is_pipe(name)})
    if not inputs or any(map(_is_pipe, inputs)):  # posts with no lasting name are known by their number and the first
        names.append(repr(archive.posts(limit=1)))
    digest = hashlib.sha256(os.fsencode("\0".join(names))).hexdigest()[:20]
    path = platformdirs.user_data_path("fastsum", appauthor=False) / "edits" / f"{digest}.json"
    _check_apart(path, inputs)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot keep edits in {path.parent}: {error.strerror}; give --edits a file") from None
    return EditsFile(path)


def _is_pipe(name: str) -> bool:
    return name == "-" or (files.is_stream(Path(name)) and not Path(name).is_dir())


def _check_apart(path: Path, inputs: Sequence[str]) -> None:
    """A file among the inputs would overwrite posts, or be read as posts by the next run."""
    target = Path(os.path.realpath(path))
    for name in inputs:
        source = Path(os.path.realpath(name))
        is_same_file = target.exists() and source.exists() and target.samefile(source)
        fits_pattern = not source.exists() and glob.has_magic(name) and target.match(str(source))
        if is_same_file or fits_pattern or source in target.parents:
            raise InputError(f"the edits cannot go in {path}, among the inputs; give --edits a file somewhere else")
