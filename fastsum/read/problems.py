"""Errors that name the input at fault."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastsum.errors import InputError


class NoPostsError(InputError):
    """An input holds no posts to read. Among other files it is passed over, and a live one may have some later."""


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Start the message of an error with this name, unless it has one already."""
    try:
        yield
    except InputError as error:
        if not hasattr(error, "input_name"):
            error.args = (" ".join(f"{name}: {error}".splitlines()),)
            vars(error)["input_name"] = name
        raise
