"""One run of reading: the options, and what is shared between its inputs."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fastsum.errors import InputError
from fastsum.read import streams
from fastsum.read.assemble import Assembler
from fastsum.read.batch import Batch, ReadLog, ReadOptions
from fastsum.read.limits import MIB
from fastsum.read.rows import Rows
from fastsum.read.sample import NotPostsError
from fastsum.read.sources import STANDARD_INPUT
from fastsum.read.streams import Stream
from fastsum.read.tally import Tally
from fastsum.read.times import DATE_ORDERS, Clock
from fastsum.read.withheld import Withheld
from fastsum.read.zones import find_zone


class Reading:
    def __init__(self, options: ReadOptions, log: ReadLog, *, live: bool = False) -> None:
        if (zone := find_zone(options.timezone)) is None:
            raise InputError(f'unknown time zone "{options.timezone}". Give --timezone as Europe/Madrid or +01:00.')
        if options.date_order not in (None, *DATE_ORDERS):
            raise InputError(f'unknown date order "{options.date_order}". Give --date-order dmy, mdy or ymd.')
        try:
            "".encode(options.encoding or "utf-8")
        except (LookupError, TypeError, ValueError):
            raise InputError(f'unknown encoding "{options.encoding}". Give --encoding as cp1252 or the like.') from None
        self._options, self._log, self._live, self._zone = options, log, live, zone
        self._withheld = Withheld()
        self._announced: set[str] = set()

    def batches(self, name: str, stretches: Iterable[Rows], origin: int = 0) -> Iterator[Batch]:
        def announce(layout: str) -> None:
            if layout not in self._announced:
                self._announced.add(layout)
                self._log.notify(f"{name}: {layout}")

        clock = Clock(self._zone, self._options.date_order, self._live)
        tally = Tally(name, self._log, self._live)
        with blaming(name):
            yield from Assembler(tally, clock, self._zone, self._withheld, announce, origin).batches(stretches)


class NamedError(InputError):
    """Its message starts with the input at fault."""

    @property
    def holds_no_posts(self) -> bool:
        return isinstance(self.__cause__, NotPostsError)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except NamedError:
        raise
    except InputError as error:
        raise NamedError(" ".join(f"{name}: {error}".splitlines())) from error


@contextmanager
def blaming_file(file: Path | str) -> Iterator[None]:
    with blaming(name_of(file)):
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot read it ({error.strerror or error}). Check its permissions.") from error


def name_of(file: Path | str) -> str:
    return "standard input" if file == STANDARD_INPUT else str(file)


def open_file(file: Path | str) -> Stream:
    if file != STANDARD_INPUT:
        return open(str(file), "rb")  # noqa: PTH123
    if sys.stdin is None:
        raise InputError("it is closed. Pipe the posts in, or name a file.")
    # A thread that waits in the buffered reader holds its lock, and Python would abort at exit for want of it.
    unbuffered = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    return streams.from_chunks(iter(lambda: unbuffered.read(MIB), b""))
