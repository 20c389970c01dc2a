"""Precision, recall and F1 of a yes-or-no decision."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Detection:
    """A score whose denominator is empty is 0."""

    found: int  # true positives
    wrongly_found: int
    missed: int

    @classmethod
    def of(cls, gold: Iterable[bool], predicted: Iterable[bool]) -> Detection:
        cells = Counter(zip(map(bool, gold), map(bool, predicted), strict=True))
        return cls(cells[True, True], cells[False, True], cells[True, False])

    @property
    def precision(self) -> float:
        return self.found / max(self.found + self.wrongly_found, 1)

    @property
    def recall(self) -> float:
        return self.found / max(self.found + self.missed, 1)

    @property
    def f1(self) -> float:
        return 2 * self.found / max(2 * self.found + self.wrongly_found + self.missed, 1)
