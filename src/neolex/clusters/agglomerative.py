"""Exact agglomerative clustering by cosine, with no matrix of distances.

The mean cosine between two clusters is the dot product of their mean vectors, so a cluster needs only its mean. And a
merge never brings a third cluster closer than it was, so all pairs of mutually nearest clusters can merge in one round,
after which only the clusters whose nearest has changed search again (Bruynooghe's reducibility).
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from neolex.clusters.tree import Tree, components
from neolex.parallel.workers import in_order

LINKAGES = ("average", "complete", "single", "ward")

_ROWS = 512  # a tile of _ROWS by _COLUMNS scores stays in cache
_COLUMNS = 2048
_POINTS = 128  # compared with every other point at once, for complete linkage
_TIE = 1e-6  # two roundings of one float32 score differ by less

Found = tuple[np.ndarray, np.ndarray]
"""For some clusters, the nearest other cluster and its closeness: the cosine, or minus Ward's cost."""


def agglomerate(vectors: np.ndarray, linkage: str = "average", workers: int = 1) -> Tree:
    """The whole tree over unit vectors. Heights are cosine distances; for Ward, Euclidean ones as SciPy scales them."""
    vectors = np.ascontiguousarray(vectors, np.float32)
    whole_rows = vectors.view(f"V{vectors.itemsize * vectors.shape[1]}").ravel()
    _, firsts, copies, sizes = np.unique(whole_rows, return_index=True, return_inverse=True, return_counts=True)
    with threadpool_limits(1, "blas"):
        if linkage == "single":
            pairs, closeness = _spanning_tree(vectors[firsts], workers)
        else:
            pairs, closeness = _merge_mutual_pairs(vectors[firsts], sizes, linkage, workers)
    heights = np.sqrt(np.maximum(-2 * closeness, 0)) if linkage == "ward" else np.maximum(1 - closeness, 0)
    order = np.argsort(heights, kind="stable")
    repeats = np.setdiff1d(np.arange(len(vectors)), firsts)  # equal vectors would merge one pair a round
    pairs = np.concatenate([np.stack([firsts[copies[repeats]], repeats], axis=1), firsts[pairs[order]]])
    return Tree(pairs, np.concatenate([np.zeros(len(repeats)), heights[order]]))


def _merge_mutual_pairs(points: np.ndarray, sizes: np.ndarray, linkage: str, workers: int) -> Found:
    means, sizes = points.copy(), sizes.astype(np.float32)
    leaves, labels, stale = (np.arange(len(points)) for _ in range(3))
    partners, closeness = np.zeros(len(points), np.int64), np.zeros(len(points), np.float32)
    pairs, merged_at = [np.zeros((0, 2), np.int64)], [np.zeros(0, np.float32)]
    while (count := len(means)) > 1:
        if linkage == "complete":
            order = np.argsort(labels, kind="stable")
            search = partial(_by_farthest_points, points[order], labels[order].searchsorted(np.arange(count + 1)))
        else:
            search = partial(_by_means, means, sizes if linkage == "ward" else None)
        partners[stale], closeness[stale] = _in_parts(search, stale, workers)

        kept, lost = _mutual_pairs(partners, closeness).T
        pairs.append(np.stack([leaves[kept], leaves[lost]], axis=1))
        merged_at.append(closeness[kept])
        sizes[kept] += sizes[lost]
        means[kept] += (sizes[lost] / sizes[kept])[:, None] * (means[lost] - means[kept])
        changed = np.zeros(count, bool)
        changed[kept] = changed[lost] = True
        changed |= changed[partners]

        # The last clusters move into the gaps, so that a round with few merges copies little.
        count -= len(lost)
        alive, numbers = np.arange(count), np.arange(len(means))
        gaps, movers = lost[lost < count], np.setdiff1d(numbers[count:], lost)
        alive[gaps], numbers[movers], means[gaps] = movers, gaps, means[movers]
        numbers[lost] = numbers[kept]
        means, sizes, leaves, closeness = means[:count], sizes[alive], leaves[alive], closeness[alive]
        partners, labels, stale = numbers[partners[alive]], numbers[labels], np.flatnonzero(changed[alive])
    return np.concatenate(pairs), np.concatenate(merged_at)


def _mutual_pairs(partners: np.ndarray, closeness: np.ndarray) -> np.ndarray:
    """Disjoint pairs in which neither cluster has a nearer one. The closest pair of all is always among them."""
    able = np.flatnonzero(closeness >= closeness[partners] - _TIE)
    able = able[np.argsort(-closeness[able], kind="stable")]
    taken: set[int] = set()
    pairs = []
    for pair in zip(able.tolist(), partners[able].tolist(), strict=True):
        if taken.isdisjoint(pair):
            taken.update(pair)
            pairs.append(pair)
    return np.array(pairs)


