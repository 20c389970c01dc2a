"""What general English knows about a word: the dictionary, larger lists, names and frequencies."""

from __future__ import annotations

import gzip
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from zlib import crc32

import numpy as np
import Stemmer

DATA = Path(__file__).parent / "data"

DICTIONARY_LEVEL = 60
"""The largest SCOWL size that is the dictionary. From 70 up, obscure words hide slang of the same spelling (doggo)."""

LEVEL, NAME_LEVEL, ABBREVIATION, ZIPF, FOREIGN_ZIPF, FAMILY = range(6)
ZIPF_SCALE = 20


def read_rows(path: Path) -> list[list[str]]:
    """The cells of each line of a shipped table, without its comments."""
    return [line.split("\t") for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]


def word_hash(word: str) -> int:
    return crc32(word.encode("utf-8", "replace"))


class WordLists:
    """A million words' facts, keyed by 32-bit hash so that they open at once. One string in 3,000 collides."""

    def __init__(self) -> None:
        self._hashes = np.asarray(np.load(DATA / "word_hashes.npy", mmap_mode="r"))
        self._facts = np.asarray(np.load(DATA / "word_facts.npy", mmap_mode="r"))
        self._hash_view, self._fact_view = self._hashes.data, self._facts.data

    @cached_property
    def by_frequency(self) -> list[str]:
        """The dictionary, commonest first."""
        return gzip.decompress((DATA / "dictionary.txt.gz").read_bytes()).decode().split("\n")

    @cached_property
    def standard(self) -> frozenset[str]:
        """The dictionary: lower-case words and contractions, without names or possessives."""
        return frozenset(self.by_frequency)

    def is_standard(self, word: str) -> bool:
        """Whether this is a dictionary word, or the possessive or contraction of one."""
        standard = self.standard
        if word in standard:
            return True
        base, apostrophe, clitic = word.rpartition("'")
        return bool(apostrophe) and clitic in ("s", "ll", "d", "ve", "re") and base in standard

    def facts(self, words: Sequence[str]) -> np.ndarray:
        """A row for each word, with the columns LEVEL to FAMILY (of the language where it is commonest, from 1)."""
        hashes = np.fromiter(map(word_hash, words), np.uint32, len(words))
        at = np.minimum(self._hashes.searchsorted(hashes), len(self._hashes) - 1)
        facts = (self._facts[at] * (self._hashes[at] == hashes)[:, None]).astype(np.float32)
        facts[:, ZIPF:FAMILY] /= ZIPF_SCALE
        return facts

    def _fact(self, word: str, column: int) -> int:
        key = word_hash(word)
        at = bisect_left(self._hash_view, key, 0, len(self._hashes) - 1)
        return self._fact_view[at, column] if self._hash_view[at] == key else 0

    def level(self, word: str) -> int:
        """The smallest SCOWL size (10 to 95) that lists the word, or 0. WordNet's words count as 70."""
        return self._fact(word, LEVEL)

    def name_level(self, word: str) -> int:
        """The same for the word as a name."""
        return self._fact(word, NAME_LEVEL)

    def zipf(self, word: str) -> float:
        """log10 of uses per billion words of English, or 0."""
        return self._fact(word, ZIPF) / ZIPF_SCALE

    def foreign_zipf(self, word: str) -> float:
        """The highest Zipf frequency in another language of the Latin alphabet, or 0 if that is under 3."""
        return self._fact(word, FOREIGN_ZIPF) / ZIPF_SCALE


@cache
def wordlists() -> WordLists:
    return WordLists()


def stem(word: str) -> str:
    """The Snowball stem."""
    return Stemmer.Stemmer("english", 0).stemWord(word)
