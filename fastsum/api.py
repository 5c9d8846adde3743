"""The functions that programs call. Each starts reading before numba is imported, so that the two overlap."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, Unpack

from fastsum.errors import InputError
from fastsum.job.observer import Observer
from fastsum.job.request import Request, make_request
from fastsum.methods import VARIANTS
from fastsum.options import Options
from fastsum.read import Batch, ReadLog, read_posts
from fastsum.summary import Summary
from fastsum.threads import Ahead, sharing_threads

if TYPE_CHECKING:
    from fastsum.job.archive import Archive
    from fastsum.job.archive.comparison import Trial
    from fastsum.job.live.follower import Follower

BYTES_AHEAD = 24 << 20
BATCH_OVERHEAD = 32 << 10  # the least that a batch counts for


def summarize(
    source: Any, *, client: Any = None, observer: Observer | None = None, **options: Unpack[Options]
) -> Summary:
    """Find the key moments in some posts, and tell each in the crowd's own sentences.

    `source` is a path, a folder, a pattern or a list of them; a pandas, Polars or Arrow table; a pair
    `(times, texts)`; or an iterable of dicts. `options` are those of the command line, with underscores.
    With a Dask `client`, its workers read the files.

    Raises `InputError` for bad input or options.
    """
    request, observer = make_request(source, options), observer or Observer()
    if client is not None:
        from fastsum.job import cluster

        return cluster.summarize(client, request, observer)
    notify = cache(observer.notify)  # a second reading has nothing new to say
    with _reading(request, observer, notify) as (batches, log):
        from fastsum.job import head_start, offline

        with suppress(head_start.OutOfOrderError):
            return offline.summarize(batches, log, request, observer, assume_sorted=request.on_disk)
    with _reading(request, observer, notify) as (batches, log):
        return offline.summarize(batches, log, request, observer, assume_sorted=False)


def open(source: Any, *, observer: Observer | None = None, **options: Unpack[Options]) -> "Archive":
    """Read and index some posts once, to ask them many questions. Use the result in a `with` block.

    `source` and `options` are those of `summarize`. All the posts are read: options that filter them are only defaults.
    """
    request, observer = make_request(source, options), observer or Observer()
    with _reading(replace(request, since=-math.inf, until=math.inf), observer, observer.notify) as (batches, log):
        from fastsum.job.archive import Archive

        return Archive(batches, log, request, observer)


def compare(
    source: Any,
    variants: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    observer: Observer | None = None,
    **options: Unpack[Options],
) -> list["Trial"]:
    """Read once, then run each variant: a name and its own options. By default, all of both papers'."""
    request = make_request(source, options)
    for own in (variants := variants or VARIANTS).values():
        request.with_options(own)  # so that a wrong one is refused before anything is read
    with open(source, observer=observer, **options) as archive:
        from fastsum.job.archive import comparison

        requests = {name: archive.request(**own) for name, own in variants.items()}
        return comparison.compare(archive, requests, observer or Observer())


def follow(
    source: Any,
    *,
    tail: bool = False,
    speed: float | None = None,
    keep: bool = False,
    observer: Observer | None = None,
    **options: Unpack[Options],
) -> "Follower":
    """Iterate over the moments of a stream, each once, as soon as it is sure.

    `source` is a path, "-", or an iterable of posts (dicts or `(time, text)`) or of tables. `tail` waits at the end of
    a file for more. `speed` replays at that multiple of real time. With `keep`, the result's `summary()`
    holds every moment so far.
    """
    request = make_request(source, options, missing_ok=tail)
    if speed is not None and not speed > 0:
        raise InputError(f"speed cannot be {speed!r}: use a number above 0, such as 60")
    from fastsum.job.live.follower import Follower

    return Follower(request, observer or Observer(), tail=tail, speed=speed, keep=keep)


@contextmanager
def _reading(
    request: Request, observer: Observer, notify: Callable[[str], None]
) -> Iterator[tuple[Ahead[Batch], ReadLog]]:
    log = ReadLog(notify, lambda done, total: observer.progress("Reading", done, total))
    posts = read_posts(request.source, request.reading, log, request.since, request.until)
    with (
        sharing_threads(request.settings.threads),
        closing(Ahead(posts, BYTES_AHEAD, lambda batch: max(batch.size, BATCH_OVERHEAD))) as batches,
    ):
        from fastsum.kernels.first_run import compiling_ahead

        with compiling_ahead(observer.compiling, request.settings.method, request.settings.threads):
            yield batches, log
