"""Which terms are characteristic of which communities, and how far each has spread."""

from __future__ import annotations

import numpy as np

from neolex.change.records import USAGE, Z_95, Tally

_FEWEST_POSTS = 3  # two may be a remark and its reply
_LEAST_ODDS = 2.0  # times the odds elsewhere; in a large community nearly every word differs a little
_MOST_REPEATS = 2.0  # uses per post, by which those odds are raised
_LEAST_Z = 2.33  # one chance in a hundred
_GRID = np.geomspace(1e-10, 1, 200)  # posts per word, between which reach is interpolated


def characteristic(tally: Tally, community_words: np.ndarray) -> np.ndarray:
    """USAGE records for the terms that a community uses clearly more than all the others do.

    The log-odds and z-score are those of Monroe, Colaresi and Quinn (2008, equations 16 to 22), with the whole corpus
    as the prior. We give the prior the weight of one post for every term, rather than a fixed number of words, which
    leaves a term that only one community uses with a finite variance.
    """
    words = community_words.sum()
    everywhere = np.bincount(tally.local_terms, tally.local_posts, len(tally.total_uses))
    at = np.flatnonzero(tally.local_posts >= _FEWEST_POSTS)
    term, community, here = tally.local_terms[at], tally.local_communities[at], tally.local_posts[at]
    elsewhere, prior_words = everywhere[term] - here, words / everywhere[term]
    size = community_words[community]
    log_odds = _log_odds(here + 1, size + prior_words) - _log_odds(elsewhere + 1, words - size + prior_words)
    error = np.sqrt(1 / (here + 1) + 1 / (elsewhere + 1))
    columns = [term, community, here, log_odds, log_odds / error, log_odds - Z_95 * error]
    # Counting once per post favours communities of short posts, by at most the term's uses per post.
    repeats = tally.total_uses[term] / tally.total_posts[term]
    keep = (log_odds >= np.log(_LEAST_ODDS * np.minimum(repeats, _MOST_REPEATS))) & (log_odds >= _LEAST_Z * error)
    return np.rec.fromarrays([column[keep] for column in columns], USAGE)


def _log_odds(posts: np.ndarray, words: np.ndarray) -> np.ndarray:
    return np.log(posts / np.maximum(words - posts, 1))


class Reach:
    """How many communities a term would reach if its posts fell at random (Altmann, Pierrehumbert and Motter 2011)."""

    def __init__(self, community_words: np.ndarray) -> None:
        self._words = max(community_words.sum(), 1)
        sizes, communities = np.unique(community_words, return_counts=True)
        self._reached = np.log(np.maximum(-np.expm1(-_GRID[:, None] * sizes) @ communities, 1e-30))

    def __call__(self, posts: np.ndarray) -> np.ndarray:
        rates = np.log(np.maximum(posts, 1) / self._words)
        return np.maximum(np.exp(np.interp(rates, np.log(_GRID), self._reached)), 1)
