"""A flat map of cluster centres: neighbours attract and random pairs repel, as in LargeVis (Tang et al. 2016)."""

from __future__ import annotations

import numpy as np

from neolex.clusters.search import nearest

_NEIGHBOURS = 6
_STRANGERS = 4  # random points that push each point in a step
_STEPS = 250
_WIDTH = 0.15  # of the first layout, times the root of the number of points: about what the forces settle at
_SOFTENING = 0.05  # bounds the push between points that coincide


def flat_map(centres: np.ndarray, seed: int, workers: int) -> np.ndarray:
    """Two coordinates from 0 to 1 for each centre."""
    count = len(centres)
    if count < 2:
        return np.full((count, 2), 0.5, np.float32)
    random = np.random.default_rng(seed)
    directions = centres / np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), np.finfo(np.float32).tiny)
    neighbours = nearest(directions, directions, min(_NEIGHBOURS + 1, count), seed, workers)[:, 1:].T.copy()
    points = _principal_plane(directions) * _WIDTH * count**0.5 + random.normal(0, 0.01, (2, count))
    points = points.astype(np.float32)
    for rate in np.linspace(0.5, 0.01, _STEPS, dtype=np.float32):
        gaps = points.take(neighbours, axis=1) - points[:, None]
        pull = gaps / (1 + (gaps * gaps).sum(axis=0))
        gaps = points[:, None] - points.take(random.integers(count, size=(_STRANGERS, count)), axis=1)
        squares = (gaps * gaps).sum(axis=0)
        push = gaps / ((_SOFTENING + squares) * (1 + squares))
        pulled = np.stack([np.bincount(neighbours.ravel() % count, axis.ravel(), count) for axis in pull])
        points += rate * ((pull.sum(axis=1) - pulled.astype(np.float32)) / len(neighbours) + push.sum(axis=1))
    points -= points.min(axis=1, keepdims=True)
    return (points / points.max(axis=1, keepdims=True)).T


def _principal_plane(vectors: np.ndarray) -> np.ndarray:
    centred = vectors - vectors.mean(axis=0)
    plane = (centred @ np.linalg.eigh(centred.T @ centred)[1][:, -2:]).T
    return plane / max(float(plane.std()), np.finfo(np.float32).tiny)
