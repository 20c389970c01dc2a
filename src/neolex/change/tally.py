"""Counting terms by period and community, once per post and with bursts damped.

Each shard's uses are sorted and put on disk; they are then read back a range of terms at a time, so that a term's
counts are exact whatever the order of the posts, and memory doesn't grow with the number of uses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np

from neolex.change.cells import COMMUNITY_BITS, DAY_BITS, Cells
from neolex.change.records import BURST, FAIR_SHARES, FEW_POSTS, Tally
from neolex.change.spill import Spill, spill
from neolex.change.terms import Terms
from neolex.corpus.store import Shard
from neolex.corpus.totals import Counts, add_up
from neolex.parallel.compiling import njit
from neolex.parallel.workers import in_order

Result = TypeVar("Result")


_BLOCK_USES = 1_000_000
_USES_PER_READ = 4_000  # each block reads a little of every shard, so blocks grow with the shards
_BLOCK_TERMS = 10_000
_STRIDE = 64  # one use in so many is enough to size the blocks by

# From the top, a use's key is its term, community and day, and a bit that is set for a repeat within the post.
# A cell's key is its term, community and period.
_TERM_SHIFT = COMMUNITY_BITS + DAY_BITS + 1
_COMMUNITY = (1 << COMMUNITY_BITS) - 1
_DAY = (1 << DAY_BITS) - 1
MOST_TERMS = (1 << 63 - _TERM_SHIFT) - 1


def tally(
    shards: list[Shard], cells: Cells, terms: Terms, summarize: Callable[[Tally], Result], scratch: Path, workers: int
) -> Iterator[Result]:
    """The summary of each range of terms, in order."""

    def sorted_keys(shard: Shard) -> np.ndarray:
        found, positions = terms.find(shard.ids)
        lengths = np.diff(shard.starts)
        keys = found.astype(np.int64) << _TERM_SHIFT
        keys |= np.repeat(np.arange(len(lengths), dtype=np.int32), lengths).take(positions)
        keys.sort()
        _place(keys, cells.places(shard))
        return keys

    with spill(scratch, np.int64) as file:
        uses, ends = np.zeros(len(terms), np.int64), [0]
        for keys in in_order(sorted_keys, shards, workers):
            file.append(keys)
            ends.append(len(file))
            np.add.at(uses, keys[::_STRIDE] >> _TERM_SHIFT, _STRIDE)
        block_uses = max(_BLOCK_USES, _USES_PER_READ * len(shards))
        blocks = np.cumsum(uses) // block_uses + np.arange(len(terms)) // _BLOCK_TERMS
        firsts = np.append(np.unique(blocks, return_index=True)[1], len(terms))
        offsets = np.array([file.search(start, stop, firsts << _TERM_SHIFT) for start, stop in pairwise(ends)])

        def summary(block: int) -> Result:
            pieces = _read(file, offsets[:, block], offsets[:, block + 1], 2 * block_uses)
            return summarize(_count(pieces, range(firsts[block], firsts[block + 1]), cells))

        yield from in_order(summary, range(len(firsts) - 1), workers)


def _read(file: Spill, starts: np.ndarray, stops: np.ndarray, most: int) -> Iterator[np.ndarray]:
    """These ranges of the file, about `most` keys at a time. Only the commonest words need more than one piece."""
    pieces = np.cumsum(stops - starts) // most
    for piece in np.unique(pieces):
        ranges = zip(starts[pieces == piece].tolist(), stops[pieces == piece].tolist(), strict=True)
        yield np.concatenate([file[start:stop] for start, stop in ranges])


def _count(pieces: Iterable[np.ndarray], terms: range, cells: Cells) -> Tally:
    shape = len(terms), len(cells.calendar) + 1
    uses, posts, damped, communities = (np.zeros(shape, kind) for kind in ("i8", "i4", "f4", "i4"))
    first = np.zeros(len(terms), np.int64)

    def posts_by_cell(keys: np.ndarray) -> Counts:
        keys -= terms.start << _TERM_SHIFT
        keys.sort()
        counts = np.zeros(len(keys), np.int64)
        size = _count_posts(keys, counts, cells.day_periods, uses, posts, first)
        return keys[:size], counts[:size]

    keys, counts = add_up(map(posts_by_cell, pieces))
    size = _damp(keys, counts, cells.bounds, cells.periods, cells.shares, posts, damped, communities)
    return Tally(
        first_term=terms.start,
        total_uses=uses.sum(axis=1),
        total_posts=posts.sum(axis=1),
        first_days=cells.days[first >> COMMUNITY_BITS],
        first_communities=(first & _COMMUNITY) - 1,
        uses=uses[:, 1:],
        damped=damped[:, 1:],
        communities=communities[:, 1:],
        local_terms=keys[:size] >> COMMUNITY_BITS,
        local_communities=(keys[:size] & _COMMUNITY) - 1,
        local_posts=counts[:size],
    )


@njit(cache=True, nogil=True)
def _place(keys: np.ndarray, places: np.ndarray) -> None:
    """Replaces each key's post with the post's place, above a bit that is set for a repeat within the post."""
    last = -1
    for at in range(len(keys)):
        key, post = keys[at], keys[at] & (1 << _TERM_SHIFT) - 1
        keys[at] = key - post | places[post] << 1 | (key == last)
        last = key


@njit(cache=True, nogil=True)
def _count_posts(
    keys: np.ndarray,
    counts: np.ndarray,
    day_periods: np.ndarray,
    uses: np.ndarray,
    posts: np.ndarray,
    first: np.ndarray,
) -> int:
    """Adds to uses and posts by period, and keeps in `first` each term's first day above that use's community.

    The sorted keys of uses give way to the returned number of keys of cells, with the posts of each in `counts`.
    """
    size, last = 0, -1
    for at in range(len(keys)):
        key = keys[at]
        term, community = key >> _TERM_SHIFT, key >> DAY_BITS + 1 & _COMMUNITY
        day, new = key >> 1 & _DAY, 1 - (key & 1)
        period = day_periods[day]
        uses[term, period] += 1
        posts[term, period] += new
        cell = key >> DAY_BITS + 1 << DAY_BITS | period
        size, last = size + (cell != last), cell
        keys[size - 1] = cell
        counts[size - 1] += new
        when = day << COMMUNITY_BITS | community
        if day and (when < first[term] or first[term] == 0):
            first[term] = when
    return size


@njit(cache=True, nogil=True)
def _damp(
    keys: np.ndarray,
    counts: np.ndarray,
    bounds: np.ndarray,
    periods: np.ndarray,
    shares: np.ndarray,
    posts: np.ndarray,
    damped: np.ndarray,
    communities: np.ndarray,
) -> int:
    """Fills in damped posts and communities by period.

    The cells' keys and counts give way to the returned number for whole communities, each key a term above a community.
    """
    size = start = 0
    while start < len(keys):
        local, stop, ever = keys[start] >> DAY_BITS, start, 0
        while stop < len(keys) and keys[stop] >> DAY_BITS == local:
            ever += counts[stop]
            stop += 1
        term, community = local >> COMMUNITY_BITS, local & _COMMUNITY
        cell = bounds[community]
        for at in range(start, stop):
            period, count = keys[at] & _DAY, float(counts[at])
            if count > 1 and community:
                while periods[cell] < period:
                    cell += 1
                cap = max(1.0, FAIR_SHARES * shares[cell] * max(posts[term, period], FEW_POSTS))
                count = 0.0 if count >= BURST * cap and 2 * count > ever else min(count, cap)
            damped[term, period] += count
            communities[term, period] += community > 0
        keys[size], counts[size] = local, ever
        size += community > 0
        start = stop
    return size
