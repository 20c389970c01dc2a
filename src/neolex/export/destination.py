"""Where an export goes."""

from __future__ import annotations

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import IO, Any

from neolex.settings import FilePath
from neolex.storage.outputs import Recognizer, writing


def opened(
    path: FilePath, kind: str, replace: bool, binary: bool = False, recognize: Recognizer | None = None
) -> AbstractContextManager[IO[Any]]:
    """A guarded output file, or for "-" standard output."""
    if str(path) == "-":
        return nullcontext(sys.stdout.buffer if binary else sys.stdout)
    return writing(path, kind, replace, "wb" if binary else "w", recognize)
