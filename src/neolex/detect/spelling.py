"""What a word's spelling shares with the dictionary's words."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cache, cached_property
from typing import NamedTuple

from neolex.detect.lists import classes
from neolex.english.wordlists import wordlists
from neolex.spelling.lookalikes import with_other_start, with_same_start

_COMMON = 25_000  # a rarer word is seldom the one that was misspelt, clipped or joined
_RUN = re.compile(r"(.)\1+")
_LONG_RUN = re.compile(r"(.)\1{2,}")
_SPOKEN_ENDINGS = (("in", "ing"), ("n", "ing"), ("a", "er"), ("as", "ers"), ("ah", "er"), ("z", "s"))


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
        common = wordlists().by_frequency[:_COMMON]
        self._rank = dict(zip(common, range(len(common)), strict=True))
        self._contractions = {word.replace("'", ""): word for word in common if "'" in word}
        affixes = [(affix, label) for label, members in classes("affixes").items() for affix in members]
        self._prefixes = {affix: label for affix, label in affixes if label.endswith("prefix")}
        self._suffixes = {affix: label for affix, label in affixes if not label.endswith("prefix")}

    def kin(self, word: str) -> Kin:
        return Kin(
            self.lookalike(word),
            self._unstretched(word),
            self.unspoken(word),
            self.contraction(word),
            self._completion(word),
            *self.halves(word),
            *self.stem(word),
            self.prefix(word),
        )

    def lookalike(self, word: str) -> str:
        """The commonest word one edit away. In all but the shortest words, an edit spares two letters at one end."""
        found = filter(self._rank.__contains__, with_same_start(word, 1) + with_other_start(word))
        alike = [other for other in found if other[:2] == word[:2] or other[-2:] == word[-2:]]
        return min(alike, key=self._rank.__getitem__, default="")

    def unspoken(self, word: str) -> str:
        return self._first([word[: -len(said)] + written for said, written in _SPOKEN_ENDINGS if word.endswith(said)])

    def contraction(self, word: str) -> str:
        return self._contractions.get(word, "")

    def _first(self, forms: list[str]) -> str:
        return next(filter(self._standard.__contains__, forms), "")

    def _unstretched(self, word: str) -> str:
        if not _RUN.search(word):
            return ""
        forms = [_LONG_RUN.sub(r"\1\1", word), _LONG_RUN.sub(r"\1", word), word.rstrip(word[-1]) + word[-1]]
        return min(
            filter(self._rank.__contains__, [*forms, _RUN.sub(r"\1", word)]), key=self._rank.__getitem__, default=""
        )

    @cached_property
    def _alphabetical(self) -> list[str]:
        return sorted(self._rank)

    def _completion(self, word: str) -> str:
        start = bisect_left(self._alphabetical, word)
        longer = self._alphabetical[start : bisect_left(self._alphabetical, word + "~", start)]
        return min((other for other in longer if len(other) > len(word) + 1), key=self._rank.__getitem__, default="")

    def halves(self, word: str) -> tuple[str, str]:
        rank = self._rank
        splits = [(word[:at], word[at:]) for at in range(2, len(word) - 1) if word[:at] in rank and word[at:] in rank]
        return min(splits, key=lambda halves: max(rank[halves[0]], rank[halves[1]]), default=("", ""))

    def stem(self, word: str) -> tuple[str, str]:
        fallback = ("", "")
        for size in range(min(5, len(word) - 3), 0, -1):
            if label := self._suffixes.get(word[-size:]):
                stem = word[:-size]
                undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
                if found := self._first([stem, undoubled, stem + "e", stem.removesuffix("i") + "y"]):
                    return found, label
                if not fallback[0] or label == "plural":
                    fallback = (undoubled if label != "plural" else stem, label)
        return fallback

    def prefix(self, word: str) -> str:
        cuts = (at for at in range(2, min(6, len(word) - 2)) if word[:at] in self._prefixes)
        return next((self._prefixes[word[:at]] for at in cuts if word[at:] in self._standard), "")


@cache
def speller() -> Speller:
    return Speller()
