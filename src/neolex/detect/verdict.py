"""What neolex says a word is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from neolex.labels import CATEGORIES, LISTED, Category
from neolex.meanings.guards import doubted_for_a_name
from neolex.meanings.meaning import Meaning


@dataclass(frozen=True)
class Verdict:
    """`category` is the likeliest listed one if `listed` passes the threshold, and else the likeliest of the rest."""

    category: str
    probabilities: dict[str, float]
    reason: str

    @classmethod
    def certain(cls, category: str, reason: str) -> Verdict:
        """A verdict that follows from a rule, not from weighing evidence."""
        return cls(str(category), {other: float(other == category) for other in CATEGORIES}, reason)

    @property
    def listed(self) -> float:
        """The chance that the word belongs in the lexicon."""
        return sum(self.probabilities[category] for category in LISTED)

    @property
    def informal(self) -> float:
        """The chance that it stands for something that standard English writes another way."""
        return self.listed + self.probabilities[Category.TYPO]

    def weigh(self, meanings: Sequence[Meaning]) -> Sequence[Meaning]:
        """The word's inferred meanings, given what it is."""
        if self.category != Category.NAME:
            return meanings
        return doubted_for_a_name(meanings, self.probabilities[Category.NAME])
