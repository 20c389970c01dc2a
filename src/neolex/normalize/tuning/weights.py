"""The weights of Zalmout et al.'s semantic, lexical and phonetic scores, tuned as in their section 5.1."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from neolex.errors import InputError
from neolex.meanings.reading import Reading
from neolex.meanings.similarity_scores import as_meanings
from neolex.metrics.matching import relaxed
from neolex.normalize.words import Readings, Scored

_STEPS = 20
_CANDIDATES = 10
_PULL = 1e-3  # towards the present weights, only enough to break ties


def fit_weights(
    changes: Iterable[tuple[str, str]], readings: Readings, scored: Scored, present: Sequence[float]
) -> list[float]:
    """The weights, summing to 1, that rank the right candidate first most often. One that is 0 stays 0."""
    start = np.array(present) / sum(present)
    grid = np.array([(a, b, _STEPS - a - b) for a in range(_STEPS + 1) for b in range(_STEPS + 1 - a)]) / _STEPS
    grid = np.vstack([start, grid[~grid[:, start == 0].any(axis=1)]])
    pairs = sorted(changes)
    ranks = []
    for (key, normal), reading in zip(pairs, readings([key for key, _ in pairs], infer=False), strict=True):
        found = _candidates(key, reading, scored) if reading else {}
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


def with_weights(readings: Readings, scored: Scored, weights: Sequence[float]) -> Readings:
    def ranked(key: str, reading: Reading | None) -> Reading | None:
        if reading is None or reading.reviewed or not reading.meanings or reading.meanings[0].source != "inferred":
            return reading
        return replace(reading, meanings=as_meanings(_candidates(key, reading, scored), np.array(weights), _CANDIDATES))

    return lambda keys, infer=True: list(map(ranked, keys, readings(keys, infer=infer)))


def _candidates(key: str, reading: Reading, scored: Scored) -> dict[str, np.ndarray]:
    """The reversed lexicon's, and those that the build made from the word's pieces."""
    return scored(key, [meaning.text for meaning in reading.meanings if meaning.source == "inferred"])
