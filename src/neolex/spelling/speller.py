"""The dictionary's words that a spelling resembles."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from neolex.english.affixes import prefix_classes, suffix_classes
from neolex.english.inflection import stems
from neolex.english.wordlists import wordlists
from neolex.spelling.habits import with_apostrophe, with_written_ending
from neolex.spelling.index import SpellingIndex, first_letter_edits
from neolex.spelling.splitting import halves
from neolex.spelling.stretching import unstretched

_COMMON = 30_000  # a rarer word is seldom the one that was misspelt, clipped or joined
_LONGEST_AFFIX = 5
_SHORTEST_STEM = 3


class Kin(NamedTuple):
    """The dictionary words that a spelling is related to, or "" where it has none of a kind."""

    lookalike: str  # one edit away
    unstretched: str  # sooo: so
    unspoken: str  # goin: going
    contraction: str  # didnt: didn't
    completion: str  # prob: probably
    left: str  # the two halves of a compound
    right: str
    stem: str  # what is left without a suffix; in the dictionary if any such stem is
    suffix: str  # the suffix's class
    prefix: str  # the class of a prefix that stands before a dictionary word


class Speller:
    def __init__(self) -> None:
        self._standard = wordlists().standard
        self._rank = {word: rank for rank, word in enumerate(wordlists().by_frequency[:_COMMON])}
        self.index = SpellingIndex(sorted(self._rank))

    def kin(self, word: str) -> Kin:
        return Kin(
            self.lookalike(word),
            self._commonest(unstretched(word)),
            self.unspoken(word),
            self.contraction(word),
            self.completion(word),
            *self.halves(word),
            *self.stem(word),
            self.prefix(word),
        )

    def with_other_start(self, word: str) -> list[str]:
        """The common words that one edit of the first letter makes."""
        return [other for other in first_letter_edits(word) if other in self._rank]

    def lookalike(self, word: str) -> str:
        """The commonest word one edit away. In all but the shortest words, an edit spares two letters at one end."""
        found = [*self.index.near(word, 1), *self.with_other_start(word)]
        return self._commonest(other for other in found if other[:2] == word[:2] or other[-2:] == word[-2:])

    def unspoken(self, word: str) -> str:
        return self._first(with_written_ending(word))

    def contraction(self, word: str) -> str:
        return self._commonest(with_apostrophe(word))

    def halves(self, word: str) -> tuple[str, str]:
        """The two words that this one joins. Of several pairs, the one whose rarer half is commonest."""
        rank = self._rank
        return min(halves(word, rank), key=lambda pair: max(rank[pair[0]], rank[pair[1]]), default=("", ""))

    def stem(self, word: str) -> tuple[str, str]:
        """The word without its suffix, and the suffix's class."""
        fallback = ("", "")
        for size in range(min(_LONGEST_AFFIX, len(word) - _SHORTEST_STEM), 0, -1):
            if label := suffix_classes().get(word[-size:]):
                stem = word[:-size]
                if found := self._first(stems(stem)):
                    return found, label
                if label == "plural":
                    fallback = (stem, label)
                elif not fallback[0]:
                    fallback = (stem[:-1] if stem[-1] == stem[-2] else stem, label)
        return fallback

    def prefix(self, word: str) -> str:
        """The class of a prefix that stands before a dictionary word."""
        for size in range(2, min(_LONGEST_AFFIX, len(word) - _SHORTEST_STEM) + 1):
            if word[:size] in prefix_classes() and word[size:] in self._standard:
                return prefix_classes()[word[:size]]
        return ""

    def completion(self, word: str) -> str:
        """The commonest word that starts so, and has at least two letters more."""
        texts = self.index.texts
        longer = texts[bisect_left(texts, word) : bisect_left(texts, word + "~")]
        return self._commonest(other for other in longer if len(other) > len(word) + 1)

    def _first(self, forms: Iterable[str]) -> str:
        return next((form for form in forms if form in self._standard), "")

    def _commonest(self, forms: Iterable[str]) -> str:
        return min((form for form in forms if form in self._rank), key=self._rank.__getitem__, default="")


@cache
def speller() -> Speller:
    return Speller()
