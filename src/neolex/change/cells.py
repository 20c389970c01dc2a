"""Where each post falls in time and among communities. A cell is one community in one period."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from neolex.change.periods import Calendar
from neolex.change.records import community_key
from neolex.change.terms import is_word
from neolex.corpus.store import NO_DATE, Corpus, Shard
from neolex.corpus.totals import Counts, add_up
from neolex.parallel.workers import in_order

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
    numbers: np.ndarray  # of each of the corpus's communities; the last item answers for a post without one

    # Community c's cells are those from bounds[c] up to bounds[c + 1]
    bounds: np.ndarray
    periods: np.ndarray
    shares: np.ndarray  # of the period's words

    @classmethod
    def of(cls, corpus: Corpus, workers: int) -> Cells:
        """One pass over the posts chooses the periods and numbers the communities, and a second sizes the cells."""
        counted = is_word(corpus.vocabulary)
        given_words, by_day = np.zeros(len(corpus.communities)), []
        for community_words, day_sizes in in_order(partial(_sizes, counted, len(given_words)), corpus.shards, workers):
            given_words += community_words
            by_day.append(day_sizes)
        names, community_words, numbers = _merge_names(corpus.communities, given_words)
        dates, sizes = (column[1 - (1 << DAY_BITS) :] for column in add_up(by_day))
        calendar = Calendar.of(dates, *sizes.T)
        days, day_periods = np.append(NO_DATE, dates), np.append(0, calendar.period_of(dates) + 1)
        width = len(calendar) + 1

        def words_by_cell(shard: Shard) -> Counts:
            post_cells = numbers[shard.communities] * width + day_periods[_day_numbers(days, shard.days)]
            keys, cell = np.unique(post_cells, return_inverse=True)
            return keys, np.bincount(cell, _post_words(counted, shard))

        keys, words = add_up(in_order(words_by_cell, corpus.shards, workers))
        bounds, periods = keys.searchsorted(np.arange(len(names) + 2) * width), keys % width
        shares = words / np.maximum(np.bincount(periods, words), 1)[periods]
        return cls(calendar, names, community_words, days, day_periods, numbers, bounds, periods, shares)

    def places(self, shard: Shard) -> np.ndarray:
        """For each post, its community above its day."""
        return self.numbers[shard.communities] << DAY_BITS | _day_numbers(self.days, shard.days)

    def periods_of(self, shard: Shard) -> np.ndarray:
        """The posts' periods, numbered as in the calendar; NONE if undated."""
        return (self.day_periods[_day_numbers(self.days, shard.days)] - 1).astype(np.int16)

    def communities_of(self, shard: Shard) -> np.ndarray:
        """The posts' communities, numbered as in `names`; NONE without one."""
        return (self.numbers[shard.communities] - 1).astype(np.int32)


def _day_numbers(days: np.ndarray, dates: np.ndarray) -> np.ndarray:
    return days.searchsorted(dates, side="right") - 1


def _post_words(counted: np.ndarray, shard: Shard) -> np.ndarray:
    starts = shard.starts
    words, filled = np.zeros(len(starts) - 1, np.int32), np.diff(starts) > 0
    words[filled] = np.add.reduceat(counted.take(shard.ids), starts[:-1][filled], dtype=np.int32)
    return words


def _sizes(counted: np.ndarray, communities: int, shard: Shard) -> tuple[np.ndarray, Counts]:
    """The shard's words in each community, and its (posts, words) on each day."""
    words, days = _post_words(counted, shard), shard.days
    dated = (days != NO_DATE) & (words > 0)
    dates, day, posts = np.unique(days[dated], return_inverse=True, return_counts=True)
    by_day = dates, np.column_stack([posts, np.bincount(day, words[dated])])
    return np.bincount(shard.communities + 1, words, communities + 1)[1:], by_day


def _merge_names(names: list[str], words: np.ndarray) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Makes one community of "nba", "NBA" and "r/nba". Gives the names and words by falling size, and `numbers`."""
    first: dict[str, int] = {}
    merged = np.array([first.setdefault(community_key(name), at) for at, name in enumerate(names)], np.int64)
    sizes = np.bincount(merged, words, len(names))
    order = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), (1 << COMMUNITY_BITS) - 1)]
    numbers = np.zeros(len(names), np.int64)
    numbers[order] = 1 + np.arange(len(order))
    return [names[at] for at in order.tolist()], sizes[order], np.append(numbers[merged], 0)
