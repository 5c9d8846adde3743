"""From what the user named to the list of inputs."""

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from fastsum.errors import InputError

STANDARD_INPUT = "-"
_ARCHIVED_TWEETS = re.compile(r"(community-)?tweets?(-part\d+)?\.js")
_ARCHIVE_MARKS = re.compile(r"(manifest|account|direct-messages?.*)\.js|Your archive\.html")
_PRIVATE = re.compile(r"direct[-_]message.*\.js(on)?", re.IGNORECASE)
_SIDE_FILE = re.compile(
    r"(readme|licen[cs]e|notes?|changelog|sha\d*sums|md5sums|thumbs|desktop|nohup)(\.\w+)?|.*\.events\.json|.*"
    r"\.(md|rst|pdf|docx?|html?|css|js|py|pyc|ipynb|r|sh|bat|toml|ya?ml|ini|cfg|log|lock|pid|tmp|bak|crc|md5|sha\d*"
    r"|png|jpe?g|gif|webp|svg|ico|mp[34]|mov|webm|ttf|woff2?|torrent)",
    re.IGNORECASE,
)


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def expand(source: Any) -> list[Any]:
    """The files that a path, folder, pattern or list of them names, sorted and each once; else `[source]`."""
    named = [source] if is_path(source) else source
    if not (isinstance(named, list | tuple | set) and named and all(map(is_path, named))):
        return [source]
    files = {file.resolve(): file for name in named if name != STANDARD_INPUT for file in _files(os.fspath(name))}
    public = sorted((file for file in files.values() if not _PRIVATE.fullmatch(file.name)), key=_natural_order)
    if not public and STANDARD_INPUT not in named:
        raise InputError("private messages are never read. Name the archive, or its tweets.js.")
    return [STANDARD_INPUT, *public] if STANDARD_INPUT in named else public


def _natural_order(path: Path) -> list[Any]:
    """part-2 before part-10."""
    return [int(piece) if i % 2 else piece for i, piece in enumerate(re.split(r"(\d+)", str(path)))]


def _files(name: str) -> list[Path]:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises for an unknown user)
    if os.path.isdir(path) and name:  # noqa: PTH112 (Path's own raises for a name that is too long)
        inside = [file.relative_to(path) for file in path.rglob("*") if file.is_file()]
        if found := [path / file for file in post_files(inside)]:
            return found
        raise InputError(f"{name}: the folder holds no files of posts. Name a file, or another folder.")
    if os.path.exists(path) and name:  # noqa: PTH110
        return [path]
    matched = glob.glob(str(path), recursive=True) if name else []  # noqa: PTH207 (it may be absolute)
    if matched := [match for match in matched if Path(match).is_file() or ("**" not in name and Path(match).is_dir())]:
        return [file for match in matched for file in _files(match)]
    if "://" in name:
        raise InputError(f"{name}: fastsum reads only local files. Download it first.")
    raise InputError(f"{name[:300]}: no such file{' matches' * bool(re.search(r'[*?]', name))}. Check the path.")


def post_files(names: Iterable[str | PurePath]) -> list[str]:
    """Of the files in a folder or an archive, those to read. Of an X account archive, that is only its tweets."""
    paths = {name: PurePosixPath(name.as_posix() if isinstance(name, PurePath) else name) for name in names}
    marks = [path for path in paths.values() if _ARCHIVE_MARKS.fullmatch(path.name)]
    archives = {path.parent.parent if path.parent.name == "data" else path.parent for path in marks}
    return [
        str(name)
        for name, path in paths.items()
        if not any(part.startswith((".", "_", "~$")) for part in path.parts)
        and (
            _ARCHIVED_TWEETS.fullmatch(path.name)
            or not (_SIDE_FILE.fullmatch(path.name) or _PRIVATE.fullmatch(path.name) or archives & set(path.parents))
        )
    ]
