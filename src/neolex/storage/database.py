"""Reading the SQLite files of a finished model."""

import sqlite3
from pathlib import Path
from threading import Lock
from typing import Any

from neolex.errors import ModelError

_MAPPED = 1 << 30  # bytes of the file that are read without a system call


class ReadOnly:
    """One connection that threads share. It writes nothing, so it works on a read-only disk."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, Lock()
        try:
            uri = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
            self._connection.execute(f"PRAGMA mmap_size = {_MAPPED}")
        except sqlite3.Error as error:
            raise self._damaged(error) from None

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise self._damaged(error) from None

    def _damaged(self, error: Exception) -> ModelError:
        return ModelError(f"{self._path}: the model is damaged ({error}); build it again")
