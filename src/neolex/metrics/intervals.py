"""95% intervals for shares and counts estimated from a sample."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

_Z = 1.959964


def wilson(share: float, size: float) -> tuple[float, float]:
    """Wilson's score interval, which stays sound for small samples and for shares of 0 or 1.

    >>> [round(end, 3) for end in wilson(0.8, 50)]
    [0.67, 0.888]
    """
    centre = share + _Z**2 / (2 * size)
    reach = _Z * sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2))
    scale = 1 + _Z**2 / size
    return max((centre - reach) / scale, 0.0), min((centre + reach) / scale, 1.0)


def poisson_interval(events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Byar's interval for the mean number of events, given how many were seen.

    >>> [end.round(1).tolist() for end in poisson_interval(np.array([0, 10]))]
    [[0.0, 4.8], [3.7, 18.4]]
    """

    def end(count: np.ndarray, z: float) -> np.ndarray:
        return count * (1 - 1 / (9 * np.maximum(count, 1)) + z / (3 * np.sqrt(np.maximum(count, 1)))) ** 3

    return end(events, -_Z), end(events + 1, _Z)


def effective_size(groups: Sequence[tuple[int, int]]) -> float:
    """How many independent trials these (hits, trials) groups are worth, when the groups were what was sampled.

    It is Kish's: the size at which a binomial has the variance of the ratio estimate. Where that variance can't be
    estimated, trials in a group are taken to agree entirely.
    """
    hits, trials = map(sum, zip(*groups, strict=True))
    share = hits / trials
    least = trials**2 / sum(size**2 for _, size in groups)
    if len(groups) < 2 or hits in (0, trials):
        return least
    variance = sum((hit - share * size) ** 2 for hit, size in groups) / trials**2
    return min(max(share * (1 - share) / variance, least), trials) if variance else trials
