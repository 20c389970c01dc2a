"""Where each post falls in time and among communities. A cell is one community in one period."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from neolex.change.mix import Mix
from neolex.change.records import FEWEST_AUTHORS, NONE
from neolex.change.terms import is_word
from neolex.corpus.periods import HOUR, Calendar
from neolex.corpus.store import NO_DATE, Corpus, Shard
from neolex.corpus.totals import Counts, add_up
from neolex.parallel.workers import in_order

COMMUNITY_BITS = 21
DAY_BITS = 16
"""A use is sorted as one 64-bit key. Two million communities and 179 years of days leave room for 33 million terms;
the communities beyond that, which are the smallest, count as none, and so do the earliest days."""


@dataclass(frozen=True, eq=False)
class Cells:
    """Days, periods and communities are numbered from 1 here, and 0 stands for none. Repeated text counts once."""

    calendar: Calendar
    names: list[str]  # of the communities, largest first
    community_words: np.ndarray
    mix: Mix
    moments: np.ndarray  # the days that have posts, or the hours if the periods are hours, which then count as days
    days: np.ndarray  # NO_DATE, then the day of each
    day_periods: np.ndarray
    numbers: np.ndarray  # of each of the corpus's communities; the last item answers for a post without one

    # Community c's cells are those from bounds[c] up to bounds[c + 1]
    bounds: np.ndarray
    periods: np.ndarray
    shares: np.ndarray  # of the period's words; 1 for a large community, which has a rate of its own in the mix

    @classmethod
    def of(cls, corpus: Corpus, workers: int) -> Cells:
        largest = corpus.largest_first[: (1 << COMMUNITY_BITS) - 1]
        numbers = np.zeros(len(corpus.communities) + 1, np.int64)
        numbers[largest] = 1 + np.arange(len(largest))
        calendar = corpus.calendar
        dated = [np.unique(_moments(calendar, shard)[shard.days != NO_DATE]) for shard in corpus.shards]
        moments = np.unique(np.concatenate(dated))
        moments = moments[1 - (1 << DAY_BITS) :] if len(calendar) else moments[:0]
        day_periods = np.append(0, calendar.period_of(moments) + 1)
        counted, width = is_word(corpus.vocabulary), len(calendar) + 1

        def words_by_cell(shard: Shard) -> Counts:
            post_cells = numbers[shard.communities] * width + day_periods[_day_numbers(calendar, moments, shard)]
            keys, cell = np.unique(post_cells, return_inverse=True)
            return keys, np.bincount(cell, _post_words(counted, shard))

        keys, words = add_up(in_order(words_by_cell, corpus.shards, workers))
        communities, periods = np.divmod(keys, width)
        period_words = np.maximum(np.bincount(periods, words, width), 1)
        mix = Mix.of(communities, periods, words, width)
        personal = mix.communities[_authors(corpus, largest[mix.communities]) < FEWEST_AUTHORS]
        return cls(
            replace(calendar, words=period_words[1:].astype(np.int64)),
            [corpus.communities[at] for at in largest.tolist()],
            np.bincount(communities, words, len(largest) + 1)[1:],
            replace(mix, personal=personal),
            moments,
            np.append(NO_DATE, moments // 24 if calendar.unit == HOUR else moments),
            day_periods,
            numbers,
            communities.searchsorted(np.arange(len(largest) + 2)),
            periods,
            np.where(np.isin(communities - 1, mix.communities), 1, words / period_words[periods]),
        )

    def places(self, shard: Shard) -> np.ndarray:
        """For each post, its community above its day."""
        return self.numbers[shard.communities] << DAY_BITS | _day_numbers(self.calendar, self.moments, shard)

    def periods_of(self, shard: Shard) -> np.ndarray:
        """The posts' periods, numbered as in the calendar; NONE if undated."""
        return (self.day_periods[_day_numbers(self.calendar, self.moments, shard)] - 1).astype(np.int16)

    def communities_of(self, shard: Shard) -> np.ndarray:
        """The posts' communities, numbered as in `names`; NONE without one."""
        return (self.numbers[shard.communities] - 1).astype(np.int32)


def _moments(calendar: Calendar, shard: Shard) -> np.ndarray:
    return calendar.moments(shard.days, shard.seconds)


def _day_numbers(calendar: Calendar, moments: np.ndarray, shard: Shard) -> np.ndarray:
    return moments.searchsorted(_moments(calendar, shard), side="right")


def _authors(corpus: Corpus, communities: np.ndarray) -> np.ndarray:
    """The number of known authors in each of these of the corpus's communities."""
    pairs = []
    for shard in corpus.shards:
        authors = shard.authors
        chosen = np.isin(shard.communities, communities) & (authors != NONE)
        pairs.append(np.unique(shard.communities[chosen].astype(np.int64) << 32 | authors[chosen]))
    return np.bincount(np.unique(np.concatenate(pairs)) >> 32, minlength=len(corpus.communities))[communities]


def _post_words(counted: np.ndarray, shard: Shard) -> np.ndarray:
    starts = shard.starts
    words, filled = np.zeros(len(starts) - 1, np.int32), np.diff(starts) > 0
    words[filled] = np.add.reduceat(counted.take(shard.ids), starts[:-1][filled], dtype=np.int32)
    return words
