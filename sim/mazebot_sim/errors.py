"""The error that the host raises for bad input."""


class InputError(ValueError):
    """A file, name or option is wrong. The message gives the place, the cause and the remedy."""


class NotInstalled(InputError):
    """An optional program or package is missing. The message says how to get it."""
