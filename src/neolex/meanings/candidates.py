"""One word's search for meanings: what is known of it, and the candidates found so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from neolex.english.affixes import Affix
from neolex.meanings.clues import Clue, Clues
from neolex.meanings.targets import Targets
from neolex.ngrams.model import LanguageModel


class Derivation(NamedTuple):
    affix: Affix
    base: str  # as the word has it
    template: str  # of the paraphrase


@dataclass(slots=True)
class Candidate:
    """Why a text may be the word's meaning, and how the word was made from it."""

    clues: Clues = field(default_factory=dict)
    core: tuple[str, ...] = ()  # the known words that it rests on, if they aren't simply its own
    halves: tuple[str, ...] = ()  # of a blend
    derivation: Derivation | None = None

    def has(self, *clues: Clue) -> bool:
        """Whether it has any of these."""
        return not self.clues.keys().isdisjoint(clues)

    def absorb(self, other: Candidate) -> None:
        """Take from another wording of the same meaning whatever this one lacks."""
        self.clues = other.clues | self.clues
        self.core = self.core or other.core
        self.halves = self.halves or other.halves
        self.derivation = self.derivation or other.derivation


@dataclass(frozen=True)
class Observed:
    """What posts show of a word."""

    count: int = 0
    cases: tuple[int, ...] = (0, 0, 0, 0)  # uses inside sentences, by text.case
    windows: np.ndarray | None = None  # (uses, 4): the language model's ids for two tokens before and two after
    found: dict[str, Clues] = field(default_factory=dict)  # candidates that were read off the posts
    vector: np.ndarray | None = None
    topic: np.ndarray | None = None
    cooccurring: tuple[np.ndarray, np.ndarray] | None = None  # targets that share its posts, and their log lifts
    spellings: tuple[str, ...] = ()  # of a hashtag, with its capitals


class Search:
    __slots__ = ("appeal", "found", "form", "model", "nearest", "observed", "similarity", "targets", "word")

    def __init__(
        self,
        word: str,
        observed: Observed,
        targets: Targets,
        model: LanguageModel,
        appeal: np.ndarray,
        similarity: np.ndarray | None,
    ) -> None:
        self.word, self.form = word, word.lstrip("#")
        self.observed, self.targets, self.model = observed, targets, model
        self.appeal = appeal  # for each target: how common it is, and how like the word in use
        self.similarity = similarity  # for each target: the cosine to the word, if that has a vector
        self.nearest = np.zeros(0, np.int64)  # the targets that are most like it in use
        self.found: dict[str, Candidate] = {text: Candidate(dict(clues)) for text, clues in observed.found.items()}

    def add(self, text: str, clue: Clue, value: float = 1, details: Candidate | None = None) -> None:
        """Propose a meaning. The first value given for a clue stands, so generators offer their best first."""
        candidate = self.found.get(text)
        if candidate is None:
            candidate = self.found[text] = details or Candidate()
        elif details and clue not in candidate.clues:
            candidate.absorb(details)
        candidate.clues.setdefault(clue, value)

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
