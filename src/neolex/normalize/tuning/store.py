"""The tuning part of a model: what `tune` learnt."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

from neolex.learning.forests import Forest
from neolex.normalize.tuning.conventions import Conventions
from neolex.normalize.tuning.rules import Rule

_TABLES, _TREES = "conventions.json", "reader.npz"


@dataclass(frozen=True)
class Tuning:
    """All but the trees are plain counts, which hold whatever signals the reader has."""

    word_list: dict[str, dict[str, int]] = field(default_factory=dict)  # pairs given without context
    rules: list[Rule] = field(default_factory=list)
    conventions: Conventions = field(default_factory=lambda: Conventions({}, {}, {}, {}))
    forest: Forest | None = None  # names its signals, so new ones don't disturb it
    score_weights: list[float] | None = None  # all that the paper's presets tune

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for earlier in folder.iterdir():
            earlier.unlink()
        tables = {
            "word_list": self.word_list,
            "rules": self.rules,
            "conventions": vars(self.conventions),
            "score_weights": self.score_weights,
        }
        (folder / _TABLES).write_text(json.dumps(tables), "ascii")
        if self.forest:
            self.forest.save(folder / _TREES)

    @classmethod
    def load(cls, folder: Path) -> Tuning:
        """An untuned model's is empty."""
        if not folder.exists():
            return cls()
        tables = json.loads((folder / _TABLES).read_bytes())
        forest = Forest.load(folder / _TREES) if (folder / _TREES).exists() else None
        conventions = Conventions(**tables["conventions"])
        return cls(tables["word_list"], tables["rules"], conventions, forest, tables["score_weights"])
