"""How much evidence a rise or fall needs, with the false discovery rate measured by shuffling the periods."""

from __future__ import annotations

import numpy as np
from numba.extending import register_jitable

from neolex.change import rises
from neolex.change.spill import Spill
from neolex.parallel.compiling import njit
from neolex.parallel.workers import in_order

FALSE_DISCOVERY_RATE = 0.05

_MOST_SHUFFLES = 40  # twice the fewest that can show a lone rise to be true
_SETTLED = 0.9  # shuffling stops once this share of the possible discoveries are sure
_QUICK_ROWS = 600_000  # shuffling stops after this many rows in all, once anything is certain
_ROWS_AT_ONCE = 10_000

register_jitable(rises.rise_evidence)
compiled_scan = njit(cache=True, nogil=True)(rises.scan)


def bars(changes: np.ndarray, counts: np.ndarray | Spill, words: np.ndarray, seed: int, workers: int) -> list[float]:
    """The evidence that a rise needs, and a fall, given all the counts that were tested and the changes found in them.

    Each bar is the lowest at which shuffled periods yield at most a twentieth as many as the true order does. Few
    discoveries need many shuffles to show that; thousands need one.
    """
    ranked = [-np.sort(-evidence[evidence > 0]) for evidence in (changes["rise"], changes["fall"])]
    false = [np.zeros(len(evidence)) for evidence in ranked]
    found = [np.inf, np.inf]
    for shuffles in range(1, _MOST_SHUFFLES + 1):
        chance = np.sort(-_by_chance(counts, words, (seed, shuffles), workers))
        settled = True
        for side, evidence in enumerate(ranked):
            false[side] += chance.searchsorted(-evidence, side="right")
            sure, possible = (_discoveries(false[side] + doubt, shuffles) for doubt in (1, 0))
            found[side] = float(evidence[sure - 1]) if sure else np.inf
            settled &= sure >= _SETTLED * possible
        if settled or (shuffles * len(counts) >= _QUICK_ROWS and min(found) < np.inf):
            break
    return found


def _by_chance(counts: np.ndarray | Spill, words: np.ndarray, seed: tuple[int, int], workers: int) -> np.ndarray:
    """The evidence for a rise in each row, with its periods shuffled."""

    def scan(first: int) -> np.ndarray:
        random = np.random.default_rng([*seed, first])
        rows = np.ascontiguousarray(counts[first : first + _ROWS_AT_ONCE], np.float32)
        order = random.permuted(np.tile(np.arange(len(words)), (len(rows), 1)), axis=1)
        return compiled_scan(rows, words.astype(np.float64), order)[:, 0]

    return np.concatenate([np.zeros(0), *in_order(scan, range(0, len(counts), _ROWS_AT_ONCE), workers)])


def _discoveries(false: np.ndarray, shuffles: int) -> int:
    allowed = FALSE_DISCOVERY_RATE * shuffles * np.arange(1, len(false) + 1)
    return int(np.flatnonzero(false <= allowed).max(initial=-1)) + 1
