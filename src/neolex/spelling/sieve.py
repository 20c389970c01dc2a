"""Searching a list of spellings. Comparing sets of letters first rules most of them out at a fraction of the cost."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA, LCSseq
from rapidfuzz.process import extract

_BITS = 32  # a to z get one each, and other characters share them


class Sieve:
    def __init__(self, texts: Sequence[str]) -> None:
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        letters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
        order = lengths.argsort(kind="stable")
        self._texts, self._lengths = np.array(texts, object)[order], lengths[order].tolist()
        self._sets = np.bitwise_or.reduceat(1 << letters % _BITS, lengths.cumsum() - lengths)[order]

    def near(self, word: str, most: int) -> dict[str, int]:
        """The texts within `most` edits, with their edits. Swapping two neighbouring letters is one.

        An edit adds at most one letter to the set, and takes at most one from it.
        """
        among = slice(bisect_left(self._lengths, len(word) - most), bisect_left(self._lengths, len(word) + most + 1))
        texts = self._texts[among][np.bitwise_count(self._sets[among] ^ _letter_set(word)) <= 2 * most].tolist()
        return {
            text: edits for text, edits, _ in extract(word, texts, scorer=OSA.distance, score_cutoff=most, limit=None)
        }

    def holding(self, word: str) -> list[str]:
        """The texts that have all of the word's letters in order."""
        texts = self._texts[~self._sets & _letter_set(word) == 0].tolist()
        return [
            match[0] for match in extract(word, texts, scorer=LCSseq.similarity, score_cutoff=len(word), limit=None)
        ]


def _letter_set(word: str) -> np.uint32:
    return np.uint32(sum({1 << ord(letter) % _BITS for letter in word}))
