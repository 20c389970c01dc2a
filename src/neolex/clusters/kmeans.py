"""k-means for many small clusters: a start by greedy merges, then Hartigan's moves, both among near neighbours only.

Lloyd's algorithm stalls when clusters hold about ten points in a hundred dimensions, because each point pulls its own
centre towards itself and so never leaves. Hartigan's rule (1975) discounts that pull, and reaches a lower objective.
"""

from __future__ import annotations

import numpy as np

from neolex.clusters.geometry import centres_of
from neolex.clusters.search import nearest
from neolex.parallel.compiling import njit
from neolex.parallel.workers import in_order

LARGEST_TO_MEAN = 12
"""No cluster grows past this many times the mean size. Rare words have alike vectors, and would gather in heaps."""

SIZE_POWER = 0.6
"""Of the size factor in a merge's cost. Ward's 1 ends at an objective 1 to 3% lower, but it evens the sizes out, and so
cuts large sets of synonyms in two while it pairs up words that have no kin."""

_NEIGHBOURS = 12  # the clusters that a cluster may merge with, or a point may move to
_MERGING_SHARE = 0.4  # a round merges only among the cheapest pairs, to stay close to merging one pair at a time
_SHRINK_PER_GRAPH = 4  # neighbours are found anew once the clusters are this many times fewer
_SEARCHES = 2  # of each point's nearest centres
_PASSES = 8  # over the points, after each search
_SETTLED = 0.001  # the share of points moving in a pass at which the passes stop


def kmeans(vectors: np.ndarray, k: int, seed: int = 0, workers: int = 1) -> np.ndarray:
    """A label from 0 to k - 1 for each row. No cluster is empty, and the result doesn't depend on `workers`."""
    vectors = np.ascontiguousarray(vectors, np.float32)
    largest = largest_size(len(vectors), k)
    labels = _merge_down(vectors, k, largest, seed, workers)
    for search in range(_SEARCHES):
        centres, sizes = centres_of(vectors, labels, k), np.bincount(labels, minlength=k)
        candidates = nearest(vectors, centres, _NEIGHBOURS, seed + search, workers)
        for _ in range(_PASSES):
            if _move_points(vectors, candidates, labels, centres, sizes, largest) <= _SETTLED * len(vectors):
                break
    return labels


def largest_size(points: int, k: int) -> int:
    return LARGEST_TO_MEAN * points // k


def _merge_down(vectors: np.ndarray, k: int, largest: int, seed: int, workers: int) -> np.ndarray:
    labels = np.arange(len(vectors))
    centres, sizes = vectors.copy(), np.ones(len(vectors), np.int64)
    while (count := len(centres)) > k:
        neighbours = nearest(centres, centres, _NEIGHBOURS + 1, seed, workers)  # the first is the cluster itself
        # The next cluster by size is a candidate too, so that some merge is possible when all near ones are full.
        by_size = np.argsort(sizes, kind="stable")
        neighbours[by_size[:-1], 0] = by_size[1:]
        owners = np.arange(count)
        goal = max(k, count // _SHRINK_PER_GRAPH)
        while count > goal:
            partners, costs = _cheapest_merges(owners, neighbours, centres, sizes, largest, workers)
            able = np.flatnonzero(partners >= 0)
            if not len(able):
                break
            most = min(1 + int(_MERGING_SHARE * len(able)), count - k)
            cheapest = able[np.argsort(costs[able], kind="stable")[:most]]
            into = np.arange(len(owners))
            count -= _merge(cheapest, partners, centres, sizes, into)
            owners = into[owners]
        alive, owners = np.unique(owners, return_inverse=True)
        labels, centres, sizes = owners[labels], centres[alive], sizes[alive]
    return labels


def _cheapest_merges(
    owners: np.ndarray, neighbours: np.ndarray, centres: np.ndarray, sizes: np.ndarray, largest: int, workers: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's best partner among the owners of its members' neighbours, or -1, and the cost of that merge."""
    partners, costs = np.full(len(owners), -1), np.empty(len(owners))
    by_owner = np.argsort(owners, kind="stable")
    shares = np.split(by_owner, owners[by_owner].searchsorted(np.arange(1, workers) * len(owners) // workers))
    list(
        in_order(
            lambda share: _price(share, owners, neighbours, centres, sizes, largest, partners, costs), shares, workers
        )
    )
    return partners, costs


@njit(cache=True, nogil=True, fastmath=True)
def _squared_distance(left: np.ndarray, i: int, right: np.ndarray, j: int) -> float:
    total = np.float32(0)
    for d in range(left.shape[1]):
        gap = left[i, d] - right[j, d]
        total += gap * gap
    return float(total)


@njit(cache=True, nogil=True)
def _price(
    by_owner: np.ndarray,
    owners: np.ndarray,
    neighbours: np.ndarray,
    centres: np.ndarray,
    sizes: np.ndarray,
    largest: int,
    partners: np.ndarray,
    costs: np.ndarray,
) -> None:
    tried_by = np.full(len(owners), -1)
    for member in by_owner:
        a = owners[member]
        for rank in range(neighbours.shape[1]):
            b = owners[neighbours[member, rank]]  # padding names the last cluster, which is as lawful as any
            if b == a or tried_by[b] == a or sizes[a] + sizes[b] > largest:
                continue
            tried_by[b] = a
            weight = np.float32(sizes[a] * sizes[b] / (sizes[a] + sizes[b])) ** np.float32(SIZE_POWER)
            cost = _squared_distance(centres, a, centres, b) * weight
            if partners[a] < 0 or cost < costs[a]:
                partners[a], costs[a] = b, cost


@njit(cache=True, nogil=True)
def _merge(order: np.ndarray, partners: np.ndarray, centres: np.ndarray, sizes: np.ndarray, into: np.ndarray) -> int:
    """Merge the pairs in order, skipping those that overlap an earlier one, and say how many."""
    taken = np.zeros(len(into), np.bool_)
    merged = 0
    for a in order:
        b = partners[a]
        if not taken[a] and not taken[b]:
            taken[a] = taken[b] = True
            sizes[a] += sizes[b]
            share = np.float32(sizes[b] / sizes[a])
            for d in range(centres.shape[1]):
                centres[a, d] += share * (centres[b, d] - centres[a, d])
            into[b] = a
            merged += 1
    return merged


@njit(cache=True, nogil=True)
def _move_points(
    vectors: np.ndarray,
    candidates: np.ndarray,
    labels: np.ndarray,
    centres: np.ndarray,
    sizes: np.ndarray,
    largest: int,
) -> int:
    """Move each point to the candidate where it adds least to the error, and say how many moved."""
    moved = 0
    for i in range(len(vectors)):
        home = best = labels[i]
        if sizes[home] == 1:
            continue
        least = _squared_distance(vectors, i, centres, home) * sizes[home] / (sizes[home] - 1)
        for rank in range(candidates.shape[1]):
            other = int(candidates[i, rank])
            if other >= 0 and other != home and sizes[other] < largest:
                cost = _squared_distance(vectors, i, centres, other) * sizes[other] / (sizes[other] + 1)
                if cost < least:
                    best, least = other, cost
        if best != home:
            sizes[home] -= 1
            sizes[best] += 1
            leaving, joining = np.float32(1 / sizes[home]), np.float32(1 / sizes[best])
            for d in range(vectors.shape[1]):
                centres[home, d] -= leaving * (vectors[i, d] - centres[home, d])
                centres[best, d] += joining * (vectors[i, d] - centres[best, d])
            labels[i] = best
            moved += 1
    return moved
