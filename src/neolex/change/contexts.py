"""A vector for each use of a word, made from the words around it.

A use is the vectors of its two neighbours and the weighted mean of the rest, projected by linear discriminant analysis
onto the directions that best tell one word's uses from another's. So a word that gains another word's sense moves far,
and one whose posts merely vary moves little.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from neolex.change.uses import REACH
from neolex.corpus.vocabulary import Vocabulary
from neolex.parallel.compiling import njit
from neolex.vectors.rows import unit
from neolex.vectors.space import Space

_DIMENSIONS = 48
_CONTEXT_WORDS = 40_000  # rarer words' vectors say little, and they make up two tokens in a hundred
_COMMON = 2e-3  # a in the weight a / (a + frequency) of Arora, Liang and Ma (2017)
_RIDGE = 0.3  # of the mean variance within words, added to each direction so that none is blown up
_EMPHASIS = 0.25  # on the more telling directions, as a power of the spread of words along them
_NEIGHBOUR = 0.8  # the weight of the words next to a use; more, and senses split by the preceding article


@dataclass(frozen=True, eq=False)
class Contexts:
    tables: np.ndarray  # (3, words + 1, dimensions): each word as the left neighbour, the right, and one of the rest
    weights: np.ndarray
    mean: np.ndarray

    @classmethod
    def fit(cls, vocabulary: Vocabulary, space: Space, windows: np.ndarray) -> Contexts:
        """`windows` is (words, uses, tokens): as many uses of each of some words."""
        ids = space.ids(vocabulary.words[:_CONTEXT_WORDS])
        counts = vocabulary.counts[: len(ids)]
        weights = np.append((ids >= 0) * _COMMON / (_COMMON + counts / counts.sum()), 0).astype(np.float32)
        vectors = np.zeros((len(ids) + 1, space.dimensions), np.float32)
        vectors[:-1][ids >= 0] = space.rows(ids[ids >= 0])
        vectors[:-1][ids >= 0] -= np.average(vectors[:-1], axis=0, weights=counts * weights[:-1])

        rows = np.minimum(windows.reshape(-1, windows.shape[2]), len(ids))
        rest = np.zeros((3, *vectors.shape), np.float32)
        rest[2] = vectors
        features = np.hstack([vectors[rows[:, REACH - 1]], vectors[rows[:, REACH + 1]], _sum(rows, rest, weights)])
        mean = features.mean(axis=0)
        features -= mean
        centres = features.reshape(*windows.shape[:2], -1).mean(axis=1)
        between = (centres.T @ centres).astype(np.float64) / len(centres)
        within = (features.T @ features) / len(features) - between
        within += _RIDGE * np.eye(len(within)) * max(within.trace() / len(within), 1e-6)
        whiten = np.linalg.inv(np.linalg.cholesky(within))
        spread, directions = np.linalg.eigh(whiten @ between @ whiten.T)
        scaled = directions * np.maximum(spread, 0) ** _EMPHASIS
        projection = (whiten.T @ scaled[:, ::-1][:, :_DIMENSIONS]).astype(np.float32)
        projection[: 2 * space.dimensions] *= _NEIGHBOUR
        return cls(vectors @ projection.reshape(3, space.dimensions, -1), weights, mean @ projection)

    def __call__(self, windows: np.ndarray) -> np.ndarray:
        """A unit vector for each window."""
        rows = np.minimum(windows.reshape(-1, windows.shape[-1]), len(self.weights) - 1)
        sums = _sum(rows, self.tables, self.weights)
        sums -= self.mean
        return unit(sums).reshape(*windows.shape[:-1], -1)


@njit(cache=True, nogil=True, fastmath=True)
def _sum(windows: np.ndarray, tables: np.ndarray, weights: np.ndarray) -> np.ndarray:
    sums = np.empty((len(windows), tables.shape[2]), np.float32)
    for use in range(len(windows)):
        left, own, right = windows[use, REACH - 1], windows[use, REACH], windows[use, REACH + 1]
        for at in range(sums.shape[1]):
            sums[use, at] = tables[0, left, at] + tables[1, right, at]
        squares = 0.5
        for place in range(windows.shape[1]):
            squares += weights[windows[use, place]] ** 2 * (windows[use, place] != own)
        scale = np.float32(squares**-0.5)
        for place in range(windows.shape[1]):
            word = windows[use, place]
            weight = weights[word] * scale * np.float32(word != own)
            for at in range(sums.shape[1]):
                sums[use, at] += weight * tables[2, word, at]
    return sums
