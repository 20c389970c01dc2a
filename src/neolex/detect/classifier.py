"""The trained classifier: signals in, a category and its probabilities out."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from neolex.detect.signals import Signals
from neolex.labels import LISTED
from neolex.learning.forests import Forest, softmax

DATA = Path(__file__).parent / "data"

FORESTS = ("first", "forest", "specialist")
_SPECIALIST_SAY = 0.7  # it is the more accurate, but an average errs less on corpora unlike its own


def matrix(signals: Signals, names: Sequence[str]) -> np.ndarray:
    return np.array([signals[name] for name in names], np.float32).T


@dataclass(frozen=True)
class Classifier:
    first: Forest
    """A first opinion, without vectors or meanings. Those of a word's neighbours are evidence for the others."""
    forest: Forest
    """Scores the eight categories, from any amount of evidence."""
    specialist: Forest
    """Gives the log odds of being listed, for words with vectors only. Spared the poorer cases, it is sharper."""
    threshold: float
    """The summed probability of the listed categories at which a word is listed: the one with the best F1."""

    def probabilities(self, signals: Signals) -> np.ndarray:
        """(words, categories)."""
        rows, rich = matrix(signals, self.forest.names), signals["embedded"] > 0
        scores = self.forest.scores(rows).astype(np.float64)
        listed, rest = (np.logaddexp.reduce(part, axis=1) for part in np.hsplit(scores[rich], [len(LISTED)]))
        correction = self.specialist.scores(rows[rich])[:, 0] - (listed - rest)
        scores[rich, : len(LISTED)] += _SPECIALIST_SAY * correction[:, None]
        return softmax(scores)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Each word's category. Doubt between coinage and variant is no reason to leave a word out."""
        listed, rest = np.hsplit(probabilities, [len(LISTED)])
        return np.where(listed.sum(axis=1) >= self.threshold, listed.argmax(axis=1), len(LISTED) + rest.argmax(axis=1))

    def save(self) -> None:
        """Replace the package's classifier."""
        for name in FORESTS:
            getattr(self, name).save(DATA / f"{name}.npz")
        (DATA / "threshold.json").write_text(json.dumps(self.threshold) + "\n")


@cache
def classifier() -> Classifier:
    first, forest, specialist = (Forest.load(DATA / f"{name}.npz") for name in FORESTS)
    return Classifier(first, forest, specialist, json.loads((DATA / "threshold.json").read_text()))
