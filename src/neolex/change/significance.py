"""How much evidence a rise or fall needs, with the false discovery rate measured by shuffling the periods."""

from __future__ import annotations

import numpy as np
from numba.extending import register_jitable

from neolex.change import rises
from neolex.change.mix import Mix
from neolex.change.spill import Spill
from neolex.parallel.compiling import njit
from neolex.parallel.workers import in_order

FALSE_DISCOVERY_RATE = 0.05

_MOST_SHUFFLES = 40  # twice the fewest that can show a lone rise to be true
_SETTLED = 0.9  # shuffling stops once this share of the possible discoveries are sure
_QUICK_ROWS = 600_000  # shuffling stops after this many rows in all, once anything is certain
_ROWS_AT_ONCE = 10_000

register_jitable(rises.rise_evidence)
register_jitable(forceinline=True)(rises.neighbour)
compiled_scan = njit(cache=True, nogil=True)(rises.scan)


def tested_rows(counts: np.ndarray, leanings: np.ndarray, changes: np.ndarray) -> np.ndarray:
    """What shuffling needs of each term: its damped posts by period, its leanings in the mix, and its true evidence."""
    return np.column_stack([counts, leanings, np.maximum(changes["rise"], changes["fall"])]).astype(np.float32)


def bars(changes: np.ndarray, counts: np.ndarray | Spill, mix: Mix, seed: int, workers: int) -> list[float]:
    """The evidence that a rise needs, and a fall, given all the counts that were tested and the changes found in them.

    `counts` has the rows of `tested_rows`.

    Each bar is the lowest at which shuffled periods yield at most a twentieth as many as the true order does. Few
    discoveries need many shuffles to show that; thousands need one. A term that passes a bar in the true order isn't
    counted when it passes it in a shuffle too, since its high periods were real, and have merely met again.
    """
    ranked = [-np.sort(-evidence[evidence > 0]) for evidence in (changes["rise"], changes["fall"])]
    false = [np.zeros(len(evidence)) for evidence in ranked]
    found = [np.inf, np.inf]
    for shuffles in range(1, _MOST_SHUFFLES + 1):
        chance, both = np.sort(-_by_chance(counts, mix, (seed, shuffles), workers))
        settled = True
        for side, evidence in enumerate(ranked):
            false[side] += chance.searchsorted(-evidence, side="right") - both.searchsorted(-evidence, side="right")
            sure, possible = (_discoveries(false[side] + doubt, shuffles) for doubt in (1, 0))
            found[side] = float(evidence[sure - 1]) if sure else np.inf
            settled &= sure >= _SETTLED * possible
        if settled or (shuffles * len(counts) >= _QUICK_ROWS and min(found) < np.inf):
            break
    return found


def _by_chance(counts: np.ndarray | Spill, mix: Mix, seed: tuple[int, int], workers: int) -> np.ndarray:
    """The evidence for a rise in each row, with its periods shuffled; and the lesser of that and its true evidence."""

    def scan(first: int) -> np.ndarray:
        random = np.random.default_rng([*seed, first])
        rows, leanings, true = np.hsplit(counts[first : first + _ROWS_AT_ONCE], [mix.words.shape[1], -1])
        order = random.permuted(np.tile(np.arange(rows.shape[1]), (len(rows), 1)), axis=1)
        chance = compiled_scan(np.ascontiguousarray(rows), mix.volumes(leanings), order)[:, 0]
        return np.stack([chance, np.minimum(chance, true[:, 0])])

    return np.hstack([np.zeros((2, 0)), *in_order(scan, range(0, len(counts), _ROWS_AT_ONCE), workers)])


def _discoveries(false: np.ndarray, shuffles: int) -> int:
    allowed = FALSE_DISCOVERY_RATE * shuffles * np.arange(1, len(false) + 1)
    return int(np.flatnonzero(false <= allowed).max(initial=-1)) + 1
