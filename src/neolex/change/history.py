"""From terms to their records: counts by period and community, takeoffs, peaks and statuses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neolex.change import rises
from neolex.change.cells import Cells
from neolex.change.communities import Reach, characteristic
from neolex.change.findings import TOO_LITTLE_DATA
from neolex.change.periods import FEWEST_PERIODS, Calendar
from neolex.change.records import COUNT, NONE, TERM, USAGE
from neolex.change.tally import Tally, tally
from neolex.change.terms import Terms
from neolex.corpus.store import Corpus


@dataclass(frozen=True, eq=False)
class History:
    terms: np.ndarray  # TERM
    counts: np.ndarray  # COUNT
    usages: np.ndarray  # USAGE
    tested: np.ndarray  # the terms with enough posts to test for change
    series: np.ndarray  # their damped counts, (tested, periods)

    @classmethod
    def of(cls, corpus: Corpus, cells: Cells, terms: Terms, scratch: Path, workers: int) -> History:
        reach = Reach(cells.community_words)
        parts = tally(corpus, cells, terms, lambda block: cls._of_block(block, cells, reach), scratch, workers)
        return cls._joined(list(parts), len(cells.calendar))

    @classmethod
    def _of_block(cls, block: Tally, cells: Cells, reach: Reach) -> History:
        size, calendar = len(block.total_uses), cells.calendar
        terms = np.zeros(size, TERM)
        terms["uses"], terms["posts"] = block.total_uses, block.total_posts
        terms["first_day"], terms["first_community"] = block.first_days, block.first_communities
        terms["communities"] = np.bincount(block.local_terms, minlength=size)
        terms["dissemination"] = terms["communities"] / reach(np.bincount(block.local_terms, block.local_posts, size))
        terms["takeoff"] = terms["peak"] = NONE

        used = term, period = np.nonzero(block.uses > 0)
        terms["last_count"] = np.cumsum(np.bincount(term, minlength=size))
        columns = [period, np.minimum(block.communities[used], 0xFFFF), block.uses[used], block.damped[used]]
        tested = np.flatnonzero((block.damped.sum(axis=1) >= rises.FEWEST_POSTS) & (len(calendar) >= FEWEST_PERIODS))
        series = block.damped[tested]
        if len(tested):
            terms["peak"][tested] = rises.peaks(series, calendar.words)
        usages = characteristic(block, cells.community_words)
        return cls(terms, np.rec.fromarrays(columns, COUNT), usages, tested, series)

    @classmethod
    def _joined(cls, parts: Sequence[History], periods: int) -> History:
        """The parts' terms one after another, renumbered."""
        tables = np.zeros(0, TERM), np.zeros(0, COUNT), np.zeros(0, USAGE)
        empty = cls(*tables, np.zeros(0, np.int64), np.zeros((0, periods), np.float32))
        parts = [empty, *parts]
        first_terms = np.cumsum([0] + [len(part.terms) for part in parts[:-1]])
        first_counts = np.cumsum([0] + [len(part.counts) for part in parts[:-1]])
        terms, usages = _stack([part.terms for part in parts]), _stack([part.usages for part in parts])
        terms["last_count"] += np.repeat(first_counts, [len(part.terms) for part in parts])
        usages["term"] += np.repeat(first_terms, [len(part.usages) for part in parts])
        tested = np.concatenate([part.tested + first for part, first in zip(parts, first_terms, strict=True)])
        series = np.concatenate([part.series for part in parts])
        return cls(terms, _stack([part.counts for part in parts]), usages, tested, series)

    def __add__(self, other: History) -> History:
        return self._joined([self, other], self.series.shape[1])

    def only(self, keep: np.ndarray) -> History:
        """The terms that are marked, renumbered."""
        numbers = np.cumsum(keep) - 1
        sizes = np.diff(self.terms["last_count"], prepend=0)
        terms, usages = self.terms[keep], self.usages[keep[self.usages["term"]]]
        terms["last_count"], usages["term"] = np.cumsum(sizes[keep]), numbers[usages["term"]]
        counts = self.counts.take(np.flatnonzero(np.repeat(keep, sizes)))
        return History(terms, counts, usages, numbers[self.tested[keep[self.tested]]], self.series[keep[self.tested]])

    def series_of(self, terms: np.ndarray) -> np.ndarray:
        """The damped counts of these terms, or zeros for those with too few to test."""
        at = self.tested.searchsorted(terms).clip(max=len(self.tested) - 1)
        return self.series[at] * (self.tested[at] == terms)[:, None]

    def record(self, calendar: Calendar, changes: rises.Changes) -> None:
        """Enters the tested terms' changes into their records."""
        if not len(self.tested):
            return
        rose = changes.rise > 0
        self.terms["status"][self.tested] = rises.statuses(self.series, calendar, changes)
        self.terms["takeoff"][self.tested] = np.where(rose, changes.start, NONE)
        self.terms["growth"][self.tested] = changes.growth * rose
        self.terms["rise"][self.tested], self.terms["fall"][self.tested] = changes.rise, changes.fall

    def withdraw(self, term: int) -> None:
        """Takes back a term's change. Its uses are one formula repeated, which is too little to judge by."""
        record = self.terms[term]
        record["rise"] = record["fall"] = record["growth"] = 0
        record["takeoff"], record["peak"], record["status"] = NONE, NONE, TOO_LITTLE_DATA


def _stack(tables: Sequence[np.ndarray]) -> np.ndarray:
    """`concatenate` as plain bytes: NumPy would copy records a field at a time."""
    return np.concatenate([np.asarray(table).view(np.uint8) for table in tables]).view(tables[0].dtype)
