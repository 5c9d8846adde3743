"""How a run reports on itself. The library's default is silence, apart from the `fastsum` logger."""

import logging


class Observer:
    def notify(self, message: str) -> None:
        """One line for the user: which columns were taken, or what was skipped."""
        logging.getLogger("fastsum").info(message)

    def compiling(self) -> None:
        self.notify("compiling for this machine, which takes some seconds; later runs start at once")

    def spent(self, stage: str, seconds: float) -> None:
        """Processor time that one slice took in a stage."""

    def progress(self, stage: str, done: int, total: int | None) -> None:
        """Called often, from any thread."""
