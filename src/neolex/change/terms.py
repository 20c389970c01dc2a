"""The terms that are tracked: every word, and the runs of words that might be expressions."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numba import njit
from scipy import sparse

from neolex.corpus.store import Corpus, Shard
from neolex.corpus.vocabulary import END, Vocabulary
from neolex.text.tokens import ALNUM, EMOJI, HASHTAG, HYPHENATED, WORD
from neolex.workers import in_order

_FEWEST_PAIR_USES = 8  # fewer can't make a significant rise
_PAIR_ATTRACTION = 3.0  # times chance; low, since "no cap" and "touch grass" are made of common words
_MOST_PAIRS = 20_000_000  # beyond this many, pairs seen once so far are forgotten
_MIX = -0x61C8864680B583EB
_ROW = (1 << 23) - 1
_SLOT_SHIFT = 38


def is_word(vocabulary: Vocabulary) -> np.ndarray:
    """Which tokens count as words in "per million words"."""
    words = np.isin(vocabulary.types, (WORD, ALNUM, HYPHENATED, HASHTAG))
    words[END] = False
    return words


def is_tracked(vocabulary: Vocabulary) -> np.ndarray:
    tracked = is_word(vocabulary) | (vocabulary.types == EMOJI)
    tracked[END] = False
    return tracked


def attracted_pairs(corpus: Corpus, workers: int) -> list[tuple[int, ...]]:
    """Neighbouring words that meet more often than by chance: a wider net than the phrases that get vectors."""
    counts = corpus.vocabulary.counts
    eligible = is_word(corpus.vocabulary) & (counts >= _FEWEST_PAIR_USES)
    size = int(np.flatnonzero(eligible).max(initial=0)) + 1

    def count(shard: Shard) -> sparse.csr_array:
        ids = shard.ids
        usable = eligible[ids]
        at = np.flatnonzero(usable[:-1] & usable[1:])
        keys, uses = np.unique(ids[at].astype(np.int64) << 32 | ids[at + 1], return_counts=True)
        rows = keys.searchsorted(np.arange(size + 1) << 32).astype(np.int32)
        return sparse.csr_array((uses.astype(np.int32), keys.astype(np.int32), rows), (size, size))

    total = sparse.csr_array((size, size), dtype=np.int32)
    for part in in_order(count, corpus.shards, workers):
        total += part
        if total.nnz > _MOST_PAIRS:
            total.data[total.data == 1] = 0
            total.eliminate_zeros()
    total.data[total.data < _FEWEST_PAIR_USES] = 0
    total.eliminate_zeros()
    pairs = total.tocoo()
    chance = counts[pairs.row] * (counts[pairs.col] / max(corpus.tokens, 1))
    keep = pairs.data >= _PAIR_ATTRACTION * chance
    return list(zip(pairs.row[keep].tolist(), pairs.col[keep].tolist(), strict=True))


class Terms:
    """Numbered runs of word ids, and a way to find them in a shard. An empty run is never found."""

    def __init__(self, runs: Sequence[tuple[int, ...]], vocabulary_size: int) -> None:
        self.runs = runs
        self.lengths = np.fromiter(map(len, runs), np.int64, len(runs))
        self._single = np.full(vocabulary_size, -1, np.int32)
        self._tables = []
        for length in np.unique(self.lengths[self.lengths > 0]).tolist():
            numbers = np.flatnonzero(self.lengths == length)
            ids = np.array([runs[number] for number in numbers.tolist()], np.int32)
            if length == 1:
                self._single[ids[:, 0]] = numbers
            else:
                self._tables.append((length, _hash_table(ids), numbers.astype(np.int32)))

    def __len__(self) -> int:
        return len(self.runs)

    def find(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The term and starting position of each use. Uses may overlap."""
        marks = self._single.take(ids)
        positions = [np.flatnonzero(marks >= 0)]
        found = [marks[positions[0]]]
        for length, table, numbers in self._tables:
            rows, at = _look_up(ids, length, table)
            found.append(numbers.take(rows))
            positions.append(at)
        return np.concatenate(found), np.concatenate(positions)


def _hash_table(runs: np.ndarray) -> np.ndarray:
    """An open-addressing table of runs of one length. An entry is the top of a run's hash above its row; 0 is free."""
    hashes = np.zeros(len(runs), np.int64)
    for column in runs.T:
        hashes = (hashes + column + 1) * _MIX
    table = np.zeros(1 << max(14, (3 * len(runs)).bit_length()), np.int64)
    slots, entries = hashes >> _SLOT_SHIFT, hashes & ~_ROW | np.arange(len(runs))
    while len(entries):
        slots %= len(table)
        free = table[slots] == 0
        table[slots[free]] = entries[free]
        waiting = table[slots] != entries
        slots, entries = slots[waiting] + 1, entries[waiting]
    return table


@njit(cache=True, nogil=True)
def _look_up(ids: np.ndarray, length: int, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hashes = np.zeros(max(len(ids) - length + 1, 0), np.int64)
    for offset in range(length):
        for start in range(len(hashes)):
            hashes[start] = (hashes[start] + ids[start + offset] + 1) * _MIX
    rows, starts = np.zeros(len(hashes), np.int64), np.zeros(len(hashes), np.int64)
    for start in range(len(hashes)):  # without a branch, so that the cache misses overlap
        rows[start] = table[hashes[start] >> _SLOT_SHIFT & len(table) - 1]
    size = 0
    for start in range(len(hashes)):
        entry, slot = rows[start], hashes[start] >> _SLOT_SHIFT
        while (entry != 0) & ((entry ^ hashes[start]) & ~_ROW != 0):
            slot += 1
            entry = table[slot & len(table) - 1]
        rows[size], starts[size] = entry & _ROW, start
        size += entry != 0
    return rows[:size], starts[:size]
