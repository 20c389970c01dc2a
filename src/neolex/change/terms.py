"""The terms that are tracked: every word, and the runs of words that might be expressions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from neolex.change.records import NONE
from neolex.corpus.vocabulary import COUNTED, END, Vocabulary
from neolex.parallel.compiling import njit
from neolex.text.tokens import EMOJI

Run = tuple[int, ...]

LONGEST = 5
"""Words in a run. A table of runs has this many columns of word ids, and NONE after a run's end."""

_MIX = -0x61C8864680B583EB  # 2 ** 64 over the golden ratio, with which no two pairs of word ids hash alike
_SLOT_SHIFT = 36  # a hash's best bits are its highest
_AHEAD = 512  # slots fetched at once, which stay in the cache until they are compared


def is_word(vocabulary: Vocabulary) -> np.ndarray:
    """Which tokens count as words in "per million words"."""
    words = np.isin(vocabulary.types, COUNTED)
    words[END] = False
    return words


def is_tracked(vocabulary: Vocabulary) -> np.ndarray:
    tracked = is_word(vocabulary) | (vocabulary.types == EMOJI)
    tracked[END] = False
    return tracked


def padded(ids: np.ndarray) -> np.ndarray:
    """A table of runs from (runs, length) word ids."""
    return np.pad(ids.astype(np.int32), ((0, 0), (0, LONGEST - ids.shape[1])), constant_values=NONE)


def table_of(runs: Sequence[Run]) -> np.ndarray:
    return np.array([run + (NONE,) * (LONGEST - len(run)) for run in runs], np.int32).reshape(-1, LONGEST)


class Terms:
    """A way to find a table's runs in a shard. An empty run is never found."""

    def __init__(self, runs: np.ndarray, vocabulary_size: int, terms: np.ndarray | None = None) -> None:
        """`terms` gives each run's term. Without it, a term's number is its row."""
        terms = np.arange(len(runs)) if terms is None else terms
        self._size, lengths = int(terms.max(initial=-1)) + 1, np.count_nonzero(runs != NONE, axis=1)
        self._single = np.full(vocabulary_size, NONE, np.int32)
        self._opens = np.zeros(vocabulary_size, np.uint8)  # bit n is set if the word starts a run of n + 1 words
        self._tables: list[tuple[int, np.ndarray]] = []
        for length in np.unique(lengths[lengths > 0]).tolist():
            numbers, ids = terms[lengths == length], runs[lengths == length, :length]
            self._opens[ids[:, 0]] |= 1 << length - 1
            if length == 1:
                self._single[ids[:, 0]] = numbers
            else:
                self._tables += [(length, table) for table in _hash_tables(ids, numbers)]

    def __len__(self) -> int:
        return self._size

    def find(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The term and starting position of each use. Uses may overlap."""
        positions = [self._starts(ids, 1)]
        found = [self._single.take(ids.take(positions[0]))]
        for length, table in self._tables:
            starts = self._starts(ids, length)
            terms = np.empty_like(starts)
            size = _look_up(ids, length, table, starts, np.empty_like(starts), terms)
            found.append(terms[:size].astype(np.int32))
            positions.append(starts[:size])
        return np.concatenate(found), np.concatenate(positions)

    def _starts(self, ids: np.ndarray, length: int) -> np.ndarray:
        """The positions of the words that start some run of this length."""
        starts = np.empty(len(ids), np.int64)
        return starts[: _openings(ids, self._opens, length, starts)]


def _hash_tables(runs: np.ndarray, numbers: np.ndarray) -> Iterator[np.ndarray]:
    """Tables of runs of one length. It takes a second one if a run belongs to two terms."""
    hashes = np.zeros(len(runs), np.int64)
    for column in runs.T:
        hashes = (hashes + column + 1) * _MIX
    while len(hashes):
        distinct = np.unique(hashes, return_index=True)[1]
        yield _hash_table(hashes[distinct], numbers[distinct])
        hashes, numbers = np.delete(hashes, distinct), np.delete(numbers, distinct)


def _hash_table(hashes: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """An open-addressing table. A slot is (hash, term), and the term NONE marks a free one."""
    table = np.full((1 << max(14, (3 * len(hashes)).bit_length()), 2), NONE, np.int64)
    slots = hashes >> _SLOT_SHIFT
    while len(numbers):
        slots %= len(table)
        free = np.flatnonzero(table[slots, 1] == NONE)
        placed = free[np.unique(slots[free], return_index=True)[1]]
        table[slots[placed], 0], table[slots[placed], 1] = hashes[placed], numbers[placed]
        slots, hashes, numbers = np.delete(slots, placed) + 1, np.delete(hashes, placed), np.delete(numbers, placed)
    return table


@njit(cache=True, nogil=True)
def _openings(ids: np.ndarray, opens: np.ndarray, length: int, starts: np.ndarray) -> int:
    size = 0
    for at in range(len(ids) - length + 1):
        starts[size] = at
        size += opens[ids[at]] >> length - 1 & 1
    return size


@njit(cache=True, nogil=True)
def _look_up(
    ids: np.ndarray, length: int, table: np.ndarray, starts: np.ndarray, hashes: np.ndarray, terms: np.ndarray
) -> int:
    """Moves the starts of runs in the table to the front, with their terms, and returns how many there are."""
    last = len(table) - 1
    for at in range(len(starts)):
        hashes[at] = 0
        for offset in range(length):
            hashes[at] = (hashes[at] + ids[starts[at] + offset] + 1) * _MIX
    size = 0
    for first in range(0, len(starts), _AHEAD):
        stop = min(first + _AHEAD, len(starts))
        for at in range(first, stop):  # without a branch, so that the cache misses overlap
            terms[at] = table[hashes[at] >> _SLOT_SHIFT & last, 1]
        for at in range(first, stop):
            term, slot = terms[at], hashes[at] >> _SLOT_SHIFT & last
            while (term != NONE) & (table[slot, 0] != hashes[at]):
                slot = slot + 1 & last
                term = table[slot, 1]
            terms[size], starts[size] = term, starts[at]
            size += term != NONE
    return size
