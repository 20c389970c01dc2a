"""The k-means clusters that a model keeps. Reading them needs NumPy alone."""

from __future__ import annotations

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from neolex.clusters.cluster import Cluster

_FILE = "clusters.npz"


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    folder: Path
    words: list[str]  # cluster by cluster, commonest first
    known: np.ndarray  # for each word: in the dictionary
    in_corpus: np.ndarray  # for each word: False if only the built-in model has it
    sizes: np.ndarray
    cohesion: np.ndarray
    positions: np.ndarray  # (clusters, 2), from 0 to 1: a map on which similar clusters lie close
    missing: list[str]  # words of the corpus that are common enough but have no vector, such as those of foreign posts

    @classmethod
    def load(cls, folder: Path) -> Clustering:
        with np.load(Path(folder) / _FILE) as stored:
            return cls(
                Path(folder),
                _lines(stored["words"]),
                stored["known"],
                stored["in_corpus"],
                stored["sizes"].astype(np.int64),
                stored["cohesion"].astype(np.float32),
                stored["positions"].astype(np.float32),
                _lines(stored["missing"]),
            )

    def save(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(
            self.folder / _FILE,
            words=_bytes(self.words),
            missing=_bytes(self.missing),
            known=self.known,
            in_corpus=self.in_corpus,
            sizes=self.sizes.astype(np.uint32),
            cohesion=self.cohesion.astype(np.float16),
            positions=self.positions.astype(np.float16),
        )

    def save_compact(self, folder: Path, keep: Set[str]) -> None:
        """Only these words, and no bigram counts. Cohesion stays as measured on the whole cluster."""
        kept = np.array([word in keep for word in self.words], bool)
        sizes = np.bincount(self.labels[kept], minlength=len(self))
        replace(
            self,
            folder=Path(folder),
            words=list(compress(self.words, kept)),
            known=self.known[kept],
            in_corpus=self.in_corpus[kept],
            sizes=sizes[sizes > 0],
            cohesion=np.where(sizes == 1, 1, self.cohesion)[sizes > 0],
            positions=self.positions[sizes > 0],
            missing=[],
        ).save()

    @cached_property
    def labels(self) -> np.ndarray:
        """Each word's cluster."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, self.labels.tolist(), strict=True))

    @cached_property
    def used(self) -> list[int]:
        """The clusters that hold a word of the corpus itself."""
        return np.flatnonzero(np.bincount(self.labels[self.in_corpus])).tolist()

    @cached_property
    def _ends(self) -> np.ndarray:
        return self.sizes.cumsum()

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[Cluster]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, number: int) -> Cluster:
        number = range(len(self))[number]
        members = slice(self._ends[number] - self.sizes[number], self._ends[number])
        words = tuple(self.words[members])
        known, borrowed = (tuple(compress(words, which)) for which in (self.known[members], ~self.in_corpus[members]))
        return Cluster(number, words, known, round(float(self.cohesion[number]), 3), borrowed=borrowed)

    def of(self, word: str) -> Cluster | None:
        return self[self.index[word]] if word in self.index else None


def _bytes(words: list[str]) -> np.ndarray:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def _lines(stored: np.ndarray) -> list[str]:
    return stored.tobytes().decode().split("\n") if len(stored) else []
