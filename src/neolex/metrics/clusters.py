"""The measures of Hwang, Frey and McKeown (2020), each beside what chance would give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import dataclass
from math import exp

import numpy as np


@dataclass(frozen=True)
class Overlap:
    """Precision and recall, averaged within each cluster."""

    sizes: np.ndarray
    precision: np.ndarray
    recall: np.ndarray

    def by_word(self) -> tuple[float, float]:
        """Every word weighs the same."""
        precision, recall = np.average([self.precision, self.recall], axis=1, weights=self.sizes)
        return float(precision), float(recall)

    def by_cluster(self) -> tuple[float, float]:
        """Every cluster weighs the same."""
        return float(self.precision.mean()), float(self.recall.mean())


def overlap(clusters: Sequence[Sequence[str]], related: Mapping[str, Set[str]]) -> Overlap:
    """Equations 1 and 2. A word's gold cluster is the word itself and all that is related to it, clustered or not."""
    precision, recall = [], []
    for words in clusters:
        members = set(words)
        gold = [related[word] | {word} for word in words]
        hits = np.array([len(members & each) for each in gold])
        precision.append(hits.mean() / len(members))
        recall.append(np.mean(hits / [len(each) for each in gold]))
    return Overlap(np.array([len(words) for words in clusters]), np.array(precision), np.array(recall))


def chance_overlap(clusters: Sequence[Sequence[str]], related: Mapping[str, Set[str]]) -> Overlap:
    """The exact expectation of `overlap` when the same words are dealt at random into clusters of the same sizes.

    It is far above zero, because a word counts as related to itself: at least k / words for precision.
    """
    words = {word for cluster in clusters for word in cluster}
    others = [related[word] - {word} for word in sorted(words)]
    reachable = np.array([len(words & each) for each in others])
    gold_sizes = np.array([len(each) + 1 for each in others])
    sizes = np.array([len(cluster) for cluster in clusters])
    together = (sizes - 1) / max(len(words) - 1, 1)  # the chance that a given other word is in the same cluster
    precision = (1 + together * reachable.mean()) / sizes
    return Overlap(sizes, precision, np.mean(1 / gold_sizes) + together * np.mean(reachable / gold_sizes))


def cluster_split_score(words: int, subclusters: int) -> float:
    """Equation 3. What the paper calls the number of splits is the number of subclusters: 1 for an intact cluster.

    >>> round(cluster_split_score(3, 2), 3)
    0.818
    """
    return 1 / (1 + exp(-words / subclusters))


def fleiss_kappa(answers: Sequence[Sequence[Hashable]]) -> float | None:
    """Agreement beyond chance (Fleiss 1971), given each item's answers.

    It is defined for equally many answers an item, so only the items with the commonest number (over one) count.
    It is None if there are none, or if all their answers are the same.
    """
    numbers = Counter(len(item) for item in answers if len(item) > 1)
    judges = max(numbers, key=lambda number: (numbers[number], number), default=None)
    tallies = [Counter(item) for item in answers if len(item) == judges]
    overall = sum(tallies, Counter())
    if len(overall) < 2:
        return None
    observed = np.mean([sum(n * (n - 1) for n in t.values()) / (t.total() * (t.total() - 1)) for t in tallies])
    expected = sum((n / overall.total()) ** 2 for n in overall.values())
    return float((observed - expected) / (1 - expected))