def _in_parts(search: Callable[[np.ndarray], Found], asking: np.ndarray, workers: int) -> Found:
    if len(asking) < _POINTS:
        return search(asking)
    parts = np.array_split(asking, 2 + len(asking) // _ROWS)
    partners, closeness = zip(*in_order(search, parts, workers), strict=True)
    return np.concatenate(partners), np.concatenate(closeness)


def _best_by_tiles(scores: Callable[[slice], np.ndarray], rows: int, columns: int) -> Found:
    partners, closeness = np.zeros(rows, np.int64), np.full(rows, -np.inf, np.float32)
    width = _COLUMNS * max(1, _ROWS // rows)
    for start in range(0, columns, width):
        tile = scores(slice(start, start + width))
        best = tile.argmax(axis=1)
        found = tile[np.arange(rows), best]
        partners = np.where(found > closeness, best + start, partners)
        closeness = np.maximum(found, closeness)
    return partners, closeness


def _by_means(means: np.ndarray, ward_sizes: np.ndarray | None, asking: np.ndarray) -> Found:
    queries = means[asking]

    def scores(columns: slice) -> np.ndarray:
        others = means[columns]
        tile = queries @ others.T
        if ward_sizes is not None:
            tile -= np.einsum("ij,ij->i", queries, queries)[:, None] / 2
            tile -= np.einsum("ij,ij->i", others, others) / 2
            tile /= 0.5 / ward_sizes[asking, None] + 0.5 / ward_sizes[columns]
        own = np.flatnonzero((asking >= columns.start) & (asking < columns.stop))
        tile[own, asking[own] - columns.start] = -np.inf
        return tile

    return _best_by_tiles(scores, len(asking), len(means))


def _by_farthest_points(points: np.ndarray, starts: np.ndarray, asking: np.ndarray) -> Found:
    """Cluster c is points[starts[c] : starts[c + 1]]."""
    members = np.concatenate([np.arange(starts[c], starts[c + 1]) for c in asking])
    rows = (row for at in range(0, len(members), _POINTS) for row in points[members[at : at + _POINTS]] @ points.T)
    labels = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    partners, closeness = np.zeros(len(asking), np.int64), np.zeros(len(asking), np.float32)
    for at, cluster in enumerate(asking):
        lowest = next(rows).copy()
        for _ in range(starts[cluster] + 1, starts[cluster + 1]):
            np.minimum(lowest, next(rows), out=lowest)
        scores = lowest[starts[:-1]]
        np.minimum.at(scores, labels, lowest)
        scores[cluster] = -np.inf
        partners[at], closeness[at] = scores.argmax(), scores.max()
    return partners, closeness


def _spanning_tree(points: np.ndarray, workers: int) -> Found:
    """Single linkage by Borůvka's algorithm: in each round, every cluster joins its nearest."""
    labels, stale = np.arange(len(points)), np.arange(len(points))
    partners, closeness = np.zeros(len(points), np.int64), np.zeros(len(points), np.float32)
    pairs: list[tuple[int, int]] = []
    merged_at = []
    while len(pairs) < len(points) - 1:
        partners[stale], closeness[stale] = _in_parts(partial(_by_outsiders, points, labels), stale, workers)
        order = np.argsort(-closeness, kind="stable")
        roots = list(range(len(points)))
        for point in order[np.sort(np.unique(labels[order], return_index=True)[1])].tolist():
            a, b = _root(roots, labels[point]), _root(roots, labels[partners[point]])
            if a != b:
                roots[a] = b
                pairs.append((point, partners[point]))
                merged_at.append(closeness[point])
        labels = components(np.array(pairs), len(points))
        stale = np.flatnonzero(labels == labels[partners])
    return np.array(pairs, np.int64).reshape(-1, 2), np.array(merged_at, np.float32)


def _root(roots: list[int], at: int) -> int:
    while roots[at] != at:
        roots[at] = roots[roots[at]]
        at = roots[at]
    return at


def _by_outsiders(points: np.ndarray, labels: np.ndarray, asking: np.ndarray) -> Found:
    queries = points[asking]

    def scores(columns: slice) -> np.ndarray:
        return np.where(labels[asking, None] == labels[columns], -np.inf, queries @ points[columns].T)

    return _best_by_tiles(scores, len(asking), len(points))
