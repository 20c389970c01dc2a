"""Counting terms by period and community, once per post and with bursts damped.

Each shard's uses are sorted and put on disk; they are then read back a range of terms at a time, so that a term's
counts are exact whatever the order of the posts, and memory doesn't grow with the number of uses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np

from neolex.change.cells import COMMUNITY_BITS, DAY_BITS, Cells
from neolex.change.terms import Terms
from neolex.compiling import njit
from neolex.corpus.store import Corpus, Shard
from neolex.workers import in_order

Result = TypeVar("Result")

_FAIR_SHARES = 3.0
"""A cell counts for at most this many times its share of the period's posts with the term, and always for one post."""
_FEW_POSTS = 10  # the share is taken of at least this many, so a corpus of a few large communities is barely damped
_BURST = 3.0  # times the cap; if that is also most of the community's use of the term ever, the cell doesn't count

_BLOCK_USES = 1_000_000
_USES_PER_OPEN = 10_000  # each block opens every shard's file, so blocks grow with the shards
_BLOCK_TERMS = 10_000
_TERM_SHIFT = COMMUNITY_BITS + DAY_BITS + 1


@dataclass(frozen=True)
class Tally:
    """The counts of a range of terms, numbered from 0 here."""

    total_uses: np.ndarray
    total_posts: np.ndarray
    first_days: np.ndarray  # NO_DATE without a dated use
    first_communities: np.ndarray

    # (terms, periods)
    uses: np.ndarray
    damped: np.ndarray
    communities: np.ndarray

    # One item for each term in each community that uses it, in order of term
    local_terms: np.ndarray
    local_communities: np.ndarray
    local_posts: np.ndarray


def tally(
    corpus: Corpus, cells: Cells, terms: Terms, summarize: Callable[[Tally], Result], scratch: Path, workers: int
) -> Iterator[Result]:
    """The summary of each range of terms, in order."""
    with TemporaryDirectory(dir=scratch) as spill:
        files = [Path(spill, f"{shard.first_post}.keys") for shard in corpus.shards]

        def write(job: tuple[Shard, Path]) -> np.ndarray:
            shard, file = job
            found, positions = terms.find(shard.ids)
            lengths = np.diff(shard.starts)
            keys = found.astype(np.int64) << _TERM_SHIFT
            keys |= np.repeat(np.arange(len(lengths), dtype=np.int32), lengths).take(positions)
            keys.sort()
            _place(keys, cells.places[shard.first_post :])
            keys.tofile(file)
            return np.bincount(found, minlength=len(terms))

        def read(block: tuple[int, int]) -> Result:
            limits = np.array(block, np.int64) << _TERM_SHIFT
            keys = np.concatenate([_read_range(file, limits) for file in files])
            keys -= limits[0]
            keys.sort()
            return summarize(_count(keys, block[1] - block[0], cells))

        jobs = zip(corpus.shards, files, strict=True)
        uses = sum(in_order(write, jobs, workers), np.zeros(len(terms), np.int64))
        blocks = (
            np.cumsum(uses) // max(_BLOCK_USES, _USES_PER_OPEN * len(files)) + np.arange(len(terms)) // _BLOCK_TERMS
        )
        yield from in_order(read, pairwise([*np.unique(blocks, return_index=True)[1].tolist(), len(terms)]), workers)


def _read_range(file: Path, limits: np.ndarray) -> np.ndarray:
    keys = np.asarray(np.memmap(file, np.int64, "r")) if file.stat().st_size else limits[:0]
    return keys[slice(*keys.searchsorted(limits))].copy()


def _count(keys: np.ndarray, size: int, cells: Cells) -> Tally:
    shape = size, len(cells.calendar) + 1
    uses, posts, damped, communities = (np.zeros(shape, kind) for kind in ("i8", "i4", "f4", "i4"))
    first = np.zeros((size, 2), np.int64)
    runs = np.zeros((len(keys), 4), np.int32)
    runs = runs[: _count_posts(keys, cells.day_periods, uses, posts, first, runs)]
    local = runs[: _damp(runs, cells.bounds, cells.periods, cells.shares, posts, damped, communities)].T
    totals = uses.sum(axis=1), posts.sum(axis=1), cells.days[first[:, 0]], first[:, 1] - 1
    return Tally(*totals, uses[:, 1:], damped[:, 1:], communities[:, 1:], local[0], local[1] - 1, local[3])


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
    keys: np.ndarray, day_periods: np.ndarray, uses: np.ndarray, posts: np.ndarray, first: np.ndarray, runs: np.ndarray
) -> int:
    """Fills in uses and posts by period, each term's first day and community, and the returned number of `runs`:
    (term, community, period, posts) for each cell that uses a term."""
    size, last = 0, -1
    for key in keys:
        term, community = key >> _TERM_SHIFT, (key & (1 << _TERM_SHIFT) - 1) >> DAY_BITS + 1
        day, new = key >> 1 & (1 << DAY_BITS) - 1, 1 - (key & 1)
        period = day_periods[day]
        uses[term, period] += 1
        posts[term, period] += new
        cell = key >> DAY_BITS + 1 << DAY_BITS | period
        size, last = size + (cell != last), cell
        runs[size - 1, 0], runs[size - 1, 1], runs[size - 1, 2] = term, community, period
        runs[size - 1, 3] += new
        if day and (day < first[term, 0] or first[term, 0] == 0):
            first[term, 0], first[term, 1] = day, community
    return size


@njit(cache=True, nogil=True)
def _damp(
    runs: np.ndarray,
    bounds: np.ndarray,
    periods: np.ndarray,
    shares: np.ndarray,
    posts: np.ndarray,
    damped: np.ndarray,
    communities: np.ndarray,
) -> int:
    """Fills in damped posts and communities by period, and merges `runs` in place to one for each community."""
    size = start = 0
    while start < len(runs):
        term, community, stop, ever = runs[start, 0], runs[start, 1], start, 0
        while stop < len(runs) and runs[stop, 0] == term and runs[stop, 1] == community:
            ever += runs[stop, 3]
            stop += 1
        cell = bounds[community]
        for run in range(start, stop):
            period, count = runs[run, 2], float(runs[run, 3])
            if count > 1 and community:
                while periods[cell] < period:
                    cell += 1
                cap = max(1.0, _FAIR_SHARES * shares[cell] * max(posts[term, period], _FEW_POSTS))
                count = 0.0 if count >= _BURST * cap and 2 * count > ever else min(count, cap)
            damped[term, period] += count
            communities[term, period] += community > 0
        runs[size, 0], runs[size, 1], runs[size, 3] = term, community, ever
        size += community > 0
        start = stop
    return size
