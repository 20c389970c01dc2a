"""Scores for lexical normalization, token by token (van der Goot et al. 2021)."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class TokenScores:
    """A wrong edit of a token that needed one counts against both precision and recall."""

    tokens: int
    needed: int  # tokens that the gold changes
    changed: int  # tokens that we change
    right: int  # of those, as the gold does
    spoilt: int  # of those, where the gold changes nothing

    @classmethod
    def of(cls, rows: Iterable[tuple[str, str, str]]) -> TokenScores:
        """From each token's raw, gold and predicted form.

        >>> TokenScores.of([("u", "you", "you"), ("r", "are", "r"), ("ok", "ok", "ok")]).err
        0.5
        """
        tokens = needed = changed = right = spoilt = 0
        for raw, gold, predicted in rows:
            tokens += 1
            needed += gold != raw
            changed += predicted != raw
            right += predicted == gold != raw
            spoilt += predicted != gold == raw
        return cls(tokens, needed, changed, right, spoilt)

    @property
    def err(self) -> float | None:
        """Error reduction rate: (accuracy - leave-as-is accuracy) / (1 - leave-as-is accuracy). None without errors."""
        return _ratio(self.right - self.spoilt, self.needed)

    @property
    def precision(self) -> float | None:
        return _ratio(self.right, self.changed)

    @property
    def recall(self) -> float | None:
        return _ratio(self.right, self.needed)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.right, self.changed + self.needed)


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
