"""Finding the phrases of a text whose initials spell given words."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from neolex.corpus.vocabulary import Vocabulary
from neolex.english.function_words import function_words
from neolex.parallel.compiling import njit
from neolex.text.tokens import HYPHENATED, WORD

LONGEST = 6
"""Letters in an initialism, and words in its phrase."""

_BASE = 27
_COMPOUNDS_AMONG, _HALVES_AMONG = 60_000, 20_000  # the commonest words
_NO_WAY = -1
_SLOTS = 1 << 16


def code_of(letters: str) -> int:
    """Letters from a to z as the digits of a number, so that adding one is arithmetic."""
    code = 0
    for letter in letters:
        code = code * _BASE + ord(letter) - ord("a") + 1
    return code


@dataclass(frozen=True, eq=False)
class Initials:
    """Each token id has up to two ways to add to an initialism: *keyboard* gives k or kb, and *of* o or nothing."""

    codes: np.ndarray  # (2, ids): the letters of each way, or _NO_WAY
    shifts: np.ndarray  # (2, ids): _BASE to the power of their number
    small: np.ndarray  # whether a token is one that titles leave in lower case
    dangles: np.ndarray  # whether it can't end a phrase

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Initials:
        codes = np.full((2, len(vocabulary)), _NO_WAY, np.int32)
        shifts = np.ones((2, len(vocabulary)), np.int32)
        small, dangles = np.zeros((2, len(vocabulary)), bool)
        optional, dangling = function_words("optional_in_phrase"), function_words("dangling")
        halves = {word for word in vocabulary.words[:_HALVES_AMONG] if len(word) > 2} - function_words("false_half")
        usable = np.isin(vocabulary.types, (WORD, HYPHENATED)) & ((vocabulary.counts > 1) | vocabulary.standard)
        for number in np.flatnonzero(usable).tolist():
            word = vocabulary.words[number]
            ways = [word[0]]
            if word in optional:
                ways.append("")
            elif "-" in word:
                ways.append("".join(part[:1] for part in word.split("-"))[:3])
            elif number < _COMPOUNDS_AMONG:
                cuts = [at for at in range(3, len(word) - 2) if word[:at] in halves and word[at:] in halves]
                ways += [word[0] + word[at] for at in cuts[-1:]]
            small[number], dangles[number] = word in optional, word in dangling
            for way, letters in enumerate(ways):
                if all("a" <= letter <= "z" for letter in letters):
                    codes[way, number], shifts[way, number] = code_of(letters), _BASE ** len(letters)
        return cls(codes, shifts, small, dangles)

    def find(self, ids: np.ndarray, sought: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every phrase that spells one of the sought codes: its start, its length, and which code it spells."""
        beginnings = np.unique([sought // _BASE**dropped for dropped in range(LONGEST)])
        may_begin = np.zeros(_SLOTS, bool)
        may_begin[beginnings % _SLOTS] = True
        starts, lengths, spelt = _find(ids, self.codes, self.shifts, self.dangles, may_begin, sought).T
        return starts, lengths, spelt


@njit(cache=True, nogil=True)
def _find(
    ids: np.ndarray,
    codes: np.ndarray,
    shifts: np.ndarray,
    dangles: np.ndarray,
    may_begin: np.ndarray,
    sought: np.ndarray,
) -> np.ndarray:
    """`may_begin` is a hash table that rules out most codes with which no sought one begins."""
    which = {sought[number]: number for number in range(len(sought))}
    found = []
    spelt = np.zeros((LONGEST + 1, 2**LONGEST), np.int64)  # the ways to spell the first so many words
    for start in range(len(ids)):
        ways = 1
        for length in range(1, min(LONGEST, len(ids) - start) + 1):
            token, longer_ways = ids[start + length - 1], 0
            for way in range(2):
                if codes[way, token] == _NO_WAY:
                    continue
                for earlier in range(ways):
                    code = spelt[length - 1, earlier] * shifts[way, token] + codes[way, token]
                    if 0 < code < _BASE**LONGEST and may_begin[code % _SLOTS]:
                        spelt[length, longer_ways] = code
                        longer_ways += 1
                        if code > _BASE and not dangles[token] and code in which:
                            found.append((start, length, which[code]))
            ways = longer_ways
            if not ways:
                break
    table = np.zeros((len(found), 3), np.int64)
    for row in range(len(found)):
        table[row] = found[row]
    return table
