"""Tables that are too large for memory, kept in a scratch file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import DTypeLike


class Spill:
    """Rows are appended, and read back by slice. They are read and not mapped, so a pass leaves none in memory."""

    def __init__(self, path: Path, row: DTypeLike) -> None:
        self._path, self._row, self._length = path, np.dtype(row), 0
        path.touch()

    def __len__(self) -> int:
        return self._length

    def append(self, rows: np.ndarray) -> None:
        with self._path.open("ab") as file:
            file.write(np.ascontiguousarray(rows, self._row.base).ravel().data)
        self._length += len(rows)

    def __getitem__(self, rows: slice) -> np.ndarray:
        start, stop, _ = rows.indices(len(self))
        return np.fromfile(self._path, self._row, stop - start, offset=start * self._row.itemsize)

    def search(self, start: int, stop: int, values: np.ndarray) -> np.ndarray:
        """Where these values belong among the sorted rows from start up to stop."""
        if start == stop:
            return np.full(len(values), start)
        return start + np.memmap(self._path, self._row, "r", start * self._row.itemsize, stop - start).searchsorted(
            values
        )


@contextmanager
def spill(scratch: Path, row: DTypeLike) -> Iterator[Spill]:
    with TemporaryDirectory(dir=scratch) as folder:
        yield Spill(Path(folder, "rows"), row)
