"""From the contexts of a word to its vector: the "à la carte" map of Khodak et al. (2018).

It is the linear transform that takes the average of a word's contexts nearest to its vector, by weighted least squares.
Their one average is three here: the token on the left, the token on the right, and the words around. The map works on
centred vectors, since the rows of a space such as GloVe's all lean the same way.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from neolex.vectors.rows import ridge, unit

LEFT, RIGHT, AROUND = range(3)
REACH = 10
"""Tokens on each side that count as being around a word."""
HALF_WEIGHT_SHARE = 1e-4
"""A word with this share of the text counts half as much as a rare one (Arora et al. 2017)."""
LEAST_WEIGHT = 0.05
"""Words that would weigh less are left out, which saves adding up the commonest."""
TRUSTED_USES = 200
"""With this many uses, a word's vector and the mean of its contexts have settled."""
MOST_EXAMPLES = 30_000
"""The most-used words, to which the map is fitted."""
PENALTY = 0.3
"""On how far a fit moves the map. Few uses weigh little, so a tiny corpus leaves it nearly as it was."""
TOPIC_PENALTY = 5.0

_ZERO_ROWS = 10


@dataclass(frozen=True, eq=False)
class ContextMap:
    mean: np.ndarray  # of the space's unit rows
    matrix: np.ndarray  # (3 * dimensions + 1, dimensions); the last row is the intercept
    topic_matrix: np.ndarray  # guesses a word's topic from its centred vector

    @classmethod
    def untrained(cls, mean: np.ndarray) -> ContextMap:
        """Takes a word to mean what the words around it do."""
        size = len(mean)
        return cls(mean, np.eye(3 * size + 1, size, -AROUND * size, np.float32) / 10, np.eye(size, dtype=np.float32))

    def centred(self, rows: np.ndarray) -> np.ndarray:
        return unit(rows - self.mean) * rows.any(axis=-1, keepdims=True)

    def restored(self, centred: np.ndarray) -> np.ndarray:
        spread = np.sqrt(max(1 - float(self.mean @ self.mean), 0.01))
        return unit(self.mean + spread * unit(centred)) * centred.any(axis=-1, keepdims=True)

    def predict(self, contexts: np.ndarray) -> np.ndarray:
        """Centred unit vectors from (words, 3, dimensions) means of contexts; zero where there were none."""
        flat = contexts.reshape(len(contexts), len(self.matrix) - 1)
        vectors = flat @ self.matrix[:-1]
        vectors += self.matrix[-1]
        vectors[~flat.any(axis=1)] = 0
        return unit(vectors)

    def fitted(self, contexts: np.ndarray, vectors: np.ndarray, uses: np.ndarray) -> ContextMap:
        """This map, corrected by words whose centred vectors are known."""
        chosen = np.argsort(-uses, kind="stable")[:MOST_EXAMPLES]
        flat = contexts[chosen].reshape(len(chosen), len(self.matrix) - 1)
        flat = np.hstack([flat, np.ones((len(chosen), 1), np.float32)])
        weights = trust(uses[chosen])
        return replace(self, matrix=self.matrix + ridge(flat, vectors[chosen] - flat @ self.matrix, weights, PENALTY))

    def with_topics(self, vectors: np.ndarray, topics: np.ndarray, uses: np.ndarray) -> ContextMap:
        errors = topics - vectors @ self.topic_matrix
        change = ridge(vectors, errors, trust(uses), TOPIC_PENALTY)
        return replace(self, topic_matrix=self.topic_matrix + change)


def mean_row(rows: np.ndarray) -> np.ndarray:
    """The mean of unit rows, drawn towards zero when they are too few to show it."""
    return rows.sum(axis=0) / (len(rows) + _ZERO_ROWS)


def trust(uses: np.ndarray) -> np.ndarray:
    return np.minimum(uses / TRUSTED_USES, 1).astype(np.float32)


def context_weights(uses: np.ndarray) -> np.ndarray:
    """How much each word says about the topic of those around it."""
    half = max(HALF_WEIGHT_SHARE * uses.sum(), np.median(uses) if len(uses) else 0, 10)
    weights = (half / (half + uses)).astype(np.float32)
    return weights * (weights >= LEAST_WEIGHT)


def is_mark(key: str) -> bool:
    """Punctuation, a sentence end, a URL or a handle; or a symbol too rare to have a vector."""
    return key in ("</s>", "<url>", "<user>") or not any(map(str.isalnum, key))


def mark_vector(mark: str, dimensions: int) -> np.ndarray:
    """A mark needs only to be told from the others, so a code made from its spelling serves in any space."""
    code = hashlib.shake_128(mark.encode(errors="replace")).digest(dimensions)
    return unit(np.frombuffer(code, np.int8) + 0.5)
