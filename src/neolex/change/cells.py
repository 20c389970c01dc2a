"""Where each post falls in time and among communities. A cell is one community in one period."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from neolex.change.periods import Calendar
from neolex.change.records import community_key
from neolex.change.terms import is_word
from neolex.corpus.store import NO_DATE, Corpus

COMMUNITY_BITS = 21
DAY_BITS = 16
"""A use is sorted as one 64-bit key. Two million communities and 179 years of days leave room for 33 million terms;
the communities beyond that, which are the smallest, count as none, and so do the earliest days."""


@dataclass(frozen=True, eq=False)
class Cells:
    """Days, periods and communities are numbered from 1 here, and 0 stands for none."""

    calendar: Calendar
    names: list[str]  # of the communities, largest first
    community_words: np.ndarray
    days: np.ndarray  # NO_DATE, then each day that has posts
    day_periods: np.ndarray
    places: np.ndarray  # for each post, its community above its day

    # Community c's cells are those from bounds[c] up to bounds[c + 1]
    bounds: np.ndarray
    periods: np.ndarray
    shares: np.ndarray  # of the period's words

    @classmethod
    def of(cls, corpus: Corpus) -> Cells:
        counted = is_word(corpus.vocabulary)
        none = [np.zeros(0, np.int32)]
        dates = np.concatenate(none + [shard.days for shard in corpus.shards])
        words = np.concatenate(none + [_sums(counted.take(shard.ids), shard.starts) for shard in corpus.shards])
        given = np.concatenate(none + [shard.communities for shard in corpus.shards])
        names, community = _merge_names(corpus.communities, given, words)
        days = np.append(NO_DATE, np.unique(dates[(dates != NO_DATE) & (words > 0)])[1 - (1 << DAY_BITS) :])
        day = days.searchsorted(dates, side="right") - 1
        calendar = Calendar.of(
            days[1:], np.bincount(day[words > 0], None, len(days))[1:], np.bincount(day, words, len(days))[1:]
        )
        day_periods = np.append(0, calendar.period_of(days[1:]) + 1)

        width = len(calendar) + 1
        keys, cell = np.unique(community * width + day_periods[day], return_inverse=True)
        cell_words = np.bincount(cell, words)
        shares = cell_words / np.maximum(np.bincount(keys % width, cell_words), 1)[keys % width]
        sizes = np.bincount(community, words, len(names) + 1)[1:]
        bounds = keys.searchsorted(np.arange(len(names) + 2) * width)
        return cls(calendar, names, sizes, days, day_periods, community << DAY_BITS | day, bounds, keys % width, shares)

    def periods_of(self, posts: np.ndarray) -> np.ndarray:
        """The posts' periods, numbered as in the calendar; -1 if undated."""
        return (self.day_periods[self.places[posts] & (1 << DAY_BITS) - 1] - 1).astype(np.int16)

    def communities_of(self, posts: np.ndarray) -> np.ndarray:
        """The posts' communities, numbered as in `names`; -1 for none."""
        return ((self.places[posts] >> DAY_BITS) - 1).astype(np.int32)


def _sums(flags: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return np.diff(np.append(0, np.cumsum(flags, dtype=np.int32))[starts])


def _merge_names(names: list[str], given: np.ndarray, words: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Makes one community of "nba", "NBA" and "r/nba", and numbers the communities by falling size."""
    first: dict[str, int] = {}
    merged = np.array([first.setdefault(community_key(name), at) for at, name in enumerate(names)], np.int64)
    sizes = np.bincount(np.append(merged, -1)[given] + 1, words, len(names) + 1)[1:]
    order = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), (1 << COMMUNITY_BITS) - 1)]
    numbers = np.zeros(len(names), np.int64)
    numbers[order] = 1 + np.arange(len(order))
    return [names[at] for at in order.tolist()], np.append(numbers[merged], 0)[given]
