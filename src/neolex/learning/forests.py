"""Boosted oblivious trees as plain arrays, so that using them needs NumPy alone and runs no stored code."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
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
        np.savez_compressed(path, **{field.name: getattr(self, field.name) for field in fields(self)})

    @cached_property
    def _questions(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Many trees ask the same. The distinct questions' columns and borders, and which one each level asks."""
        pairs = self.features.astype(np.int64) << 32 | self.borders.astype(np.float32).view(np.uint32)
        _, firsts, asked = np.unique(pairs.ravel(), return_index=True, return_inverse=True)
        return self.features.ravel()[firsts], self.borders.ravel()[firsts], asked.reshape(pairs.shape)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Raw scores, (rows, outputs), for rows whose columns follow `names`."""
        trees, width, outputs = self.leaves.shape
        values = self.leaves.reshape(-1, outputs)
        first_leaf = (np.arange(trees, dtype=np.int32) * width)[:, None]
        features, borders, asked = self._questions
        scores = np.empty((len(rows), outputs), np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            columns = np.ascontiguousarray(rows[start : start + _ROWS_AT_ONCE].T, np.float32)
            leaf = np.zeros((trees, columns.shape[1]), np.uint8)
            answers = (columns[features] > borders[:, None]).view(np.uint8)
            for level in asked[::-1]:
                leaf += leaf
                leaf += answers.take(level, axis=0)
            scores[start : start + _ROWS_AT_ONCE] = values.take(leaf + first_leaf, axis=0).sum(axis=0)
        return scores


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-scores))


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
