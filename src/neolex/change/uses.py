"""A random sample of each term's uses, with the tokens around them."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neolex.change.cells import Cells
from neolex.change.terms import Terms
from neolex.corpus.sampling import Draw
from neolex.corpus.store import LOWER, Corpus, Shard
from neolex.corpus.vocabulary import END
from neolex.parallel.workers import in_order

REACH = 5
"""Tokens on either side of a use's first word."""

_CAPITAL_BITS = 16


@dataclass(frozen=True)
class Uses:
    """In order of term, at random within a term, and at most one from each post. Foreign posts are left out."""

    terms: np.ndarray
    posts: np.ndarray
    periods: np.ndarray  # or NONE
    communities: np.ndarray  # or NONE
    windows: np.ndarray  # (uses, 2 * REACH + 1) word ids; END beyond the post
    capitals: np.ndarray  # bit n is set if token n has a capital and doesn't open a sentence
    lengths: np.ndarray  # of the post, in tokens
    awkwardness: np.ndarray  # 0 for a good example, and 1 for a very short or long post

    def bounds(self, terms: int) -> np.ndarray:
        """Term t's uses are those from bounds[t] up to bounds[t + 1]."""
        return self.terms.searchsorted(np.arange(terms + 1))

    def capitalized(self, offset: int | np.ndarray = 0) -> np.ndarray:
        return (self.capitals >> (REACH + offset) & 1).astype(bool)

    def __getitem__(self, which: np.ndarray | slice | int) -> Uses:
        return Uses(*(_rows(getattr(self, field.name), which) for field in fields(self)))


def _rows(array: np.ndarray, which: np.ndarray | slice | int) -> np.ndarray:
    return array[which] if isinstance(which, slice | int) or which.dtype == bool else array.take(which, axis=0)


def sample_uses(corpus: Corpus, cells: Cells, terms: Terms, chances: np.ndarray, seed: int, workers: int) -> Uses:
    """Takes each use with its term's chance."""

    def sample(shard: Shard) -> Uses:
        draw = Draw.of(shard, *terms.find(shard.ids), chances, seed)
        _, once = np.unique(draw.terms.astype(np.int64) << 32 | draw.posts, return_index=True)
        draw = draw[once[~shard.foreign[draw.posts[once]]]]
        marked = np.pad((shard.case != LOWER) & (np.roll(shard.ids, 1) != END), (REACH, _CAPITAL_BITS))
        capitals = sliding_window_view(marked, _CAPITAL_BITS)[draw.positions]
        return Uses(
            terms=draw.terms,
            posts=(draw.posts + shard.first_post).astype(np.int32),
            periods=cells.periods_of(shard)[draw.posts],
            communities=cells.communities_of(shard)[draw.posts],
            windows=draw.windows(REACH),
            capitals=np.packbits(capitals.ravel(), bitorder="little").view("<u2"),
            lengths=draw.lengths,
            awkwardness=draw.odd_length.astype(np.uint8),
        )

    return _by_term(list(in_order(sample, corpus.shards, workers)), seed)


def _by_term(parts: list[Uses], seed: int) -> Uses:
    """Each part's rows go straight to their places, since a large corpus's windows take hundreds of megabytes."""
    keys = np.concatenate([part.terms for part in parts]).astype(np.int64) << 32
    keys |= np.random.default_rng(seed).permutation(len(keys))
    places = np.empty(len(keys), np.int32)
    places[np.argsort(keys)] = np.arange(len(keys), dtype=np.int32)
    del keys
    columns = [np.empty((len(places), *column.shape[1:]), column.dtype) for column in vars(parts[0]).values()]
    for part, rows in zip(parts, np.split(places, np.cumsum([len(part.terms) for part in parts[:-1]])), strict=True):
        for column, values in zip(columns, vars(part).values(), strict=True):
            column[rows] = values
    return Uses(*columns)
