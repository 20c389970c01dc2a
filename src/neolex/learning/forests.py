"""Boosted oblivious trees as plain arrays, so that using them needs NumPy alone and runs no stored code."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

_ROWS_AT_ONCE = 512  # keeps the comparisons of one step in cache


@dataclass(frozen=True)
class Forest:
    """Each level of a tree asks one question of every row, so a leaf's number is the answers read as bits."""

    names: tuple[str, ...]
    features: np.ndarray  # (depth, trees): the column that is asked about
    borders: np.ndarray  # (depth, trees): NaN is below every border
    leaves: np.ndarray  # (trees, 2 ** depth, outputs)
    inputs: str = ""  # for a shipped forest, a digest of the labels and tables that it was trained from

    @classmethod
    def load(cls, path: Path) -> Forest:
        with np.load(path) as stored:
            arrays = stored["features"], stored["borders"], stored["leaves"]
            return cls(tuple(stored["names"].tolist()), *arrays, str(stored.get("inputs", "")))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Raw scores, (rows, outputs), for rows whose columns follow `names`."""
        trees, width, outputs = self.leaves.shape
        values = self.leaves.reshape(-1, outputs)
        first_leaf = (np.arange(trees, dtype=np.int32) * width)[:, None]
        scores = np.empty((len(rows), outputs), np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            columns = np.ascontiguousarray(rows[start : start + _ROWS_AT_ONCE].T, np.float32)
            leaf = np.zeros((trees, columns.shape[1]), np.uint8)
            for features, borders in zip(self.features[::-1], self.borders[::-1], strict=True):
                leaf += leaf
                leaf += columns[features] > borders[:, None]
            scores[start : start + _ROWS_AT_ONCE] = values.take(leaf + first_leaf, axis=0).sum(axis=0)
        return scores


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-scores))


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
