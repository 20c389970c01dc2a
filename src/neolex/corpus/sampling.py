"""Random samples of words' uses, taken in one pass."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neolex.corpus.store import END, READABLE, Corpus

REACH = 4
"""Tokens kept on each side of a use."""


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
    random = np.random.default_rng(seed)
    chance = np.zeros(len(corpus.vocabulary), np.float32)
    wanted = np.asarray(word_ids, np.int64)
    chance[wanted] = 2 * (k + 2) / np.maximum(corpus.vocabulary.counts[wanted], 1)
    is_wanted = chance > 0
    found = [(np.zeros(0, np.int64), np.zeros((0, 2 * REACH + 1), np.int32), np.zeros(0, bool))]
    for shard in corpus.shards:
        ids, starts = shard.ids, shard.starts
        at = np.flatnonzero(is_wanted[ids])
        at = at[random.random(len(at)) < chance[ids[at]]]
        post = starts.searchsorted(at, "right") - 1
        length = starts[post + 1] - starts[post]
        windows = ids.take(at[:, None] + np.arange(-REACH, REACH + 1), mode="wrap")
        for side in (windows[:, REACH:], windows[:, REACH::-1]):
            side *= np.logical_and.accumulate(side != END, axis=1)
        awkward = shard.foreign[post] | (length < READABLE[0]) | (length > READABLE[1])
        found.append((post + shard.first_post, windows, awkward))
    posts, windows, awkward = map(np.concatenate, zip(*found, strict=True))
    order = random.permutation(len(posts))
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
