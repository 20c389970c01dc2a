"""What words and communities are about, as short vectors whose cosines compare them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neolex.corpus.vocabulary import Vocabulary
from neolex.vectors.rows import unit
from neolex.vectors.space import Space

_DIMENSIONS = 64
_WORDS = 100_000  # rarer words' vectors say little
_COMMON = 1e-4  # a in the weight a / (a + frequency) of Arora, Liang and Ma (2017)


@dataclass(frozen=True, eq=False)
class Topics:
    words: list[str]  # by token id
    table: np.ndarray  # a row for each of the commonest token ids, and a last one of zeros for all the others
    weights: np.ndarray

    @classmethod
    def of(cls, vocabulary: Vocabulary, space: Space) -> Topics:
        rows = space.ids(vocabulary.words[:_WORDS])
        known = np.flatnonzero(rows >= 0)
        shares = vocabulary.counts[known] / max(vocabulary.counts.sum(), 1)
        weights = np.zeros(len(rows) + 1, np.float32)
        weights[known] = _COMMON / (_COMMON + shares)
        vectors = space.topical(rows[known])
        if len(known):
            vectors -= np.average(vectors, axis=0, weights=shares * weights[known] + 1e-12).astype(np.float32)
        axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -_DIMENSIONS:]
        table = np.zeros((len(rows) + 1, axes.shape[1]), np.float32)
        table[known] = unit(vectors @ axes)
        return cls(vocabulary.words, table, weights)

    def save(self, folder: Path) -> None:
        np.savez(folder / "topics.npz", table=self.table, weights=self.weights)

    @classmethod
    def load(cls, folder: Path, vocabulary: Vocabulary) -> Topics:
        with np.load(folder / "topics.npz") as arrays:
            return cls(vocabulary.words, arrays["table"], arrays["weights"])

    def of_words(self, ids: np.ndarray) -> np.ndarray:
        return self.table.take(ids, axis=0, mode="clip")

    def of_runs(self, ids: np.ndarray) -> np.ndarray:
        """A unit vector for each row of token ids, in which rarer words count for more."""
        return unit(np.einsum("rw,rwd->rd", self.weights.take(ids, mode="clip"), self.of_words(ids)))

    def of_counts(self, ids: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The unit vector of a text that holds each of these tokens so many times."""
        return unit((self.weights.take(ids, mode="clip") * counts).astype(np.float32) @ self.of_words(ids))
