"""The terms that are tracked: every word, and the runs of words that might be expressions."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from neolex.compiling import njit
from neolex.corpus.vocabulary import END, Vocabulary
from neolex.text.tokens import ALNUM, EMOJI, HASHTAG, HYPHENATED, WORD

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


class Terms:
    """Numbered runs of word ids, and a way to find them in a shard. An empty run is never found."""

    def __init__(self, runs: Sequence[tuple[int, ...]], vocabulary_size: int) -> None:
        self.runs = runs
        lengths = np.fromiter(map(len, runs), np.int64, len(runs))
        self._single = np.full(vocabulary_size, -1, np.int32)
        self._opens = np.zeros(vocabulary_size, np.uint8)  # bit n is set if the word starts a run of n + 1 words
        self._tables = []
        for length in np.unique(lengths[lengths > 0]).tolist():
            numbers = np.flatnonzero(lengths == length)
            ids = np.array([runs[number] for number in numbers.tolist()], np.int32)
            self._opens[ids[:, 0]] |= 1 << length - 1
            if length == 1:
                self._single[ids[:, 0]] = numbers
            else:
                self._tables.append((length, _hash_table(ids), numbers.astype(np.int32)))

    def __len__(self) -> int:
        return len(self.runs)

    def find(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The term and starting position of each use. Uses may overlap."""
        opens = self._opens.take(ids)
        positions = [np.flatnonzero((opens & 1).view(bool))]
        found = [self._single.take(ids.take(positions[0]))]
        for length, table, numbers in self._tables:
            starts = np.flatnonzero(opens[: max(len(ids) - length + 1, 0)] & 1 << length - 1 > 0)
            rows = np.zeros(len(starts), np.int64)
            size = _look_up(ids, length, table, starts, np.zeros_like(rows), rows)
            found.append(numbers.take(rows[:size]))
            positions.append(starts[:size])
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
def _look_up(
    ids: np.ndarray, length: int, table: np.ndarray, starts: np.ndarray, hashes: np.ndarray, rows: np.ndarray
) -> int:
    """Moves the starts of runs in the table to the front, with their rows, and returns how many there are."""
    for at in range(len(starts)):
        for offset in range(length):
            hashes[at] = (hashes[at] + ids[starts[at] + offset] + 1) * _MIX
    for at in range(len(starts)):  # without a branch, so that the cache misses overlap
        rows[at] = table[hashes[at] >> _SLOT_SHIFT & len(table) - 1]
    size = 0
    for at in range(len(starts)):
        entry, slot = rows[at], hashes[at] >> _SLOT_SHIFT
        while (entry != 0) & ((entry ^ hashes[at]) & ~_ROW != 0):
            slot += 1
            entry = table[slot & len(table) - 1]
        rows[size], starts[size] = entry & _ROW, starts[at]
        size += entry != 0
    return size
