"""The store's vocabulary, in alphabetical order, so that a word is found without loading them all."""

from __future__ import annotations

import re
from bisect import bisect_left
from pathlib import Path

import numpy as np

from neolex.corpus.blocks import mapped
from neolex.corpus.query import NOT_MATCHED, Pattern, Slot

_AFTER_ALL = "\U0010ffff"


class Words:
    """Every distinct token's key. Word 0 is the empty string, which stands for the end of a line or post."""

    def __init__(self, folder: Path) -> None:
        self._text = np.memmap(folder / "words.txt", mode="r").data
        self._starts = mapped(folder / "word_starts.npy")
        self._start_view = self._starts.data
        self.counts = mapped(folder / "word_counts.npy")
        self.types = mapped(folder / "word_types.npy")

    @classmethod
    def write(cls, folder: Path, words: list[str], counts: np.ndarray, types: np.ndarray) -> None:
        text = "".join(f"{word}\n" for word in words).encode()
        (folder / "words.txt").write_bytes(text)
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
        np.save(folder / "word_starts.npy", narrowed(np.append(0, ends)))
        np.save(folder / "word_counts.npy", narrowed(counts))
        np.save(folder / "word_types.npy", types)

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, word: int) -> str:
        return str(self._text[self._start_view[word] : self._start_view[word + 1] - 1], "utf-8")

    def all(self) -> list[str]:
        return str(self._text, "utf-8").split("\n")[:-1]

    def id_of(self, key: str) -> int | None:
        at = bisect_left(self, key)
        return at if key and at < len(self) and self[at] == key else None

    def ids(self, slot: Slot) -> np.ndarray:
        """The rising ids of the words that can fill a slot of a query."""
        if isinstance(slot, tuple):
            return np.array(sorted(word for word in map(self.id_of, slot) if word is not None), np.int64)
        ids = self._matches(slot)
        return ids[~np.isin(self.types[ids], NOT_MATCHED)]

    def _matches(self, pattern: Pattern) -> np.ndarray:
        prefix, *rest = pattern.pieces
        first, stop = bisect_left(self, prefix), bisect_left(self, prefix + _AFTER_ALL)
        if not any(rest):
            return np.arange(first, stop)
        clue = max([*rest[:-1], rest[-1] and f"{rest[-1]}\n"], key=len)
        places = re.compile(re.escape(clue.encode())).finditer(self._text, self._starts[first], self._starts[stop])
        starts = np.array([place.start() for place in places], self._starts.dtype)
        likely = np.unique(self._starts.searchsorted(starts, "right") - 1)
        return np.array([word for word in likely.tolist() if pattern.regex.fullmatch(self[word])], np.int64)


def narrowed(numbers: np.ndarray) -> np.ndarray:
    """As 32-bit integers if they fit."""
    return numbers.astype(np.int32 if numbers.max(initial=0) < 2**31 else np.int64)
