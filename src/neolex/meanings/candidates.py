"""One word's search for meanings: what is known of it, and the candidates found so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neolex.meanings.targets import Targets

Clues = dict[str, Any]
"""Why a candidate was proposed. Names in features.CLUES are numbers for the ranker; the rest are for the evidence."""


@dataclass(frozen=True)
class Observed:
    """What posts show of a word."""

    count: int = 0
    cases: tuple[int, ...] = (0, 0, 0, 0)  # uses inside sentences, by text.case
    windows: np.ndarray | None = None  # (uses, 4): the language model's ids for two tokens before and two after
    found: dict[str, Clues] = field(default_factory=dict)  # candidates that were read off the posts
    vector: np.ndarray | None = None
    topic: np.ndarray | None = None
    company: tuple[np.ndarray, np.ndarray] | None = None  # targets that share its posts, and their log lifts


class Search:
    __slots__ = ("appeal", "found", "form", "observed", "similarity", "targets", "word")

    def __init__(
        self, word: str, observed: Observed, targets: Targets, appeal: np.ndarray, similarity: np.ndarray | None
    ) -> None:
        self.word, self.form = word, word.lstrip("#")
        self.observed, self.targets = observed, targets
        self.appeal = appeal  # for each target: how common it is, and how like the word in use
        self.similarity = similarity  # for each target: the cosine to the word, if that has a vector
        self.found: dict[str, Clues] = {text: dict(clues) for text, clues in observed.found.items()}

    def add(self, text: str, clue: str, value: float = 1, **notes: Any) -> None:
        """Propose a meaning. The first value given for a clue stands, so generators offer their best first."""
        if (clues := self.found.get(text)) is None:
            self.found[text] = {clue: value, **notes}
        elif clue not in clues:
            self.found[text] = {**notes, **clues, clue: value}

    def best(self, among: slice | np.ndarray, most: int) -> list[int]:
        """The most appealing of these targets, best first."""
        appeal = self.appeal[among]
        if len(appeal) > 8 * most + 64:
            top = appeal.argpartition(-most)[-most:]
            top = top[appeal[top].argsort()[::-1]]
        else:
            top = appeal.argsort()[: -most - 1 : -1]
        return (top + among.start if isinstance(among, slice) else among[top]).tolist()

    def best_texts(self, among: slice | np.ndarray, most: int) -> list[str]:
        texts = self.targets.texts
        return [texts[target] for target in self.best(among, most)]
