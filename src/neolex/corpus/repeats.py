"""Sentences, and counting repeated text once, so that bots and copypasta don't make words."""

import numpy as np

from neolex.compiling import njit
from neolex.corpus.vocabulary import END

SHORTEST_REPEAT = 6
"""Words. Different people type the same shorter sentence by chance, and each of them counts."""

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
        most_new = int(np.count_nonzero(ids == END) + np.count_nonzero(roles[ids] == STOP))
        while self._filled + most_new > 0.7 * len(self._table):
            self._table = _doubled(self._table)
        ids, case, starts, added = _drop(ids, case, starts, roles, self._table)
        self._filled += added
        return ids, case, starts


@njit(cache=True, nogil=True)
def _add(table: np.ndarray, key: np.uint64) -> bool:
    slot = np.int64(key >> np.uint64(20)) & (len(table) - 1)
    while table[slot] != 0 and table[slot] != key:
        slot = (slot + 1) & (len(table) - 1)
    new = table[slot] == 0
    table[slot] = key
    return new


@njit(cache=True, nogil=True)
def _doubled(table: np.ndarray) -> np.ndarray:
    larger = np.zeros(2 * len(table), np.uint64)
    for key in table:
        if key:
            _add(larger, key)
    return larger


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
    ids: np.ndarray, case: np.ndarray, starts: np.ndarray, roles: np.ndarray, table: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    new_ids, new_case = np.zeros(2 * len(ids), np.int32), np.zeros(2 * len(ids), np.uint8)
    new_starts = np.zeros(len(starts), np.int64)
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
    return new_ids[:size], new_case[:size], new_starts, added
