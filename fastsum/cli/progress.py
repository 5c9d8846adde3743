"""Notices on standard error, and a progress bar there once a run proves long."""

import sys
import threading
import time
from typing import Any, Self

from fastsum.cli.notices import notify
from fastsum.job.observer import Observer

PATIENCE_SECONDS = 1.5  # before a bar appears
PLAIN_SECONDS = 10.0  # between lines, where standard error is not a terminal


class Terminal(Observer):
    """Shows progress until its `with` block ends, and notices at any time."""

    def __init__(self) -> None:
        self._on_screen = sys.stderr.isatty()
        self._due = time.monotonic() + (PATIENCE_SECONDS if self._on_screen else PLAIN_SECONDS)
        self._bar: Any = None
        self._has_compiled = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._due = float("inf")
            self._hide()

    def notify(self, message: str) -> None:
        if message.startswith("the data: "):  # the command line's only posts in memory are simulated: no news
            return
        with self._lock:
            self._hide()
            notify(message)

    def compiling(self) -> None:
        if not self._has_compiled:  # a command may start several runs, each of which compiles a little
            self._has_compiled = True
            super().compiling()

    def progress(self, stage: str, done: int, total: int | None) -> None:
        with self._lock:
            if time.monotonic() < self._due:
                return
            if not self._on_screen:
                notify(f"{stage.lower()}: {done / total:.0%}" if total else f"{stage.lower()}: {done / 1e6:,.0f} MB")
                self._due = time.monotonic() + PLAIN_SECONDS
                return
            if not self._bar:
                from rich.console import Console
                from rich.progress import Progress

                self._bar = Progress(
                    console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
                )
                self._bar.add_task(stage, total=total)
                self._bar.start()
            self._bar.update(self._bar.task_ids[0], description=stage, completed=done, total=total)

    def _hide(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
