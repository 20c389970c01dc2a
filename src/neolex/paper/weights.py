"""The weights of Zalmout et al.'s semantic, lexical and phonetic scores, tuned as in their section 5.1."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from neolex.errors import InputError
from neolex.meanings.similarity_scores import as_meanings
from neolex.metrics.matching import relaxed
from neolex.senses.candidates import Term
from neolex.senses.vocabulary import Terms

Scored = Callable[[str, Sequence[str]], dict[str, np.ndarray]]
"""The three scores for a word's candidates, and for the further texts given."""

_STEPS = 20
_CANDIDATES = 10
_PULL = 1e-3  # towards the present weights, only enough to break ties


def fit_weights(
    changes: Iterable[tuple[str, str]], terms: Terms, scored: Scored, present: Sequence[float]
) -> list[float]:
    """The weights, summing to 1, that rank the right candidate first most often. One that is 0 stays 0."""
    start = np.array(present) / sum(present)
    grid = np.array([(a, b, _STEPS - a - b) for a in range(_STEPS + 1) for b in range(_STEPS + 1 - a)]) / _STEPS
    grid = np.vstack([start, grid[~grid[:, start == 0].any(axis=1)]])
    pairs = sorted(changes)
    ranks = []
    for (_, normal), term in zip(pairs, terms([key for key, _ in pairs]), strict=True):
        found = _candidates(term, scored) if term else {}
        right = np.array([relaxed(text) == relaxed(normal) for text in found])
        if right.any():
            totals = np.array(list(found.values())) @ grid.T
            ranks.append(1 + (totals[~right] >= totals[right].max(axis=0)).sum(axis=0))
    if not ranks:
        raise InputError("no annotated word has its answer among this model's candidates, so no weights can be tuned")
    merit = (
        (np.array(ranks) == 1).sum(axis=0) + (1 / np.array(ranks)).mean(axis=0) - _PULL * abs(grid - start).sum(axis=1)
    )
    return grid[merit.argmax()].round(3).tolist()


def with_weights(terms: Terms, scored: Scored, weights: Sequence[float]) -> Terms:
    def ranked(term: Term | None) -> Term | None:
        if term is None or term.reviewed or not term.meanings or term.meanings[0].source != "inferred":
            return term
        meanings = as_meanings(_candidates(term, scored), np.array(weights), _CANDIDATES)
        return Term.of(term.word, term.category, term.informal, term.uses, meanings)

    return lambda words: list(map(ranked, terms(words)))


def _candidates(term: Term, scored: Scored) -> dict[str, np.ndarray]:
    """The reversed lexicon's, and those that the build made from the word's pieces."""
    return scored(term.word, [meaning.text for meaning in term.meanings if meaning.source == "inferred"])
