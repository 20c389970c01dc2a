"""Gradient boosting of oblivious trees, to choose among each question's candidates or none of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neolex.learning.forests import Forest

_BORDERS = 31
_DAMPING = 3.0  # L2 on leaf values: a leaf needs a few real examples before it moves
_COLUMNS_TRIED = 0.25  # the share at each level, which makes the trees differ
_ROWS_TRIED = 0.5


class Examples(NamedTuple):
    """A row for each candidate of each question. Several may be right; if none is, "none of them" is."""

    rows: np.ndarray
    priors: np.ndarray  # log odds against "none of them"
    questions: np.ndarray
    right: np.ndarray

    def take(self, which: np.ndarray) -> Examples:
        return Examples(*(column[which] for column in self))


def chances(scores: np.ndarray, questions: np.ndarray) -> np.ndarray:
    """Softmax within each question, where "none of them" scores 0."""
    odds = np.exp(scores.clip(-30, 30), dtype=np.float64)
    return odds / (1 + np.bincount(questions, odds))[questions]


def fit(names: Sequence[str], examples: Examples, trees: int, depth: int, step: float, seed: int) -> Forest:
    """Trees whose scores, added to the priors, make the right rows likeliest."""
    rows, priors, questions, right = examples
    random = np.random.default_rng(seed)
    features, borders = np.zeros((depth, trees), np.int16), np.zeros((depth, trees), np.float32)
    leaves = np.zeros((trees, 2**depth, 1), np.float32)
    if not len(rows):
        return Forest(tuple(names), features, borders, leaves)
    cuts = [_cuts(column) for column in rows.T]
    bins = np.stack([its.searchsorted(column) for its, column in zip(cuts, rows.T, strict=True)]).astype(np.uint8)
    scores = priors.astype(np.float64)
    for tree in range(trees):
        predicted = chances(scores, questions)
        wanted = predicted * right / np.maximum(np.bincount(questions, predicted * right), 1e-300)[questions]
        slopes, curvatures = wanted - predicted, predicted * (1 - predicted)
        drawn = np.flatnonzero(random.random(len(rows)) < _ROWS_TRIED)
        leaf = np.zeros(len(rows), np.int64)
        for level in range(depth):
            tried = random.choice(len(names), max(1, int(_COLUMNS_TRIED * len(names))), replace=False)
            cells, tried_bins = leaf[drawn] * (_BORDERS + 1), bins[tried][:, drawn]
            sample = slopes[drawn], curvatures[drawn]
            gains = np.stack([_gains(cells + column, *sample, 2**level) for column in tried_bins])
            best, cut = np.unravel_index(gains.argmax(), gains.shape)
            column = features[level, tree] = tried[best]
            borders[level, tree] = cuts[column][cut]
            leaf += (bins[column] > cut).astype(np.int64) << level
        slope, curvature = (np.bincount(leaf, values, 2**depth) for values in (slopes, curvatures))
        leaves[tree, :, 0] = step * slope / (curvature + _DAMPING)
        scores += leaves[tree, leaf, 0]
    return Forest(tuple(names), features, borders, leaves)


def _cuts(column: np.ndarray) -> np.ndarray:
    """Half at quantiles of the rows, and half at quantiles of the distinct values, which reach into the tails."""
    shares = np.linspace(0, 1, _BORDERS // 2 + 1)[:-1]
    cuts = np.unique([np.quantile(values, shares, method="lower") for values in (column, np.unique(column))])
    return np.append(cuts, np.full(_BORDERS - len(cuts), np.inf)).astype(np.float32)


def _gains(cells: np.ndarray, slopes: np.ndarray, curvatures: np.ndarray, leaves: int) -> np.ndarray:
    """How far splitting every leaf at each border would lower the loss, to second order."""
    slope, curvature = (
        np.bincount(cells, values, leaves * (_BORDERS + 1)).reshape(leaves, -1).cumsum(axis=1)
        for values in (slopes, curvatures)
    )
    below = slope**2 / (curvature + _DAMPING)
    above = (slope[:, -1:] - slope) ** 2 / (curvature[:, -1:] - curvature + _DAMPING)
    return (below + above).sum(axis=0)[:-1]
