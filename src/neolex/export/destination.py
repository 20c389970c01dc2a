"""Where an export goes."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from neolex.errors import InputError
from neolex.model import Model
from neolex.storage.atomic import replacing
from neolex.storage.folder import MANIFEST, PEOPLES_WORK

Destination = str | os.PathLike[str]


@contextmanager
def opened(model: Model, path: Destination, binary: bool) -> Iterator[IO[Any]]:
    """A file that appears whole or not at all, and is never one of the model's own. "-" is standard output."""
    if str(path) == "-":
        yield sys.stdout.buffer if binary else sys.stdout
        return
    target, parts = Path(path).expanduser().resolve(), model.folder.resolve()
    if target.is_relative_to(parts) or target in (parts.parent / name for name in (MANIFEST, *PEOPLES_WORK)):
        raise InputError("this file belongs to the model; choose another", path)
    with replacing(path, "wb" if binary else "w") as file:
        yield file
