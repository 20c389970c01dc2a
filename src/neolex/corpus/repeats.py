"""Sentences, and counting repeated text once, so that bots and copypasta don't make words."""

import numpy as np

from neolex.corpus.vocabulary import END
from neolex.parallel.compiling import njit

SHORTEST_REPEAT = 6
"""Words. Different people type the same shorter sentence by chance, and each of them counts."""

_FULLEST = 0.75  # of the table; beyond it, probing slows sharply

OTHER, LETTERS, STOP = range(3)
"""A token's role here: STOP ends a sentence."""


class Repeats:
    """Remembers a 64-bit hash of each long line and sentence, in a table that doubles as it fills."""

    def __init__(self) -> None:
        self._table = np.zeros(1 << 12, np.uint64)
        self._filled = 0

    def drop(
        self, ids: np.ndarray, case: np.ndarray, starts: np.ndarray, roles: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The same posts without text seen before, and with one END after each sentence."""
        self._make_room(2 * len(ids) // SHORTEST_REPEAT)  # a word is in one line and one sentence
        new_ids, new_case = np.zeros(2 * len(ids), np.int32), np.zeros(2 * len(ids), np.uint8)
        new_starts = np.zeros_like(starts)
        self._filled += _drop(ids, case, starts, roles, self._table, new_ids, new_case, new_starts)
        return new_ids[: new_starts[-1]], new_case[: new_starts[-1]], new_starts

    def _make_room(self, more: int) -> None:
        if (needed := int((self._filled + more) / _FULLEST)) >= len(self._table):
            old, self._table = self._table, np.zeros(1 << needed.bit_length(), np.uint64)
            _add_all(self._table, old)


@njit(cache=True, nogil=True)
def _add(table: np.ndarray, key: np.uint64) -> bool:
    slot = np.int64(key >> np.uint64(20)) & (len(table) - 1)
    while table[slot] != 0 and table[slot] != key:
        slot = (slot + 1) & (len(table) - 1)
    new = table[slot] == 0
    table[slot] = key
    return new


@njit(cache=True, nogil=True)
def _add_all(table: np.ndarray, keys: np.ndarray) -> None:
    for key in keys:
        if key:
            _add(table, key)


@njit(cache=True, nogil=True)
def _scan(ids: np.ndarray, start: int, roles: np.ndarray, stop: int) -> tuple[int, np.uint64]:
    """The end of the line, or of the sentence if `stop` is STOP, and its hash, which is 0 if it is short."""
    key, words, end = np.uint64(1), 0, start
    while ids[end] != END:
        role = roles[ids[end]]
        if role != STOP:
            key = (key ^ np.uint64(ids[end])) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
        words += role == LETTERS
        end += 1
        if role == stop:
            break
    return end, key if words >= SHORTEST_REPEAT else np.uint64(0)


@njit(cache=True, nogil=True)
def _drop(
    ids: np.ndarray,
    case: np.ndarray,
    starts: np.ndarray,
    roles: np.ndarray,
    table: np.ndarray,
    new_ids: np.ndarray,
    new_case: np.ndarray,
    new_starts: np.ndarray,
) -> int:
    """Fills in the last three arrays, and returns how many hashes it added to the table."""
    size = added = 0
    for post in range(len(starts) - 1):
        at = starts[post]
        while at < starts[post + 1]:
            line_end, line = _scan(ids, at, roles, np.int64(-1))
            if line == 0 or _add(table, line):
                added += line != 0
                while at < line_end:
                    end, sentence = _scan(ids, at, roles, np.int64(STOP))
                    if sentence == 0 or sentence == line or _add(table, sentence):
                        added += sentence != 0 and sentence != line
                        for token in range(at, end):
                            new_ids[size], new_case[size] = ids[token], case[token]
                            size += 1
                        size += 1
                    at = end
            at = line_end + 1
        new_starts[post + 1] = size
    return added
