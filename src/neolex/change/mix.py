"""Allowing for a changing mix of communities.

When a large community joins a corpus partway, its usual words become commoner although nobody changed how they write.
So a term's posts in a period aren't set against all the words written then, but against what that period's
communities would give, each at its own overall rate for the term. Epidemiologists call it indirect standardization.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from neolex.change.records import NONE, Tally

_LARGE = 0.02  # of the dated words; the smaller communities are pooled, since each has too few uses for a rate
_FEWEST_PERIODS = 3
_OTHERS = 0.02  # of a period's words, for a community to have company in it
_IN_COMPANY = 0.75  # of its words. Files that follow one another in time count as communities too, and never have any.
_PRIOR_POSTS = 0.5


@dataclass(frozen=True, eq=False)
class Mix:
    """A stratum is one large community. The last stratum is all the other posts."""

    communities: np.ndarray  # the rising numbers of the large ones
    words: np.ndarray  # (strata, periods)
    totals: np.ndarray  # each stratum's words, undated ones too
    personal: np.ndarray  # the large communities that only a few people write, such as one politician's account

    @classmethod
    def pooled(cls, words: np.ndarray) -> Mix:
        """With no community set apart, given the words of each period."""
        return cls(np.zeros(0, np.int64), words[None], words.sum()[None], np.zeros(0, np.int64))

    @classmethod
    def of(cls, communities: np.ndarray, periods: np.ndarray, words: np.ndarray, width: int) -> Mix:
        """From the words of each cell. Communities and periods are numbered from 1 here, and 0 stands for none."""
        period_words, dated = np.bincount(periods, words, width)[1:], np.bincount(communities, words * (periods > 0))
        large, rows = [], []
        for community in np.flatnonzero(dated[1:] > _LARGE * period_words.sum()).tolist():
            own = np.bincount(periods, words * (communities == community + 1), width)
            in_company = own[1:][own[1:] <= (1 - _OTHERS) * period_words].sum()
            if np.count_nonzero(own[1:]) >= _FEWEST_PERIODS and in_company >= _IN_COMPANY * own[1:].sum():
                large.append(community)
                rows.append(own)
        table = np.array([*rows, np.bincount(periods, words, width) - sum(rows)], np.int64)
        return cls(np.array(large, np.int64), table[:, 1:], table.sum(axis=1), np.zeros(0, np.int64))

    @classmethod
    def from_lists(cls, lists: dict[str, list]) -> Mix:
        return cls(**{name: np.array(values, np.int64) for name, values in lists.items()})

    def as_lists(self) -> dict[str, list]:
        return {name: values.tolist() for name, values in vars(self).items()}

    def strata(self, communities: np.ndarray) -> np.ndarray:
        is_large = np.isin(communities, self.communities)
        return np.where(is_large, self.communities.searchsorted(communities), len(self.communities))

    def leanings(self, tally: Tally) -> np.ndarray:
        """(terms, strata): each term's rate in each stratum, over its rate everywhere."""
        posts = np.zeros((len(tally.total_posts), len(self.totals)))
        large = np.isin(tally.local_communities, self.communities)
        posts[tally.local_terms[large], self.strata(tally.local_communities[large])] = tally.local_posts[large]
        posts[:, -1] = tally.total_posts - posts.sum(axis=1)
        expected = tally.total_posts[:, None] * self.totals / max(self.totals.sum(), 1)
        return ((posts + _PRIOR_POSTS) / (expected + _PRIOR_POSTS)).astype(np.float32)

    def volumes(self, leanings: np.ndarray) -> np.ndarray:
        """(terms, periods): the words of each period, weighted by how given their writers are to each term."""
        return np.maximum(np.einsum("ts,sp->tp", leanings, self.words, dtype=np.float64), 1e-3)

    def is_one_persons(self, authors: np.ndarray, communities: np.ndarray) -> bool:
        """Whether one author wrote most of these posts, other than as the voice of a community of their own."""
        known = authors[(authors != NONE) & ~np.isin(communities, self.personal)]
        return bool(2 * np.unique(known, return_counts=True)[1].max(initial=0) > len(authors))
