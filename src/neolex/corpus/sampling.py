"""Random samples of uses, for the stages that learn from some of every word's. They take one pass over the corpus."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neolex.corpus.store import END, READABLE, Corpus, Shard

REACH = 4
"""Tokens kept on each side of a use."""


@dataclass(frozen=True)
class Draw:
    """Some uses in one shard. Positions and posts are counted within it."""

    shard: Shard
    terms: np.ndarray
    positions: np.ndarray
    posts: np.ndarray

    @classmethod
    def of(cls, shard: Shard, terms: np.ndarray, positions: np.ndarray, chances: np.ndarray, seed: int) -> Draw:
        """Takes each of these uses with its term's chance. Shards may be drawn from in any order."""
        drawn = np.flatnonzero(np.random.default_rng([seed, shard.first_post]).random(len(terms)) < chances.take(terms))
        return cls(shard, terms[drawn], positions[drawn], shard.starts.searchsorted(positions[drawn], "right") - 1)

    @classmethod
    def of_words(cls, shard: Shard, chances: np.ndarray, seed: int) -> Draw:
        """`chances` has an item for each word of the vocabulary."""
        ids = shard.ids
        positions = np.flatnonzero((chances > 0).take(ids))
        return cls.of(shard, ids[positions], positions, chances, seed)

    def __getitem__(self, which: np.ndarray) -> Draw:
        return Draw(self.shard, self.terms[which], self.positions[which], self.posts[which])

    @property
    def lengths(self) -> np.ndarray:
        """Of each use's post, in tokens."""
        return np.diff(self.shard.starts).astype(np.int32)[self.posts]

    @property
    def odd_length(self) -> np.ndarray:
        lengths = self.lengths
        return (lengths < READABLE[0]) | (lengths > READABLE[1])

    def windows(self, reach: int) -> np.ndarray:
        """(uses, 2 * reach + 1) ids centred on each use, with END beyond its post."""
        starts, offsets = self.shard.starts, np.arange(-reach, reach + 1, dtype=np.int32)
        windows = sliding_window_view(np.pad(self.shard.ids, (reach, reach + 1)), len(offsets))[self.positions]
        first, stop = ((starts[self.posts + side] - self.positions).astype(np.int32)[:, None] for side in (0, 1))
        windows[(offsets < first) | (offsets >= stop)] = END
        return windows


@dataclass(frozen=True)
class Uses:
    """Rows sorted by word; within a word, in random order."""

    words: np.ndarray
    posts: np.ndarray
    windows: np.ndarray  # (rows, 2 * REACH + 1) ids centred on the word; END from the sentence's edge outwards
    awkward: np.ndarray  # a poor example: foreign, very short or very long

    def of(self, word: int) -> slice:
        return slice(*self.words.searchsorted(np.array([word, word + 1], self.words.dtype)).tolist())


def sample_uses(corpus: Corpus, word_ids: Sequence[int] | np.ndarray, k: int, seed: int) -> Uses:
    """Up to k uses of each word."""
    chances, wanted = np.zeros(len(corpus.vocabulary), np.float32), np.asarray(word_ids, np.int64)
    chances[wanted] = 2 * (k + 2) / np.maximum(corpus.vocabulary.counts[wanted], 1)
    found = [(np.zeros(0, np.int64), np.zeros((0, 2 * REACH + 1), np.int32), np.zeros(0, bool))]
    for shard in corpus.shards:
        draw = Draw.of_words(shard, chances, seed)
        windows = draw.windows(REACH)
        for side in (windows[:, REACH:], windows[:, REACH::-1]):
            side *= np.logical_and.accumulate(side != END, axis=1)
        found.append((draw.posts + shard.first_post, windows, shard.foreign[draw.posts] | draw.odd_length))
    posts, windows, awkward = map(np.concatenate, zip(*found, strict=True))
    order = np.random.default_rng(seed).permutation(len(posts))
    order = order[np.argsort(windows[order, REACH], kind="stable")]
    words = windows[order, REACH]
    order = order[np.arange(len(order)) - words.searchsorted(words) < k]
    return Uses(windows[order, REACH], posts[order], windows[order], awkward[order])


def sample_posts(corpus: Corpus, word_ids: Sequence[int] | np.ndarray, k: int, seed: int) -> dict[int, list[int]]:
    """The numbers of up to k posts that hold each word, the most readable first."""
    uses = sample_uses(corpus, word_ids, 2 * k, seed)
    order = np.lexsort((uses.awkward, uses.words))
    posts: dict[int, dict[int, None]] = {int(word): {} for word in word_ids}
    for word, post in zip(uses.words[order].tolist(), uses.posts[order].tolist(), strict=True):
        posts[word][post] = None
    return {word: list(found)[:k] for word, found in posts.items()}
