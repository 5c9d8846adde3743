"""Which files of a folder or an archive are read. Paths have forward slashes."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from posixpath import basename, dirname, join

ReadFile = Callable[[str], bytes | None]  # the content of a path, if there is such a file

DIRECT_MESSAGES = re.compile(r"direct[-_]message.*\.js(on)?", re.IGNORECASE)
DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")
_ARCHIVED_TWEETS = re.compile(r"(community-)?tweets?(-part\d+)?\.js")
_X_ARCHIVE_MARKS = re.compile(r"(manifest|account|direct-messages?.*)\.js|Your archive\.html")
_TOOL_FOLDERS = re.compile(r"(^|/)(\.[^/]+|__MACOSX|__pycache__|_delta_log|_temporary)/")
_NOT_DATA = re.compile(
    r"(\._|\.~lock|~\$).*|\.DS_Store|\.git\w+|_(common_)?metadata|_(SUCCESS|started|committed)\w*"
    r"|(readme|licen[cs]e|changelog|sha\d*sums|md5sums)(\.txt)?|thumbs\.db|.*\.events\.json|.*"
    r"\.(md|rst|pdf|docx?|html?|css|js|py|pyc|ipynb|r|sh|bat|toml|ya?ml|ini|cfg|lock|pid|swp|crc|md5|sha\d*"
    r"|png|jpe?g|gif|webp|svg|ico|mp[34]|m4a|ogg|mkv|mov|webm|tgs|ttf|woff2?|torrent)",
    re.IGNORECASE,
)
_SLACK_LISTS = re.compile(r"(channels|groups|dms|mpims|users|integration_logs|canvases|lists)\.json")
# A file that completes the posts of another: X keeps long texts apart, and academictwitteR the API's `includes`.
_COMPANIONS = ((_ARCHIVED_TWEETS, "note-tweet.js"), (re.compile(r"data_(\d*)\.json"), r"users_\1.json"))


def companion_of(path: str) -> str | None:
    matches = ((pattern.fullmatch(basename(path)), name) for pattern, name in _COMPANIONS)
    return next((join(dirname(path), match.expand(name)) for match, name in matches if match), None)


def data_files(paths: Iterable[str], read: ReadFile, named: str = "") -> list[str]:
    """Those that may hold public posts: of an X archive, only its tweets. The user `named` the start of each path."""
    paths = [path for path in paths if not _TOOL_FOLDERS.search(path, len(named))]
    marked = {dirname(path) for path in paths if _X_ARCHIVE_MARKS.fullmatch(basename(path))}
    x_archives = tuple(join(dirname(folder) if basename(folder) == "data" else folder, "") for folder in marked)
    companions = set(map(companion_of, paths))
    channels = cache(lambda folder: slack_channels(folder, read))

    def is_data(path: str, folder: str, name: str) -> bool:
        if _ARCHIVED_TWEETS.fullmatch(name):
            return True
        if path.startswith(x_archives) or path in companions or DIRECT_MESSAGES.fullmatch(name):
            return False
        if DAY_FILE.fullmatch(name) and (public := channels(dirname(folder))) is not None:
            return basename(folder) in public
        return not _NOT_DATA.fullmatch(name) and not (_SLACK_LISTS.fullmatch(name) and channels(folder) is not None)

    return [path for path in paths if is_data(path, dirname(path), basename(path))]


def slack_channels(folder: str, read: ReadFile) -> set[str] | None:
    """The public channels, if this folder is a Slack export."""
    lists = {name: read(join(folder, f"{name}.json")) for name in ("channels", "groups", "dms", "mpims")}
    if not any(lists.values()):
        return None
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        return {one["name"] for one in json.loads(lists["channels"] or "[]") if not one.get("is_private")}
    return set()
