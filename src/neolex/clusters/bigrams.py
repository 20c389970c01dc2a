"""How often each word follows each other, which is all that Brown clustering needs of a corpus."""

from __future__ import annotations

from dataclasses import dataclass
from operator import add
from pathlib import Path

import numpy as np
from scipy import sparse

from neolex.corpus.store import END, Corpus
from neolex.corpus.totals import folded
from neolex.errors import InputError
from neolex.parallel.workers import in_order

OTHER = "<other words>"
"""Stands for every word that is too rare to keep. It is the last word."""

SHAREABLE_COUNT = 5
"""In a model without examples, rarer pairs are not kept: a chain of them could spell out a post."""


@dataclass(frozen=True, eq=False)
class Bigrams:
    words: list[str]  # "</s>", the kept tokens by falling count, then OTHER
    counts: sparse.csr_array  # [first word, second word]

    @classmethod
    def load(cls, folder: Path) -> Bigrams:
        if not (folder / "bigrams.npz").exists():
            raise InputError("this model keeps no bigram counts; for Brown clustering, build one from your own posts")
        words = (folder / "bigram_words.txt").read_bytes().decode().split("\n")
        return cls(words, sparse.csr_array(sparse.load_npz(folder / "bigrams.npz")))

    def save(self, folder: Path) -> None:
        (folder / "bigram_words.txt").write_bytes("\n".join(self.words).encode())
        sparse.save_npz(folder / "bigrams.npz", self.counts)

    @property
    def uses(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    def without_rare_pairs(self) -> Bigrams:
        """Each word of a rare pair is counted as standing beside OTHER, so the words' own counts stay the same."""
        common = self.counts.copy()
        common.data[common.data < SHAREABLE_COUNT] = 0
        common.eliminate_zeros()
        rare = self.counts - common
        words, other = np.arange(len(self.words) - 1), np.full(len(self.words) - 1, len(self.words) - 1)
        totals = np.concatenate([rare.sum(axis=1)[:-1], rare.sum(axis=0)[:-1]]).astype(common.dtype)
        pooled = sparse.csr_array((totals, (np.r_[words, other], np.r_[other, words])), common.shape)
        return Bigrams(self.words, common + pooled)


def count_bigrams(corpus: Corpus, keep: np.ndarray, workers: int) -> Bigrams:
    """`keep` says which words of the vocabulary are counted under their own names."""
    kept = np.union1d([END], np.flatnonzero(keep))
    size = len(kept) + 1
    numbers = np.full(len(corpus.vocabulary), size - 1)
    numbers[kept] = np.arange(len(kept))

    def count(ids: np.ndarray) -> sparse.csr_array:
        second = numbers[ids]
        pairs, counts = np.unique(np.roll(second, 1) << 32 | second, return_counts=True)  # a shard ends in END
        starts = pairs.searchsorted(np.arange(size + 1) << 32).astype(np.int32)
        return sparse.csr_array((counts.astype(np.uint32), pairs.astype(np.int32), starts), (size, size))

    total = folded(in_order(count, (shard.ids for shard in corpus.shards), workers), add, lambda counts: counts.nnz)
    return Bigrams([corpus.vocabulary.words[i] for i in kept.tolist()] + [OTHER], total)
