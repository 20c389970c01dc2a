"""The terms that are used like some seeds, and unlike some rejected terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neolex.corpus.posts import Posts
from neolex.corpus.query import Query
from neolex.english.function_words import function_words
from neolex.vectors.rows import unit
from neolex.vectors.space import Space

LEAST_SCORE = 0.25
"""Below this, most terms have nothing to do with the seeds."""

_SHORTLIST = 1500
_CONTEXTS = 50  # posts from which a seed without a vector gets one
_NEIGHBOURS, _INNER = 400, 50
_AWAY_FROM_SURROUNDINGS = 0.3
_TOPIC_SHARE = 0.15  # the rest of a score is the likeness of the words' own vectors
_NEAREST_SHARE = 0.3  # of that likeness, which is to the two nearest seeds and not to their centre
_PARTICULAR = 1e-6  # a word with a larger share of the text is more general...
_GENERALITY = 0.02  # ...and loses this much for each power of ten
_REJECTION, _REJECTED_REGION = 0.7, 0.15


class Related(NamedTuple):
    word: str
    seed: str
    score: float


class Field:
    """The region of the vector space that the seeds mark out."""

    def __init__(self, space: Space, store: Posts, seeds: Sequence[str], rejected: Sequence[str]) -> None:
        self._space, self._store = space, store
        self.seeds, self.vectors, self._topics = self._place(seeds)
        _, self._rejected, _ = self._place(rejected)
        self._total = max(float(space.support.sum()), 1)
        self.centre = self._sharpened(unit(self.vectors.sum(axis=0))) if self.seeds else np.zeros(space.dimensions)

    def _sharpened(self, mean: np.ndarray) -> np.ndarray:
        """The seeds' mean, moved as in Rocchio's relevance feedback.

        It moves away from its outer neighbours, which share only its subject (*tournament* for *poker*).
        It is lengthened so that the seeds keep their scores.
        """
        space = self._space
        ids, _ = space.nearest(space.mapping.restored(mean), _NEIGHBOURS)
        ids = ids[~np.isin(ids, space.ids(self.seeds))]
        vectors = space.mapping.centred(space.rows(ids))
        centre = unit(mean - _AWAY_FROM_SURROUNDINGS * unit(vectors[_INNER:].sum(axis=0)))
        return centre / max(float(centre @ mean), 0.5)

    def _place(self, terms: Sequence[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The terms that have a vector or are used in the posts, with their centred vectors and their topics."""
        space, store = self._space, self._store
        found = {}
        for term in terms:
            if term in space.index:
                found[term] = space.vector(term)
            elif len(posts := np.unique(store.posts_at(store.find(Query.literal(term))))):
                found[term] = space.embed(term, store.keys(posts[:_CONTEXTS]))
        placed = [term for term, vector in found.items() if vector is not None]
        rows = np.array([found[term] for term in placed], np.float32).reshape(-1, space.dimensions)
        vectors, ids = space.mapping.centred(rows), space.ids(placed)
        topics = unit(vectors @ space.mapping.topic_matrix)
        topics[ids >= 0] = space.topical(ids[ids >= 0])
        return placed, vectors, topics

    def related(self) -> list[Related]:
        """The terms of these posts that lie in the field, best first."""
        space = self._space
        if not self.seeds:
            return []
        queries = space.mapping.restored(np.vstack([unit(self.centre), self.vectors]))
        nearest, _ = space.nearest(queries, max(_SHORTLIST // len(queries), 100), self._used())
        ids = np.unique(nearest)
        scores, seeds = self._scores(ids)
        order = np.argsort(-scores, kind="stable")
        empty = function_words("empty")
        return [
            Related(space.keys[ids[at]], self.seeds[seeds[at]], float(scores[at]))
            for at in order[scores[order] >= LEAST_SCORE].tolist()
            if not empty.issuperset(space.keys[ids[at]].split())
        ]

    def _scores(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each term's score, and its nearest seed. A term loses by as much as it is nearer to a rejected one."""
        space = self._space
        vectors = space.mapping.centred(space.rows(ids))
        cosines = vectors @ self.vectors.T
        two_nearest = np.sort(cosines, axis=1)[:, -2:].mean(axis=1)
        likeness = (1 - _NEAREST_SHARE) * vectors @ self.centre + _NEAREST_SHARE * two_nearest
        topic = space.topical(ids) @ unit(self._topics.sum(axis=0))
        generality = np.log10(np.maximum(space.support[ids] / self._total / _PARTICULAR, 1))
        scores = (1 - _TOPIC_SHARE) * likeness + _TOPIC_SHARE * topic - _GENERALITY * generality
        if len(self._rejected):
            nearest_rejected = (vectors @ self._rejected.T).max(axis=1)
            scores -= _REJECTION * np.maximum(nearest_rejected - cosines.max(axis=1), 0)
            scores -= _REJECTED_REGION * np.maximum(nearest_rejected - likeness, 0)
        return np.minimum(scores, 1), cosines.argmax(axis=1)

    def scores_of(self, terms: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each term's score, which is 0 if it has no vector, and its nearest seed."""
        ids = self._space.ids(terms)
        scores, seeds = self._scores(np.maximum(ids, 0))
        return np.where(ids >= 0, scores, 0), seeds

    def _used(self) -> np.ndarray | None:
        """The keys that occur in the posts. A small corpus's space has the built-in model's words too."""
        space = self._space
        if space.counts.all():
            return None
        rare = space.ids(self._store.words.all())
        return np.union1d(np.flatnonzero(space.counts), rare[rare >= 0])
