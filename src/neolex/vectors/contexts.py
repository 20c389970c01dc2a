"""The mean contexts of every word and phrase of a corpus."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from neolex.parallel.compiling import njit
from neolex.vectors.mapping import AROUND, REACH, TRUSTED_USES, mark_vector, trust
from neolex.vectors.rows import unit
from neolex.vectors.units import POST_END, Units

_STRETCH = 1 << 20


def mean_contexts(
    units: Units, vectors: np.ndarray, weights: np.ndarray, seed: int, workers: int, only: np.ndarray | None = None
) -> np.ndarray:
    """(keys, 3, dimensions) means for all keys or `only` some, given each key's centred vector and weight.

    Common keys are sampled.
    """
    marks = len(units.marks)
    table = np.vstack([[mark_vector(mark, vectors.shape[1]) for mark in units.marks], vectors[: len(units.words)]])
    weights = np.append(np.zeros(marks, np.float32), weights[: len(units.words)])
    wanted, keep = slice(marks, None) if only is None else marks + only, np.zeros(len(units.counts), np.float32)
    keep[wanted] = TRUSTED_USES / np.maximum(units.counts[wanted], 1)
    sums, seen = np.zeros((len(keep), 3, vectors.shape[1]), np.float32), np.zeros(len(keep), np.float32)
    shares = [keep * (np.arange(len(keep)) % workers == worker) for worker in range(workers)]
    random = np.random.default_rng(seed)
    with ThreadPoolExecutor(workers) as pool:
        for start in range(0, units.length, _STRETCH):
            stream = units.read(start, _STRETCH)
            chances = random.random(len(stream), np.float32)
            for job in [pool.submit(_add, stream, chances, share, table, weights, sums, seen) for share in shares]:
                job.result()
    means = sums[wanted]
    means /= np.maximum(seen[wanted], 1)[:, None, None]
    return means


def topics_of(contexts: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """What sets each key's surroundings apart from those of the average key."""
    around = contexts[:, AROUND]
    weights = trust(uses)
    return unit(around - weights @ around / (weights.sum() or 1)) * around.any(axis=1, keepdims=True)


@njit(cache=True, nogil=True, fastmath=True)
def _add(
    stream: np.ndarray,
    chances: np.ndarray,
    keep: np.ndarray,
    vectors: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    seen: np.ndarray,
) -> None:
    for first in range(len(stream)):
        for extra in range(2):  # the word, then the phrase that starts with it
            row = stream[first, extra]
            if row < 0 or chances[first] >= keep[row]:
                continue
            seen[row] += 1
            for side in range(2):
                for distance in range(1, REACH + 1):
                    place = first + extra + distance if side else first - distance
                    inside = 0 <= place < len(stream)
                    token = stream[place, 0] if inside else 0
                    if token >= 0 and distance == 1:
                        _add_row(sums[row, side], vectors[token], np.float32(1))
                    if not inside or stream[place, 1] == POST_END:
                        break
                    if token >= 0 and token != row and weights[token] > 0:
                        _add_row(sums[row, AROUND], vectors[token], weights[token])


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _add_row(total: np.ndarray, row: np.ndarray, weight: np.float32) -> None:
    for column in range(len(total)):
        total[column] += weight * row[column]
