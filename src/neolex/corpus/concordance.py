"""Putting a term's uses in the orders of a concordance."""

from __future__ import annotations

import numpy as np

from neolex.corpus.posts import NONE, Posts
from neolex.corpus.search import Uses, periods_of
from neolex.corpus.store import NO_DATE
from neolex.errors import InputError

ORDERS = {
    "earliest": "earliest first",
    "latest": "latest first",
    "left": "by the words before",
    "right": "by the words after",
    "community": "by community",
}

_SORTED_WORDS = 3


def in_order(uses: Uses, order: str) -> np.ndarray:
    """The numbers of the uses in one of ORDERS. Those with no date or community come last, and ties go by time."""
    if order not in ORDERS:
        raise InputError(f"there is no order {order[:40]!r}; choose one of {', '.join(ORDERS)}")
    numbers = uses.by_time()
    if order == "earliest" or not len(numbers):
        return numbers
    if order == "latest":
        undated = uses.days[numbers] == NO_DATE
        return np.append(numbers[~undated][::-1], numbers[undated])
    if order == "community":
        ranks = np.argsort(np.argsort([name.casefold() for name in uses.store.named.names]))
        keys = np.append(ranks, len(ranks))[uses.communities][None]
    else:
        steps = np.arange(_SORTED_WORDS)
        keys = _neighbours(uses, -1 - steps if order == "left" else len(uses.query.slots) + steps)
    return numbers[np.lexsort(keys[::-1, numbers])]


def _neighbours(uses: Uses, offsets: np.ndarray) -> np.ndarray:
    """(offsets, uses): the token that stands so far from each use's first, or 0. Ids are in alphabetical order."""
    store = uses.store
    chosen = np.zeros(len(store), bool)
    chosen[uses.posts] = True
    ids = np.concatenate([ids for ids, _ in store.tokens_of(chosen)])
    lengths = np.diff(store.starts) * chosen
    length, first = lengths[uses.posts], (lengths.cumsum() - lengths)[uses.posts]  # of each use's post, among `ids`
    in_post = uses.positions - store.starts[uses.posts]
    places = (in_post + offset for offset in offsets)
    return np.array([ids.take(first + at, mode="clip") * ((at >= 0) & (at < length)) for at in places])


def in_period(store: Posts, unit: str, period: str) -> np.ndarray:
    """Whether each post is from the period with this name, as `Uses.by` gives it."""
    groups, names, _ = periods_of(store, unit)
    if period not in names:
        raise InputError(f"the posts have no period {period[:40]!r}; choose one from the chart, or give dates")
    return (groups == names.index(period)) & (groups != NONE)
