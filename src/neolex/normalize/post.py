"""One post: its words, its register, and the places in it where something must be decided."""

from __future__ import annotations

from collections.abc import Sequence
from math import log

from msgspec import Struct

from neolex.ngrams.model import END
from neolex.normalize.choices import Choice
from neolex.normalize.words import EDITABLE, FREE, Word
from neolex.text.case import LOWER, UPPER
from neolex.text.tokens import WORD

KEEP = -1

# A post's register is its share of casual words, smoothed by what its first letter suggests.
_CASUAL_SHARE = 0.08  # the share in posts that the channel's rates describe
_SMOOTHING = 20  # words
_EXPECTED_IF_CAPITALIZED, _EXPECTED_IF_LOWER = 0.1, 0.6  # casual words among those


class Site(Struct, gc=False):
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


class Post(Struct, gc=False):
    text: str
    words: list[Word]
    offsets: Sequence[int]  # of each word's chunk
    foreign: bool
    open: list[int]  # the words that may need a decision
    joins: list[int]  # the words that may make a longer site with the next
    sites: list[Site]
    # Each of these is worked out when first needed.
    _casual_words: float = 0.0
    _apostrophes: bool | None = None
    _curled: bool | None = None

    def span(self, first: int, stop: int) -> tuple[int, int]:
        return self.offsets[first] + self.words[first].start, self.offsets[stop - 1] + self.words[stop - 1].end

    def is_one_phrase(self, first: int, stop: int) -> bool:
        """Whether only single spaces part these words, so that replacing them loses no markup."""
        start, end = self.span(first, stop)
        words = self.words[first:stop]
        letters = sum(word.end - word.start for word in words)
        spaces = self.text.count(" ", start, end)
        return all(word.hold == FREE for word in words) and end - start - letters == spaces == len(words) - 1

    def register(self, at: int) -> float:
        """The log of how much likelier an informal spelling is here than in a casual post, by the other words."""
        if not self._casual_words:
            first = next((word.case for word in self.words if word.lexeme.type == WORD), LOWER)
            expected = _EXPECTED_IF_LOWER if first in (LOWER, UPPER) else _EXPECTED_IF_CAPITALIZED
            self._casual_words = expected + sum([word.casual for word in self.words])
        return log((self._casual_words - self.words[at].casual) / (len(self.words) + _SMOOTHING) / _CASUAL_SHARE)

    @property
    def uses_apostrophes(self) -> bool:
        if self._apostrophes is None:
            text = self.text
            self._apostrophes = ("'" in text or "’" in text) and any("'" in word.key[1:] for word in self.words)
        return self._apostrophes

    @property
    def curls_apostrophes(self) -> bool:
        if self._curled is None:
            self._curled = "’" in self.text and "'" not in self.text
        return self._curled

    def opens_sentence(self, at: int) -> bool:
        """Whether a capital here says nothing about the word."""
        before = self.words[at - 1].lexeme
        return at == 0 or before.type not in EDITABLE and before.key != "," or before.ids[-1] == END

    def among(self, case: int, at: int) -> bool:
        """Whether the words around this one are all in the same case, as in shouting or in a Title Like This."""
        around = [*self.words[max(at - 3, 0) : at], *self.words[at + 1 : at + 4]]
        cases = [word.case for word in around if word.lexeme.type == WORD and len(word.key) > 1]
        return len(cases) >= (1 if case == UPPER else 3) and all(other == case for other in cases)
