"""The one series that a trend's chart draws and its peak is read from."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from neolex.metrics.intervals import poisson_interval

_NEIGHBOUR = 0.5  # the weight of the periods on either side
_MILLION = 1e6


class Levels(NamedTuple):
    """Each period's damped posts and words, pooled with its neighbours'. `posts` has a row for each term."""

    posts: np.ndarray
    words: np.ndarray

    @classmethod
    def of(cls, damped: np.ndarray, words: np.ndarray) -> Levels:
        return cls(_pooled(damped), _pooled(words[None])[0])

    @property
    def rates(self) -> np.ndarray:
        """Per million words, less half a standard error, so that a few posts in a thin period make no peak."""
        return np.maximum(self.posts - np.sqrt(self.posts) / 2, 0) * _MILLION / self.words

    def interval(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        low, high = poisson_interval(self.posts[row])
        return low * _MILLION / self.words, high * _MILLION / self.words


def _pooled(rows: np.ndarray) -> np.ndarray:
    wide = np.pad(rows.astype(np.float64), ((0, 0), (1, 1)))
    return wide[:, 1:-1] + _NEIGHBOUR * (wide[:, :-2] + wide[:, 2:])
