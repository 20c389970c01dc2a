"""A hierarchy of clusters, as the list of merges that made it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components


@dataclass(frozen=True, eq=False)
class Tree:
    """Merge i joins the clusters that then hold the two leaves `pairs[i]`. There is one merge fewer than leaves."""

    pairs: np.ndarray  # (merges, 2)
    heights: np.ndarray

    def __len__(self) -> int:
        return len(self.pairs) + 1

    def cut(self, k: int) -> np.ndarray:
        """Each leaf's label, from 0, when k clusters are left."""
        return components(self.pairs[: len(self) - k], len(self))

    def paths(self, k: int) -> list[str]:
        """For each leaf, the way from the root to its cluster among k, as bits."""
        labels = self.cut(k)
        bits = [""] * k
        groups = [[label] for label in range(k)]
        for pair in labels[self.pairs[len(self) - k :]].tolist():
            left, right = (groups[label] for label in pair)
            joined = left + right
            for at, label in enumerate(joined):
                bits[label] = "01"[at >= len(left)] + bits[label]
                groups[label] = joined
        return [bits[label] or "0" for label in labels.tolist()]


def components(pairs: np.ndarray, leaves: int) -> np.ndarray:
    graph = sparse.coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), (leaves, leaves))
    return connected_components(graph, directed=False)[1]
