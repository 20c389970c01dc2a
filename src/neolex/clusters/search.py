"""Euclidean nearest neighbours: exact among few rows, and through an inverted file of coarse cells among many."""

from __future__ import annotations

import numpy as np
from threadpoolctl import threadpool_limits

from neolex.clusters.geometry import sums_by_label
from neolex.parallel.compiling import njit
from neolex.parallel.workers import in_order

EXACT_ROWS = 8000  # up to here, comparing with every row costs little more than building cells
PROBES = 8  # cells searched for each query; more finds more true neighbours but barely moves the k-means objective

_QUERIES_AT_ONCE = 32_768
_SCORES_AT_ONCE = 1 << 18  # a block of scores stays in cache
_SAMPLE_PER_CELL = 40
_CELL_ROUNDS = 4


def nearest(queries: np.ndarray, rows: np.ndarray, count: int, seed: int, workers: int) -> np.ndarray:
    """For each query, the numbers of about its `count` nearest rows, nearest first, padded with -1."""
    with threadpool_limits(1, "blas"):
        if len(rows) <= EXACT_ROWS:
            return _exact(queries, rows, count, workers)
        centres = _cell_centres(rows, np.random.default_rng(seed), workers)
        cells = _grouped(_exact(rows, centres, 1, workers), len(centres))

        def search(start: int) -> np.ndarray:
            part = queries[start : start + _QUERIES_AT_ONCE]
            best = _Best(part, count)
            probes = _exact(part, centres, PROBES, 1)
            for ranks in (probes[:, :1], probes[:, 1:]):  # the nearest cell first, so that few later rows get in
                for members, asking in zip(cells, _grouped(ranks, len(centres)), strict=True):
                    best.compare(asking, rows, members)
            return best.rows

        return np.concatenate(list(in_order(search, range(0, len(queries), _QUERIES_AT_ONCE), workers)))


def _exact(queries: np.ndarray, rows: np.ndarray, count: int, workers: int) -> np.ndarray:
    best = _Best(queries, count)
    shares = np.array_split(np.arange(len(queries)), 1 + len(queries) * len(rows) // (64 * _SCORES_AT_ONCE))
    list(in_order(lambda share: best.compare(share, rows, np.arange(len(rows))), shares, workers))
    return best.rows


def _cell_centres(rows: np.ndarray, random: np.random.Generator, workers: int) -> np.ndarray:
    """A few rounds of Lloyd's algorithm on a sample. Centres of one length keep a short one from drawing every row."""
    cells = int(np.sqrt(len(rows)))
    sample = rows[random.choice(len(rows), min(len(rows), cells * _SAMPLE_PER_CELL), replace=False)]
    centres = sample[:cells]
    for _ in range(_CELL_ROUNDS):
        centres = sums_by_label(sample, _exact(sample, centres, 1, workers)[:, 0], cells)
        centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), np.finfo(np.float32).tiny)
    return centres


def _grouped(cells: np.ndarray, count: int) -> list[np.ndarray]:
    """For each cell, the rows of `cells` that name it."""
    flat = cells.ravel().astype(np.uint16)  # which NumPy sorts by radix
    return np.split(np.argsort(flat, kind="stable") // cells.shape[1], np.bincount(flat, minlength=count).cumsum()[:-1])


class _Best:
    """Each query's best rows so far, scored by q·r - r·r/2, which rises as the distance falls."""

    def __init__(self, queries: np.ndarray, count: int) -> None:
        self.queries = queries
        self.rows = np.full((len(queries), count), -1, np.int32)
        self.scores = np.full((len(queries), count), -np.inf, np.float32)

    def compare(self, asking: np.ndarray, rows: np.ndarray, members: np.ndarray) -> None:
        block = rows[members]
        offsets = np.einsum("ij,ij->i", block, block) / 2
        step = max(128, _SCORES_AT_ONCE // max(len(block), 1))
        for start in range(0, len(asking), step):
            part = asking[start : start + step]
            _keep_best(self.queries[part] @ block.T, offsets, part, members, self.scores, self.rows)


@njit(cache=True, nogil=True)
def _keep_best(
    products: np.ndarray,
    offsets: np.ndarray,
    asking: np.ndarray,
    members: np.ndarray,
    scores: np.ndarray,
    rows: np.ndarray,
) -> None:
    last = scores.shape[1] - 1
    for i in range(len(asking)):
        query = asking[i]
        worst = scores[query, last]
        better = False
        for j in range(len(members)):  # no branch, so this runs in SIMD and rules most cells out
            better |= products[i, j] - offsets[j] > worst
        if not better:
            continue
        for j in range(len(members)):
            score = products[i, j] - offsets[j]
            if score > worst:
                at = last
                while at > 0 and scores[query, at - 1] < score:
                    scores[query, at], rows[query, at] = scores[query, at - 1], rows[query, at - 1]
                    at -= 1
                scores[query, at], rows[query, at] = score, members[j]
                worst = scores[query, last]
