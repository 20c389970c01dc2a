"""Every distinct token of a corpus, with its counts."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from neolex.corpus.blocks import mapped
from neolex.text.tokens import ALNUM, HASHTAG, HYPHENATED, WORD

END = 0
"""The id of "</s>", which closes every sentence."""

COUNTED = (WORD, ALNUM, HYPHENATED, HASHTAG)
"""The types of token that count as words in "per million words"."""

_ARRAYS = ("counts", "english", "types", "cases", "standard")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]  # by falling count, after END
    counts: np.ndarray
    english: np.ndarray  # uses in posts that aren't foreign
    types: np.ndarray  # the token types of text.tokens
    cases: np.ndarray  # (words, 4): uses by text.case, leaving out those that open a sentence
    standard: np.ndarray  # in the dictionary

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def count(self, word: str) -> int:
        return int(self.counts[self.index[word]]) if word in self.index else 0

    def subset(self, keep: np.ndarray) -> Vocabulary:
        """The words with these ids, numbered afresh."""
        return Vocabulary([self.words[i] for i in keep.tolist()], *(getattr(self, name)[keep] for name in _ARRAYS))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "words.txt").write_bytes("\n".join(self.words).encode())
        for name in _ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))

    @classmethod
    def load(cls, folder: Path) -> Vocabulary:
        words = (folder / "words.txt").read_bytes().decode().split("\n")
        return cls(words, *(mapped(folder / f"{name}.npy") for name in _ARRAYS))


@dataclass(frozen=True, eq=False)
class WholeVocabulary:
    """The true counts: of the vocabulary's words under the same ids, then of those only in quotations or code."""

    words: list[str]
    counts: np.ndarray
    types: np.ndarray

    def save(self, folder: Path, vocabulary: Vocabulary) -> None:
        (folder / "more_words.txt").write_bytes("".join(f"{word}\n" for word in self.words[len(vocabulary) :]).encode())
        np.save(folder / "whole_counts.npy", self.counts)
        np.save(folder / "whole_types.npy", self.types)

    @classmethod
    def load(cls, folder: Path, vocabulary: Vocabulary) -> WholeVocabulary:
        words = vocabulary.words + (folder / "more_words.txt").read_bytes().decode().split("\n")[:-1]
        return cls(words, np.load(folder / "whole_counts.npy"), np.load(folder / "whole_types.npy"))
