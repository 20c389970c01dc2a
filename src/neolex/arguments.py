"""Checks on what a program passes in, so that a slip gets a message that names the argument."""

import os
import reprlib
from collections.abc import Iterable
from pathlib import Path

from neolex.errors import InputError


def path_of(given: object, name: str) -> Path:
    if not isinstance(given, str | os.PathLike) or "\0" in str(given):
        raise InputError(f"{name} is {reprlib.repr(given)}; give a path, as a string or a Path")
    return Path(given)


def strings_of(given: object, name: str) -> list[str]:
    """One string, any number of them, or None for none."""
    if given is None:
        return []
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    strings = [item for item in items if isinstance(item, str)]
    if len(strings) < len(items):
        raise InputError(f"{name} is {reprlib.repr(given)}; give a string or a list of strings")
    return strings
