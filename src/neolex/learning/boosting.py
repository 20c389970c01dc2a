"""Gradient boosting of oblivious trees, to choose among each place's candidates or leave it alone."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from neolex.learning.forests import Forest

_DEPTH = 5
_BORDERS = 31
_STEP = 0.1
_DAMPING = 3.0  # L2 on leaf values: a leaf needs a few real examples before it moves
_COLUMNS_TRIED = 0.3  # the share at each level, which makes the trees differ
_MOST_TREES = 300
_ROWS_PER_TREE = 20  # so that a handful of examples leaves the prior nearly as it is


def chances(scores: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Softmax within each place, where leaving the word scores 0. `places` numbers each row's place."""
    odds = np.exp(np.clip(scores, -30, 30))
    return odds / (1 + np.bincount(places, odds))[places]


def fit(
    names: Sequence[str], rows: np.ndarray, priors: np.ndarray, places: np.ndarray, right: np.ndarray, seed: int
) -> Forest:
    """Trees whose scores, added to `priors`, make the `right` rows likeliest. A place with none is to be left."""
    random = np.random.default_rng(seed)
    trees = min(_MOST_TREES, 1 + len(rows) // _ROWS_PER_TREE)
    features, borders = np.zeros((_DEPTH, trees), np.int16), np.zeros((_DEPTH, trees), np.float32)
    leaves = np.zeros((trees, 2**_DEPTH, 1), np.float32)
    if not len(rows):
        return Forest(tuple(names), features, borders, leaves)
    cuts = [_cuts(column) for column in rows.T]
    bins = np.stack([its.searchsorted(column) for its, column in zip(cuts, rows.T, strict=True)])
    scores = priors.astype(np.float64)
    for tree in range(trees):
        predicted = chances(scores, places)
        slopes, curvatures = right - predicted, predicted * (1 - predicted)
        leaf = np.zeros(len(rows), np.int64)
        for level in range(_DEPTH):
            tried = random.choice(len(names), max(1, int(_COLUMNS_TRIED * len(names))), replace=False)
            cells = leaf * (_BORDERS + 1)
            gains = np.stack([_gains(cells + bins[column], slopes, curvatures, 2**level) for column in tried])
            best, cut = np.unravel_index(gains.argmax(), gains.shape)
            column = features[level, tree] = tried[best]
            borders[level, tree] = cuts[column][cut]
            leaf += (bins[column] > cut) << level
        sums = [np.bincount(leaf, values, 2**_DEPTH) for values in (slopes, curvatures)]
        leaves[tree, :, 0] = _STEP * sums[0] / (sums[1] + _DAMPING)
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
