"""The trained classifier: signals in, a category and its probabilities out."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from neolex.detect.lists import DATA
from neolex.detect.novelty import with_novelty
from neolex.detect.signals import Signals
from neolex.settings import LISTED
from neolex.trees import Forest, softmax


def matrix(signals: Signals, names: Sequence[str]) -> np.ndarray:
    return np.array([signals[name] for name in names], np.float32).T


@dataclass(frozen=True)
class Classifier:
    forest: Forest
    threshold: float
    """The summed probability of the listed categories at which a word is listed: the one with the best F1."""

    def probabilities(self, signals: Signals) -> np.ndarray:
        """(words, categories)."""
        return with_novelty(softmax(self.forest.scores(matrix(signals, self.forest.names))), signals)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Each word's category. Doubt between coinage and variant is no reason to leave a word out."""
        listed, rest = np.hsplit(probabilities, [len(LISTED)])
        return np.where(listed.sum(axis=1) >= self.threshold, listed.argmax(axis=1), len(LISTED) + rest.argmax(axis=1))

    def save(self, folder: Path = DATA) -> None:
        self.forest.save(folder / "forest.npz")
        (folder / "threshold.json").write_text(json.dumps(self.threshold) + "\n")


@cache
def classifier() -> Classifier:
    return Classifier(Forest.load(DATA / "forest.npz"), json.loads((DATA / "threshold.json").read_text()))
