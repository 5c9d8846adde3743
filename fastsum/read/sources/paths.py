"""From what the user named to the list of inputs."""

import glob
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from fastsum.errors import InputError
from fastsum.read.sources.folders import DIRECT_MESSAGES, data_files

STANDARD_INPUT = "-"
# How a summary begins as CSV, as JSON, and as text with or without a title.
_OWN_SUMMARY = re.compile(r'\ufeff?(moment,stretch,time,|\{\s*"moments": ?\[|(.*\n)?.* in [\d,]+ posts? · method )')


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def expand(source: Any, *, missing_ok: bool = False) -> list[Any]:
    """The files that a path, folder, pattern or list of them names, sorted and each once; else `[source]`."""
    named = [source] if is_path(source) else source
    if not (isinstance(named, list | tuple | set) and named and all(map(is_path, named))):
        return [source]
    found = (file for name in named if name != STANDARD_INPUT for file in _files(os.fspath(name), missing_ok))
    files = {_identity(file): file for file in found if not DIRECT_MESSAGES.fullmatch(file.name)}
    if not files and STANDARD_INPUT not in named:
        raise InputError("private messages are never read. Name the archive, or its tweets.js.")
    return [STANDARD_INPUT] * (STANDARD_INPUT in named) + sorted(files.values(), key=_natural_order)


def read_if_present(path: str) -> bytes | None:
    with suppress(OSError):
        return Path(path).read_bytes()
    return None


def _identity(file: Path) -> object:
    """The same for every name of a file."""
    with suppress(OSError):
        if (status := file.stat()).st_ino:
            return status.st_dev, status.st_ino
    return file


def _natural_order(path: Path) -> list[Any]:
    """part-2 before part-10."""
    return [int(piece) if i % 2 else piece for i, piece in enumerate(re.split(r"(\d+)", str(path)))]


def _files(name: str, missing_ok: bool) -> list[Path]:
    # os.path's functions, unlike Path's, do not raise for an unknown user or a name that is too long.
    path = os.path.expanduser(name)  # noqa: PTH111
    if os.path.isfile(path) or (os.path.exists(path) and not os.path.isdir(path)):  # noqa: PTH110, PTH112, PTH113
        return [Path(path)]
    places = [path] if os.path.isdir(path) else glob.glob(path, recursive=True)  # noqa: PTH112, PTH207
    if places:
        if found := _with_posts(places, descend="**" not in name):
            return found
        raise InputError(f"{name}: there are no files of public posts in it. Name a file, or another folder.")
    if "://" in name:
        raise InputError(f"{name}: fastsum reads only local files. Download it first.")
    if missing_ok and name and os.path.isdir(Path(path).parent):  # noqa: PTH112
        return [Path(path)]
    raise InputError(f"{name[:300]}: no such file{' matches' * bool(re.search(r'[*?]', name))}. Check the path.")


def _with_posts(places: list[str], descend: bool) -> list[Path]:
    """The files at or under these places, without side files and earlier summaries."""
    files = [place for place in map(Path, places) if place.is_file()]
    for folder in places if descend else ():
        files += [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
    inside = {_absolute(file): file for file in files}
    kept = data_files(inside, read_if_present, named=os.path.commonpath(list(map(_absolute, places))))
    return [inside[path] for path in kept if _may_hold_posts(inside[path])]


def _may_hold_posts(file: Path) -> bool:
    try:
        if file.is_file():
            with file.open("rb", buffering=0) as stream:
                return not _OWN_SUMMARY.match(stream.read(1000).decode(errors="replace"))
    except OSError:
        return True  # reading will say what is wrong
    return False


def _absolute(path: str | Path) -> str:
    return os.path.abspath(path).replace(os.sep, "/")  # noqa: PTH100 (`resolve` would follow links, and is slow)
