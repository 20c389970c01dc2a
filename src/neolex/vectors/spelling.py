"""Subword evidence: a word is drawn towards commoner ones that share both its character n-grams and its contexts.

fastText gives every word the average of its n-grams, so *thin* borrows from *think*. Weighting each lender by how well
its contexts agree keeps those apart, and needs no table of n-grams in the model.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from neolex.vectors.rows import unit

LENDER_USES = 30
"""A rarer word's own vector is too unsure to lend."""
MOST_LENDERS = 60_000

# A lender's log weight is these times the n-gram cosine, the context cosine and log(uses / 1000), less the threshold.
# Borrowing nothing weighs 1. They were chosen on training/meanings.tsv.
SPELLING_WEIGHT = 13.0
CONTEXT_WEIGHT = 11.0
FREQUENCY_WEIGHT = 0.5
THRESHOLD = 12.5
ASSUMED_COSINE = 0.55
"""Stands in for the context cosine as far as a vector is short, which is to say unsure."""

_BUCKET_BITS = 9
_LETTERS = 24
_BATCH = 512


class Lenders:
    """The common keys of a space, by first letter: nearly every respelling, clipping and inflection keeps it."""

    def __init__(self, keys: Sequence[str], uses: np.ndarray, vectors: Callable[[np.ndarray], np.ndarray]) -> None:
        self._keys, self._uses, self._vectors = keys, uses, vectors
        common = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses >= LENDER_USES), MOST_LENDERS)]
        self._ids = {letter: common[places] for letter, places in _by_letter([keys[i] for i in common.tolist()])}
        self._tables: dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}

    def pull(self, words: Sequence[str], uses: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """For each word, the weighted mean of its lenders: nearly a unit vector if one fits well, and short if none."""
        pulls = np.zeros_like(vectors)
        for letter, group in _by_letter(words):
            if letter not in self._ids:
                continue
            grams, lent, lender_uses = self._table(letter)
            bias = (FREQUENCY_WEIGHT * np.log(lender_uses / 1000) - THRESHOLD).astype(np.float32)
            for start in range(0, len(group), _BATCH):
                batch = group[start : start + _BATCH]
                top = np.count_nonzero(lender_uses > uses[batch].min())
                scores = (SPELLING_WEIGHT * ngrams([words[i] for i in batch.tolist()])) @ grams[:top].T
                scores += (CONTEXT_WEIGHT * vectors[batch]) @ lent[:top].T
                scores += bias[:top]
                scores += CONTEXT_WEIGHT * ASSUMED_COSINE * (1 - np.linalg.norm(vectors[batch], axis=1, keepdims=True))
                weights = np.exp(scores, out=scores)
                weights *= lender_uses[:top] > uses[batch, None]
                pulls[batch] = weights @ lent[:top] / (1 + weights.sum(axis=1, keepdims=True))
        return pulls

    def _table(self, letter: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if letter not in self._tables:
            ids = self._ids[letter]
            self._tables[letter] = ngrams([self._keys[i] for i in ids.tolist()]), self._vectors(ids), self._uses[ids]
        return self._tables[letter]


def ngrams(words: Sequence[str]) -> np.ndarray:
    """Unit rows that mark each word's runs of one to four characters, hashed into columns with random signs."""
    padded = np.array([f"<{_letters(word)[: _LETTERS - 2]}>" for word in words], f"<U{_LETTERS}")
    codes = padded.view(np.uint32).reshape(len(words), _LETTERS)
    marks = np.zeros((len(words), 1 << _BUCKET_BITS), np.float32)
    hashes = np.zeros_like(codes)
    for length in range(4):
        last = codes[:, length:]
        hashes = (hashes[:, : last.shape[1]] ^ last) * np.uint32(0x9E3779B1)
        hashes = (hashes ^ hashes >> 15) * np.uint32(0x85EBCA6B)
        rows, places = np.nonzero(last)
        found = hashes[rows, places]
        marks[rows, found >> (32 - _BUCKET_BITS)] = np.where(found >> 12 & 1, 1, -1)
    return unit(marks)


def _letters(key: str) -> str:
    return key.lstrip("#").replace(" ", "").replace("-", "").replace("'", "")


def _by_letter(words: Sequence[str]) -> list[tuple[str, np.ndarray]]:
    groups = defaultdict(list)
    for number, word in enumerate(words):
        groups[word.lstrip("#'")[:1]].append(number)
    return [(letter, np.array(group)) for letter, group in groups.items() if letter.isalnum()]
