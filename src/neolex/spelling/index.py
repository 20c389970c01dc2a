"""The index of near spellings. Swapping two neighbouring letters counts as one edit."""

from bisect import bisect_left
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np
from rapidfuzz.distance import OSA, LCSseq
from rapidfuzz.process import extract

LAST_CHARACTER = "\U0010ffff"
_BITS = 32  # a to z get one each, and other characters share them


class SpellingIndex:
    """Searches the texts that share a word's first letter, which is rarely the one that is wrong."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts  # in alphabetical order
        self._sieves: dict[str, _Sieve] = {}

    def near(self, word: str, most: int) -> dict[str, int]:
        """The texts within `most` edits, with their edits."""
        return self._sieve(word[0]).near(word, most) if word else {}

    def holding(self, word: str) -> list[str]:
        """The texts that have all of the word's letters in order."""
        return self._sieve(word[0]).holding(word) if word else []

    def _sieve(self, first: str) -> "_Sieve":
        if first not in self._sieves:
            start, stop = bisect_left(self.texts, first), bisect_left(self.texts, first + LAST_CHARACTER)
            self._sieves[first] = _Sieve(self.texts[start:stop])
        return self._sieves[first]


def first_letter_edits(word: str) -> list[str]:
    """Every string, a word or not, that changing, adding, dropping or swapping the first letter makes."""
    forms = [letter + rest for rest in (word[1:], word) for letter in ascii_lowercase]
    forms += [word[1:], word[1:2] + word[:1] + word[2:]]
    return [form for form in forms if form and form[0] != word[:1]]


class _Sieve:
    """Comparing sets of letters first rules most texts out at a fraction of the cost."""

    def __init__(self, texts: Sequence[str]) -> None:
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        letters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
        order = lengths.argsort(kind="stable")
        self._texts, self._lengths = np.array(texts, object)[order], lengths[order].tolist()
        self._sets = np.bitwise_or.reduceat(1 << letters % _BITS, lengths.cumsum() - lengths)[order]

    def near(self, word: str, most: int) -> dict[str, int]:
        """An edit adds at most one letter to the set, and takes at most one from it."""
        among = slice(bisect_left(self._lengths, len(word) - most), bisect_left(self._lengths, len(word) + most + 1))
        texts = self._texts[among][np.bitwise_count(self._sets[among] ^ _letter_set(word)) <= 2 * most].tolist()
        return {
            text: edits for text, edits, _ in extract(word, texts, scorer=OSA.distance, score_cutoff=most, limit=None)
        }

    def holding(self, word: str) -> list[str]:
        texts = self._texts[~self._sets & _letter_set(word) == 0].tolist()
        return [
            match[0] for match in extract(word, texts, scorer=LCSseq.similarity, score_cutoff=len(word), limit=None)
        ]


def _letter_set(word: str) -> np.uint32:
    return np.uint32(sum({1 << ord(letter) % _BITS for letter in word}))
