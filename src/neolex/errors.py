"""The errors that neolex raises on purpose. Each message is one line: the cause, then what to do."""


class NeolexError(Exception):
    """The base of every error that is the input's or the machine's fault rather than a bug."""


class InputError(NeolexError, ValueError):
    """A file, row or argument can't be used."""

    def __init__(self, cause: str, path: object = None, line: int | None = None) -> None:
        place = "" if path is None else f"{path}: " if line is None else f"{path}, line {line}: "
        super().__init__(place + cause)


class ModelError(NeolexError):
    """A model folder is missing, damaged, busy or from a newer version."""


class MissingExtra(NeolexError, ImportError):
    """An optional dependency is needed and not installed."""


class ServerError(NeolexError):
    """A language model's server can't be reached, or won't answer."""
