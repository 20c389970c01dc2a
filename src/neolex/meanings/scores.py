"""Zalmout et al.'s three similarity scores (section 4.1) and their reversed nearest-neighbour lexicon.

The paper lists each canonical form's N nearest neighbours and reverses the lists. A word is on a form's list exactly
when their cosine reaches the form's radius, the cosine to its Nth neighbour, so only radii are stored.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from neolex.english.offensive import allowed
from neolex.meanings.meaning import Meaning
from neolex.meanings.targets import CANONICAL, RADIUS, Targets
from neolex.spelling.similarity import letters, sound

if TYPE_CHECKING:
    from neolex.vectors.space import Space

_BLOCK = 256
MOST_PIECES = 3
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


def scored(word: str, cosines: np.ndarray, targets: Targets, also: Iterable[str] = ()) -> dict[str, np.ndarray]:
    """The word's entries in the reversed lexicon, and the texts in `also`, each with its three scores.

    A text that has no vector of its own takes the mean of its words' cosines.
    """
    index = targets.index
    listed = [targets.texts[i] for i in reversed_neighbours(cosines, targets).tolist()]
    known = [text for text in also if all(part in index for part in text.split(" "))]
    texts = [text for text in dict.fromkeys(listed + known) if text != word and allowed(word, text)]
    if not texts:
        return {}
    semantic = [cosines[index[t]] if t in index else cosines[[index[part] for part in t.split()]].mean() for t in texts]
    same, joined = [word] * len(texts), list(map(letters, texts))
    return dict(zip(texts, np.array([semantic, lexical(same, joined), phonetic(same, joined)]).T, strict=True))


def piece_options(piece: str, cosines: np.ndarray, targets: Targets, weights: np.ndarray) -> list[str]:
    """Section 4.2: a piece stays if it is canonical, or becomes one of its own best entries."""
    found = scored(piece, cosines, targets)
    best = sorted((text for text in found if " " not in text), key=lambda text: -found[text] @ weights)[:2]
    stays = len(piece) > 2 and piece in targets.index and targets.facts[targets.index[piece], CANONICAL]
    return [piece, *best] if stays else best


def as_meanings(found: dict[str, np.ndarray], weights: np.ndarray, most: int) -> tuple[Meaning, ...]:
    """Ranked by the weighted mean of the scores, which stands in for confidence but isn't calibrated."""
    total = {text: float(np.clip(scores @ weights / weights.sum(), 1e-3, 1)) for text, scores in found.items()}
    meanings = []
    for text in sorted(total, key=lambda text: -total[text])[:most]:
        semantic, spelt, sounded = found[text]
        kind = "compound" if spelt == 1 and " " in text else "respelling" if spelt >= 0.2 else "novel"
        evidence = f"semantic {semantic:.2f}, lexical {spelt:.2f}, phonetic {sounded:.2f} (Zalmout et al.'s scores)"
        meanings.append(Meaning(text, round(total[text], 3), kind, (evidence,)))
    return tuple(meanings)
