"""The one error that a user can cause."""


class InputError(ValueError):
    """Bad input or options. The message is one line that names the cause and the way out."""
