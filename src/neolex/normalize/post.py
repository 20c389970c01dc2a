"""One post: its words, its register, and the places in it where something must be decided."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from math import log

import numpy as np

from neolex.ngrams.model import END
from neolex.normalize.choices import Choice
from neolex.normalize.words import EDITABLE, FREE, Word, offsets
from neolex.text import language
from neolex.text.case import LOWER, UPPER
from neolex.text.tokens import WORD

KEEP = -1

# A post's register is its share of casual words, smoothed by what its first letter suggests.
_CASUAL_SHARE = 0.08  # the share in posts that the channel's rates describe
_SMOOTHING = 20  # words
_EXPECTED_IF_CAPITALIZED, _EXPECTED_IF_LOWER = 0.1, 0.6  # casual words among those


@dataclass(slots=True)
class Site:
    """Words `first` up to `stop`, which may be replaced as one."""

    first: int
    stop: int
    choice: Choice
    shift: float = 0.0  # what letter case and register add to every option's log odds
    best: int = KEEP  # the option chosen
    chances: Sequence[float] = ()  # of each option

    @property
    def certainty(self) -> float | None:
        return None if self.shift else self.choice.certainty


class Post:
    def __init__(self, text: str, masked: str, chunks: list[str], groups: list[tuple[Word, ...]]) -> None:
        self.text, self._masked, self._chunks, self._groups = text, masked, chunks, groups
        self.words = list(chain.from_iterable(groups))
        self.open = [(at, word) for at, word in enumerate(self.words) if word.open]
        self.sites: list[Site] = []

    @cached_property
    def _places(self) -> tuple[list[int], list[int]]:
        """Each chunk's offset, and the number of words up to its end."""
        return offsets(self._masked, self._chunks), list(accumulate(map(len, self._groups)))

    def span(self, first: int, stop: int) -> tuple[int, int]:
        starts, counts = self._places
        start = starts[bisect_right(counts, first)] + self.words[first].start
        return start, starts[bisect_right(counts, stop - 1)] + self.words[stop - 1].end

    def is_one_phrase(self, first: int, stop: int) -> bool:
        """Whether only single spaces part these words, so that replacing them loses no markup."""
        start, end = self.span(first, stop)
        words = self.words[first:stop]
        letters = sum(word.end - word.start for word in words)
        spaces = self.text.count(" ", start, end)
        return all(word.hold == FREE for word in words) and end - start - letters == spaces == len(words) - 1

    @cached_property
    def _casual_words(self) -> float:
        first = next((word for word in self.words if word.lexeme.type == WORD), None)
        expected = _EXPECTED_IF_LOWER if first is None or first.case in (LOWER, UPPER) else _EXPECTED_IF_CAPITALIZED
        return expected + sum([word.casual for word in self.words])

    def register(self, at: int) -> float:
        """The log of how much likelier an informal spelling is here than in a casual post, by the other words."""
        return log((self._casual_words - self.words[at].casual) / (len(self.words) + _SMOOTHING) / _CASUAL_SHARE)

    @cached_property
    def uses_apostrophes(self) -> bool:
        return ("'" in self._masked or "’" in self._masked) and any("'" in word.key[1:] for word in self.words)

    @cached_property
    def curls_apostrophes(self) -> bool:
        return "’" in self.text and "'" not in self.text

    @cached_property
    def foreign(self) -> bool:
        votes = [word.lexeme.vote for word in self.words]
        abroad = len(votes) - votes.count(language.NO_VOTE) - votes.count(language.ENGLISH)
        return abroad > 1 and bool(language.are_foreign(np.array(votes), np.array([0, len(votes)]))[0])

    def opens_sentence(self, at: int) -> bool:
        """Whether a capital here says nothing about the word."""
        before = self.words[at - 1].lexeme
        return at == 0 or before.type not in EDITABLE and before.key != "," or before.ids[-1] == END

    def among(self, case: int, at: int) -> bool:
        """Whether the words around this one are all in the same case, as in shouting or in a Title Like This."""
        around = [*self.words[max(at - 3, 0) : at], *self.words[at + 1 : at + 4]]
        cases = [word.case for word in around if word.lexeme.type == WORD and len(word.key) > 1]
        return len(cases) >= (1 if case == UPPER else 3) and all(other == case for other in cases)
