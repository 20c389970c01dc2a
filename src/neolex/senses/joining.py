"""Finding, in a whole batch at once, the neighbouring words that may spell one of a set of strings together.

A string's residue is its bytes as one number, modulo a prime. That of two strings joined follows from theirs (Karp and
Rabin 1987), so no pair has to be put together.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

_PRIME = 8_388_593  # with a dictionary of strings, about one pair in eighty is a false alarm


def fingerprints(keys: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each key's residue, and the factor by which it shifts the residue of what stands before it."""
    return residues_of(keys), np.array([_factor(len(key.encode("utf-8", "replace"))) for key in keys])


def residues_of(strings: Iterable[str]) -> np.ndarray:
    return np.array([int.from_bytes(string.encode("utf-8", "replace")) % _PRIME for string in strings], np.int64)


@cache
def _factor(size: int) -> int:
    return pow(256, size, _PRIME)


class Joinable:
    def __init__(self, *residues: np.ndarray) -> None:
        self._wanted = np.zeros(_PRIME, bool)
        self._wanted[np.concatenate(residues)] = True

    def find(self, residues: np.ndarray, factors: np.ndarray) -> np.ndarray:
        """The place of each word that makes one of the strings with the next, and of a few that don't."""
        return self._wanted[(residues[:-1].astype(np.int64) * factors[1:] + residues[1:]) % _PRIME].nonzero()[0]
