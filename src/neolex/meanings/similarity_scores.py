"""Zalmout et al.'s three similarity scores (section 4.1) and their reversed nearest-neighbour lexicon.

The paper lists each canonical form's N nearest neighbours and reverses the lists. A word is on a form's list exactly
when their cosine reaches the form's radius, the cosine to its Nth neighbour, so only radii are stored.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from neolex.labels import Kind
from neolex.meanings.meaning import Meaning
from neolex.meanings.targets import CANONICAL, RADIUS, Targets
from neolex.spelling.similarity import sound

if TYPE_CHECKING:
    from neolex.vectors.space import Space

_BLOCK = 256
_SLACK = 2e-3  # radii are stored at half precision


def lexical(words: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """Equation 2: LCSR (equation 3) over edit distance. The paper leaves equal strings undefined; they score 1."""
    ratio = cpdist(words, others, scorer=LCSseq.normalized_similarity)
    return ratio / np.maximum(cpdist(words, others, scorer=Levenshtein.distance), 1)


def phonetic(words: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """Equation 4: 1 less the edit distance of the Metaphone codes, over the longer string's length."""
    edits = cpdist(list(map(sound, words)), list(map(sound, others)), scorer=Levenshtein.distance)
    return 1 - edits / np.maximum(np.maximum(list(map(len, words)), list(map(len, others))), 1)


def radii(vectors: np.ndarray, space: Space, neighbours: int, sample: int | None) -> np.ndarray:
    """Each vector's cosine to its Nth neighbour in the space, estimated from an even sample of it if one is given."""
    step = max(len(space) // sample, 1) if sample else 1
    others = space.rows(np.arange(0, len(space), step))
    rank = min(round(neighbours / step) + 1, len(others))  # a key is its own nearest neighbour
    found = [
        np.partition(vectors[start : start + _BLOCK] @ others.T, -rank, axis=1)[:, -rank].copy()
        for start in range(0, len(vectors), _BLOCK)
    ]
    return np.concatenate([np.zeros(0, np.float32), *found])


def reversed_neighbours(cosines: np.ndarray, targets: Targets) -> np.ndarray:
    """The canonical targets that count a word, with these cosines to them (equation 1), among their nearest."""
    near = np.flatnonzero(cosines >= targets.facts[:, RADIUS] - _SLACK)
    return near[targets.facts[near, CANONICAL] > 0]


def as_meanings(found: dict[str, np.ndarray], weights: np.ndarray, most: int) -> tuple[Meaning, ...]:
    """Ranked by the weighted mean of the scores, which stands in for confidence but isn't calibrated."""
    total = {text: float(np.clip(scores @ weights / weights.sum(), 1e-3, 1)) for text, scores in found.items()}
    meanings = []
    for text in sorted(total, key=lambda text: -total[text])[:most]:
        semantic, spelt, sounded = found[text]
        kind = Kind.COMPOUND if spelt == 1 and " " in text else Kind.RESPELLING if spelt >= 0.2 else Kind.NOVEL
        evidence = f"semantic {semantic:.2f}, lexical {spelt:.2f}, phonetic {sounded:.2f} (Zalmout et al.'s scores)"
        meanings.append(Meaning(text, round(total[text], 3), kind.value, (evidence,)))
    return tuple(meanings)
