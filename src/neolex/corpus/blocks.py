"""Files of small compressed blocks, any one of which can be read alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock, local

import numpy as np
import zstandard

from neolex.errors import ModelError

STRINGS_PER_BLOCK = 128
"""About 20 kB of comments, which takes some tens of microseconds to unpack."""

_LOADING = Lock()


def mapped(path: Path) -> np.ndarray:
    """A saved array, read from the disk as it is used."""
    with _LOADING:  # NumPy parses the header with `ast`, which two threads can't use at once in Python 3.11
        return np.asarray(np.load(path, mmap_mode="r"))


def write_blocks(path: Path, frames: Iterable[bytes | memoryview]) -> None:
    """Write Zstandard frames end to end, and beside them where each starts."""
    with path.with_suffix(".zst").open("wb") as file:
        sizes = [file.write(frame) for frame in frames]
    np.save(path.with_suffix(".offsets.npy"), np.cumsum([0, *sizes]))


class Blocks:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offsets = mapped(path.with_suffix(".offsets.npy"))
        self._data = np.memmap(path.with_suffix(".zst"), mode="r").data if len(self) else memoryview(b"")
        self._of_thread = local()

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @cached_property
    def dictionary(self) -> zstandard.ZstdCompressionDict | None:
        file = self._path.with_suffix(".dictionary")
        return zstandard.ZstdCompressionDict(file.read_bytes()) if file.exists() else None

    def _decompressor(self) -> zstandard.ZstdDecompressor:
        """Threads can't share one, and making one takes as long as unpacking a block."""
        if not hasattr(self._of_thread, "decompressor"):
            self._of_thread.decompressor = zstandard.ZstdDecompressor(self.dictionary)
        return self._of_thread.decompressor

    def frames(self, numbers: Iterable[int]) -> Iterator[memoryview]:
        """These blocks, still compressed."""
        offsets = self._offsets.data
        return (self._data[offsets[number] : offsets[number + 1]] for number in numbers)

    def read(self, numbers: Iterable[int]) -> Iterator[bytes]:
        try:
            for frame in self.frames(numbers):
                yield self._decompressor().decompress(frame)
        except zstandard.ZstdError as error:
            cause = f"the model is damaged ({error}); build it again from all its posts, which keeps its reviews"
            raise ModelError(f"{self._path.with_suffix('.zst')}: {cause}") from None


def pack_strings(lengths: np.ndarray, data: np.ndarray) -> bytes:
    """A block of strings: how many there are, each one's length in bytes, then their UTF-8."""
    return np.append(len(lengths), lengths).astype("<u4").tobytes() + data.tobytes()


def unpack_strings(block: bytes) -> tuple[np.ndarray, bytes]:
    """The strings' lengths, and their UTF-8."""
    count = int.from_bytes(block[:4], "little")
    return np.frombuffer(block, "<u4", count, 4), block[4 + 4 * count :]


class Strings:
    """A string for each post."""

    def __init__(self, path: Path) -> None:
        self.blocks = Blocks(path)

    def take(self, numbers: Sequence[int]) -> list[str]:
        places: dict[int, list[int]] = {}
        for place, number in enumerate(numbers):
            places.setdefault(number // STRINGS_PER_BLOCK, []).append(place)
        found = [""] * len(numbers)
        for block, wanted in zip(self.blocks.read(places), places.values(), strict=True):
            lengths, data = unpack_strings(block)
            ends = lengths.cumsum().data
            for place in wanted:
                at = numbers[place] % STRINGS_PER_BLOCK
                found[place] = data[ends[at - 1] if at else 0 : ends[at]].decode()
        return found
