"""What to draw of the clusters: the part of the map in view, and as many labels as fit."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, replace

import numpy as np

from neolex.clusters.cluster import Cluster
from neolex.clusters.store import Clustering
from neolex.web.labels import fitting

DEEPEST_ZOOM = 64
_MOST_DOTS = 1200
_NEAR = 60  # clusters in view around a chosen one
_MARGIN = 3  # percent
_SCREENS = {"wide": (640, 560), "narrow": (330, 380)}  # the least room that the map has on each, in pixels


@dataclass(frozen=True)
class Dot:
    """Positions are percentages of the view."""

    id: int
    x: float
    y: float
    radius: float
    word: str
    new: bool  # the cluster has a word of the lexicon


@dataclass(frozen=True)
class View:
    x: float
    y: float
    zoom: float
    ids: list[int]  # every cluster in view, those with the most new words first
    dots: list[Dot]
    labels: dict[str, list[Dot]]  # for each screen


class ClusterMap:
    def __init__(self, clusters: Clustering, new_words: Set[str]) -> None:
        self.clusters, self.new_words = clusters, new_words
        self._names: dict[int, str] = {}
        self._new = np.zeros(len(clusters), np.int64)
        for word, cluster in zip(clusters.words, clusters.labels.tolist(), strict=True):
            if word in new_words:
                self._new[cluster] += 1
                self._names.setdefault(cluster, word)
        self._firsts = clusters.sizes.cumsum() - clusters.sizes
        used = np.array(clusters.used, np.int64)
        self.ids = used[np.lexsort((-clusters.sizes[used], -self._new[used]))]

    def view(
        self, x: float = 0.5, y: float = 0.5, zoom: float = 1, chosen: Cluster | None = None, label: str | None = None
    ) -> View:
        """`label` is the word by which the cluster was chosen."""
        reach = 0.5 / zoom
        x, y = (round(min(max(centre, reach), 1 - reach), 4) for centre in (x, y))
        places = (self.clusters.positions - (x, y)) * zoom
        inside = np.abs(places).max(axis=1, initial=0) <= 0.501
        ids = self.ids[inside[self.ids]].tolist()
        drawn = [chosen.id] if chosen and inside[chosen.id] else []
        dots = [self._dot(id, *places[id].tolist()) for id in dict.fromkeys(drawn + ids[:_MOST_DOTS])]
        if drawn and label:
            dots[0] = replace(dots[0], word=label)
        labels = {screen: fitting(dots, *room, dots[0] if drawn else None) for screen, room in _SCREENS.items()}
        return View(x, y, zoom, ids, dots, labels)

    def around(self, cluster: Cluster, label: str | None = None) -> View:
        centre = self.clusters.positions[cluster.id]
        distances = np.sort(np.abs(self.clusters.positions[self.ids] - centre).max(axis=1))
        reach = distances[_NEAR] if len(distances) > _NEAR else 0.5
        zoom = min(max(0.5 / max(float(reach), 1e-6), 1), DEEPEST_ZOOM)
        return self.view(float(centre[0]), float(centre[1]), round(zoom, 1), cluster, label)

    def _dot(self, id: int, x: float, y: float) -> Dot:
        x, y = (round(50 + (100 - 2 * _MARGIN) * place, 1) for place in (x, y))
        radius = round(min(2 + 0.6 * int(self.clusters.sizes[id]) ** 0.5, 7), 1)
        return Dot(id, x, y, radius, self._names.get(id) or self.clusters.words[self._firsts[id]], id in self._names)
