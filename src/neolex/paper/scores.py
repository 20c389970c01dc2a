"""Zalmout et al.'s ranking (sections 4.1 and 4.2), in the trained ranker's place."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from neolex.english.offensive import allowed
from neolex.meanings.candidates import Observed
from neolex.meanings.interpreter import Interpreter, Meanings
from neolex.meanings.ranking.ranker import Ranker
from neolex.meanings.similarity_scores import as_meanings, lexical, phonetic, reversed_neighbours
from neolex.meanings.targets import CANONICAL, Targets
from neolex.spelling.similarity import letters

_MOST_PIECES = 3
_MOST_MEANINGS = 10
_BATCH = 128


class ScoringInterpreter(Interpreter):
    def rank(self, observed: Mapping[str, Observed], ranker: Ranker | None = None) -> Meanings:
        return rank_by_scores(self, list(observed), split=lambda word: [word])


INTERPRETERS: dict[str, type[Interpreter]] = {"trained": Interpreter, "scores": ScoringInterpreter}
"""For each value of the setting `ranking`."""


def rank_by_scores(interpreter: Interpreter, words: Sequence[str], split: Callable[[str], list[str]]) -> Meanings:
    """`split` cuts a word into its BPE pieces, which are normalized one by one."""
    targets, space, weights = interpreter.targets, interpreter.space, np.array(interpreter.settings.score_weights)
    pieces = {word: cut for word in words if 1 < len(cut := split(word)) <= _MOST_PIECES}
    distinct = sorted({piece for cut in pieces.values() for piece in cut})
    options = {
        piece: _piece_options(piece, cosines, targets, weights)
        for piece, cosines in _cosines(interpreter, distinct, space.piece_vector)
    }
    found: Meanings = dict.fromkeys(words, ())
    for word, cosines in _cosines(interpreter, words, space.vector):
        joined = map(" ".join, product(*(options.get(piece, ()) for piece in pieces.get(word, ()))))
        found[word] = as_meanings(_scored(word, cosines, targets, joined), weights, _MOST_MEANINGS)
    return found


def three_scores(interpreter: Interpreter, word: str, also: Sequence[str] = ()) -> dict[str, np.ndarray]:
    """The scores of the word's entries in the reversed lexicon, and of the texts in `also`."""
    for _, cosines in _cosines(interpreter, [word], interpreter.space.vector):
        return _scored(word, cosines, interpreter.targets, also)
    return {}


def _cosines(
    interpreter: Interpreter, keys: Sequence[str], vector_of: Callable[[str], np.ndarray | None]
) -> Iterator[tuple[str, np.ndarray]]:
    """Each key that has a vector, with its cosine to every target."""
    for start in range(0, len(keys), _BATCH):
        vectors = {key: vector for key in keys[start : start + _BATCH] if (vector := vector_of(key)) is not None}
        if vectors:
            yield from zip(vectors, np.array(list(vectors.values())) @ interpreter.target_vectors[:-1].T, strict=True)


def _scored(word: str, cosines: np.ndarray, targets: Targets, also: Iterable[str] = ()) -> dict[str, np.ndarray]:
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


def _piece_options(piece: str, cosines: np.ndarray, targets: Targets, weights: np.ndarray) -> list[str]:
    """Section 4.2: a piece stays if it is canonical, or becomes one of its own best entries."""
    found = _scored(piece, cosines, targets)
    best = sorted((text for text in found if " " not in text), key=lambda text: -found[text] @ weights)[:2]
    stays = len(piece) > 2 and piece in targets.index and targets.facts[targets.index[piece], CANONICAL]
    return [piece, *best] if stays else best
