"""Meanings that pass from word to word: prolli is prolly is probably, and nerfed means what nerf does.

A word's own meanings and those that it may borrow are weighed together by one more small forest.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from neolex.english.inflection import inflect, uninflect
from neolex.english.wordlists import wordlists
from neolex.labels import KINDS, Kind
from neolex.learning.forests import Forest, sigmoid
from neolex.meanings.guards import may_offer
from neolex.meanings.interpreter import MOST, Meanings
from neolex.meanings.meaning import Meaning
from neolex.meanings.ranking.ranker import shipped_ranker
from neolex.metrics.matching import relaxed

FEATURES = (
    "own",
    "own_best",
    "of_base",
    "base_cosine",
    "through",
    "further",
    "of_informal",
    "plural",
    "kind",
    "standard",
)
_BORROWED = 2  # of a relative's meanings
_FLOOR = 0.02  # the chance that a meaning starts from, at the least

Lookup = Callable[[str], Sequence[Meaning]]
"""An informal word's meanings, and nothing for a standard one."""
Cosine = Callable[[str, str], float]
"""How alike two words are in use, or NaN."""


@dataclass
class Option:
    """A meaning, with its confidence by each route."""

    word: str
    meaning: Meaning
    own_best: float  # the word's surest meaning of its own
    own: float = 0
    of_base: float = 0  # as the meaning of the word's uninflected base
    base_cosine: float = np.nan
    plural: bool = False
    through: float = 0  # as the meaning of an informal word that this one respells or clips, times the chance of that
    further: float = 0  # the first of those two factors
    of_informal: float = 0  # if it is an informal word itself, in that word's best meaning

    @property
    def kind(self) -> int:
        return KINDS.index(self.meaning.kind)

    @property
    def standard(self) -> bool:
        return all(map(wordlists().is_standard, self.meaning.text.split()))


def options(word: str, own: Sequence[Meaning], lookup: Lookup, cosine: Cosine) -> list[Option]:
    """The word's own meanings and those that it may borrow, or nothing if it can borrow none."""
    best = own[0].confidence if own else 0.0
    found = {relaxed(meaning.text): Option(word, meaning, best, meaning.confidence) for meaning in own}

    def borrow(meaning: Meaning, text: str, how: str) -> Option:
        borrowed = replace(meaning, text=text, evidence=(how, *meaning.evidence[:1]), stated=0)
        return found.setdefault(relaxed(text), Option(word, borrowed, best))

    for base, ending in uninflect(word):
        for meaning in lookup(base)[:_BORROWED]:
            if (ending == "s" or " " not in meaning.text) and not meaning.text.endswith(("ing", "ed")):
                option = borrow(meaning, inflect(meaning.text, ending), f"a form of “{base}”")
                if meaning.confidence > option.of_base:
                    option.of_base, option.base_cosine = meaning.confidence, cosine(word, base)
                    option.plural = ending == "s"
    for first in own[:_BORROWED]:
        if first.kind in (Kind.RESPELLING, Kind.CLIPPING) and (further := lookup(first.text)):
            found[relaxed(first.text)].of_informal = further[0].confidence
            option = borrow(further[0], further[0].text, f"a form of “{first.text}”, which means this")
            if (through := first.confidence * further[0].confidence) > option.through:
                option.through, option.further = through, further[0].confidence
    if not any(option.of_base or option.through for option in found.values()):
        return []
    return [option for option in found.values() if option.meaning.text != word]


def features_of(found: Sequence[Option]) -> tuple[np.ndarray, np.ndarray]:
    """A row for each option, and the log odds that the forest's score is added to."""
    rows = np.array([[getattr(option, name) for name in FEATURES] for option in found], np.float32)
    start = np.clip([max(option.own, option.through) for option in found], _FLOOR, 1 - _FLOOR / 10)
    return rows, np.log(start / (1 - start))


def chained(meanings: Meanings, lookup: Lookup, cosine: Cosine, forest: Forest) -> Meanings:
    found = [option for word, own in meanings.items() for option in options(word, own, lookup, cosine)]
    if not found:
        return meanings
    rows, start = features_of(found)
    chances = sigmoid(start + forest.scores(rows)[:, 0])
    weighed: dict[str, list[Meaning]] = {}
    for place in np.argsort(-chances, kind="stable").tolist():
        option, chance = found[place], round(float(chances[place]), 3)
        kept = weighed.setdefault(option.word, [])
        if len(kept) < MOST and may_offer(option.word, option.meaning.text, chance):
            kept.append(replace(option.meaning, confidence=chance))
    return meanings | {word: tuple(kept) for word, kept in weighed.items()}


def followed(word: str, meanings: tuple[Meaning, ...], lookup: Lookup) -> tuple[Meaning, ...]:
    """One word's meanings, with those that it borrows from the informal words that it may stand for."""

    def of_meanings(other: str) -> Sequence[Meaning]:
        return lookup(other) if any(meaning.text == other for meaning in meanings) else ()

    return chained({word: meanings}, of_meanings, lambda first, second: np.nan, shipped_ranker().chains)[word]
