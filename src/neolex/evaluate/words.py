"""Scoring detection against labelled words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

from neolex.errors import InputError
from neolex.labels import CATEGORIES, LISTED
from neolex.metrics.detection import Detection
from neolex.tables import read_table
from neolex.text.tokens import key_of

if TYPE_CHECKING:
    from neolex.model import Model

ERROR_FIELDS = ("error", "word", "gold", "predicted", "probability", "count", "reason")


@dataclass(frozen=True)
class WordScores:
    """The scores of detection. `precision`, `recall` and `f1` are for being a coinage, variant or initialism.

    Attributes:
        by_category: The same three scores for each category.
        errors: The words that were wrongly listed or missed, the surest mistakes first.
    """

    listed: Detection
    by_category: dict[str, Detection]
    errors: list[dict[str, Any]]

    @property
    def precision(self) -> float:
        return self.listed.precision

    @property
    def recall(self) -> float:
        return self.listed.recall

    @property
    def f1(self) -> float:
        return self.listed.f1

    def rows(self) -> list[dict[str, Any]]:
        """The scores for being listed, then for each category that is in the gold or was predicted."""
        return [
            {"category": name, "gold": score.found + score.missed, "predicted": score.found + score.wrongly_found}
            | {measure: round(getattr(score, measure), 4) for measure in ("precision", "recall", "f1")}
            for name, score in {"listed": self.listed, **self.by_category}.items()
        ]


def read_categories(path: str | PathLike[str]) -> dict[str, str]:
    """Each word's label, from a table with the columns `word` and `label`."""
    labels: dict[str, str] = {}
    for row in read_table(path, "word|term", "label|category", headerless=True):
        word, label = key_of(row["word"]), row["label"].lower()
        if not word:
            raise InputError("the word is empty", path, row.line)
        if label not in CATEGORIES:
            raise InputError(f"the label {row['label']!r} isn't one of {', '.join(CATEGORIES)}", path, row.line)
        if labels.setdefault(word, label) != label:
            raise InputError(f"{word!r} is labelled both {labels[word]} and {label}; keep one", path, row.line)
    if not labels:
        raise InputError("there are no labelled words", path)
    return labels


def evaluate_words(model: Model, gold: str | PathLike[str] | Mapping[str, str]) -> WordScores:
    """Compare the model's category for each word with a file's, or with a mapping from words to categories."""
    labels = gold if isinstance(gold, Mapping) else read_categories(gold)
    if unknown := set(labels.values()) - set(CATEGORIES):
        raise InputError(f"the label {min(unknown)!r} isn't one of {', '.join(CATEGORIES)}")
    pairs = [(label, model.unreviewed.entry(word)) for word, label in labels.items()]

    def score(*wanted: str) -> Detection:
        return Detection.of((label in wanted for label, _ in pairs), (entry.category in wanted for _, entry in pairs))

    wrong = [(label, entry) for label, entry in pairs if (label in LISTED) != entry.listed]
    wrong.sort(key=lambda pair: (-abs(pair[1].probability - (pair[0] in LISTED)), pair[1].word))
    errors = [
        ("wrongly listed" if e.listed else "missed", e.word, label, e.category, e.probability, e.count, e.reason)
        for label, e in wrong
    ]
    present = {*labels.values(), *(entry.category for _, entry in pairs)}
    return WordScores(
        score(*LISTED),
        {category: score(category) for category in CATEGORIES if category in present},
        [dict(zip(ERROR_FIELDS, error, strict=True)) for error in errors],
    )
