"""Vectors for strings that a space lacks, from their parts, their spelling and their contexts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from neolex.corpus.pieces import Pieces
from neolex.spelling.splitting import halves
from neolex.vectors.mapping import (
    AROUND,
    LEFT,
    REACH,
    RIGHT,
    TRUSTED_USES,
    ContextMap,
    context_weights,
    is_mark,
    mark_vector,
)
from neolex.vectors.rows import unit
from neolex.vectors.spelling import LENDER_USES, Lenders

PARTS_WORTH = 2.0
"""A word's parts say about as much as this many uses."""
SHORTEST_PART = 3
LEAST_PULL = 0.2
"""Spelling alone gives a word a vector only if some lender is a fair match."""
_LONGEST_GUESS = 200  # characters
_RUNS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*|\d+|[^\w\s#'.,/-]")


class KnownVectors(Protocol):
    """What guessing needs of a Space."""

    @property
    def keys(self) -> list[str]: ...
    @property
    def index(self) -> dict[str, int]: ...
    @property
    def support(self) -> np.ndarray: ...
    @property
    def pieces(self) -> Pieces: ...
    def ids(self, keys: Iterable[str]) -> np.ndarray: ...
    def rows(self, ids: np.ndarray) -> np.ndarray: ...
    def vector(self, key: str) -> np.ndarray | None: ...
    def piece_vector(self, piece: str) -> np.ndarray | None: ...


class Embedder:
    def __init__(self, space: KnownVectors, mapping: ContextMap) -> None:
        self.space, self.mapping = space, mapping
        self.dimensions = len(mapping.mean)

    def guess(self, word: str, contexts: Iterable[Sequence[str]]) -> np.ndarray:
        """A unit vector, or zeros if nothing about the word is known."""
        word = word[:_LONGEST_GUESS]
        mean, uses = self.mean_context(word, contexts)
        counts = np.array([uses])
        rough = combined(self.from_parts([word]), self.mapping.predict(mean[None]), counts)
        return self.mapping.restored(self.sharpened([word], np.zeros(1), rough))[0]

    def from_parts(self, words: Sequence[str]) -> np.ndarray:
        """Centred vectors: the mean of each word's parts. Long parts count most, and scraps give a short vector."""
        vectors = np.zeros((len(words), self.dimensions), np.float32)
        for vector, word in zip(vectors, words, strict=True):
            parts = [part for run in _RUNS.findall(word) for part in self._parts(run)]
            for part in parts:
                known = self.space.vector(part) if len(part) >= SHORTEST_PART or len(parts) == 1 else None
                if known is not None or (known := self.space.piece_vector(part)) is not None:
                    vector += len(part) ** 2 * (known - self.mapping.mean)
            vector[:] = unit(vector) * sum(len(part) ** 2 for part in parts) / max(len("".join(parts)), 1) ** 2
        return vectors

    def sharpened(self, words: Sequence[str], uses: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """Centred vectors, drawn towards the words that they look and act like. A phrase stays where it is."""
        pulls = self._lenders.pull(["" if " " in word else word for word in words], uses, vectors)
        return unit(vectors + pulls) * (vectors.any(axis=1) | (np.linalg.norm(pulls, axis=1) > LEAST_PULL))[:, None]

    def mean_context(self, word: str, contexts: Iterable[Sequence[str]]) -> tuple[np.ndarray, int]:
        """What `contexts.mean_contexts` gives for a corpus, for one word in a few posts; and its number of uses."""
        total, uses, wanted = np.zeros((3, self.dimensions), np.float32), 0, word.split(" ")
        for context in contexts:
            keys = ["</s>", *context, "</s>"]
            places = [at for at, key in enumerate(keys) if key == wanted[0] and keys[at : at + len(wanted)] == wanted]
            for first in places[: TRUSTED_USES - uses]:
                after = first + len(wanted)
                total[LEFT] += self._beside(keys[first - 1])
                total[RIGHT] += self._beside(keys[min(after, len(keys) - 1)])
                total[AROUND] += self._around(keys[max(first - REACH, 0) : first] + keys[after : after + REACH], word)
                uses += 1
            if not places and uses < TRUSTED_USES and (around := self._around(keys[: 2 * REACH], word)).any():
                total[AROUND] += around
                uses += 1
        return total / max(uses, 1), uses

    def _beside(self, key: str) -> np.ndarray | float:
        if (vector := self.space.vector(key)) is not None:
            return self.mapping.centred(vector)
        return mark_vector(key, self.dimensions) if is_mark(key) else 0.0

    def _around(self, keys: list[str], word: str) -> np.ndarray:
        ids = self.space.ids(key for key in keys if key != word)
        ids = ids[ids >= 0]
        return self._weights[ids] @ self.mapping.centred(self.space.rows(ids))

    def _parts(self, run: str) -> list[str]:
        """The run itself, else two common words that make it up, else its pieces."""
        index, support = self.space.index, self.space.support
        if run in index:
            return [run]
        pairs = [pair for pair in halves(run, index) if min(map(len, pair)) >= SHORTEST_PART]
        known = [(min(support[index[left]], support[index[right]]), left, right) for left, right in pairs]
        if known and max(known)[0] >= LENDER_USES:
            return list(max(known)[1:])
        return self.space.pieces.split(run.replace("'", ""))

    @cached_property
    def _weights(self) -> np.ndarray:
        return context_weights(self.space.support)

    @cached_property
    def _lenders(self) -> Lenders:
        return Lenders(self.space.keys, self.space.support, lambda ids: self.mapping.centred(self.space.rows(ids)))


def combined(from_parts: np.ndarray, from_contexts: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """A weighted mean, which is shorter the less there is to go on."""
    weights = uses.astype(np.float32)[:, None]
    return (PARTS_WORTH * from_parts + weights * from_contexts) / (PARTS_WORTH + weights)
