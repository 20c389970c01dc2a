"""From terms to their records: counts by period and community, takeoffs and statuses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neolex.change import rises
from neolex.change.cells import Cells
from neolex.change.communities import Reach, characteristic
from neolex.change.findings import ESTABLISHED, TOO_LITTLE_DATA
from neolex.change.mix import Mix
from neolex.change.records import COUNT, NONE, TERM, USAGE, Tally, by_period
from neolex.change.significance import compiled_scan, tested_rows
from neolex.change.spill import Spill
from neolex.change.tally import tally
from neolex.change.terms import LONGEST, Run, Terms
from neolex.corpus.periods import Calendar
from neolex.corpus.store import Corpus

_TERMS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class History:
    runs: np.ndarray
    terms: np.ndarray  # TERM
    changes: np.ndarray  # CHANGE, significant or not
    counts: np.ndarray  # COUNT
    usages: np.ndarray  # USAGE
    leanings: np.ndarray  # (terms, strata of the mix)
    calendar: Calendar
    mix: Mix

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        cells: Cells,
        runs: np.ndarray,
        kept: int,
        scratch: Path,
        workers: int,
        tested: Spill | None = None,
    ) -> History:
        """The first `kept` runs, and those of the rest that may have risen or fallen: few of a large corpus's millions.

        Every run with enough posts to test for change adds a row to `tested`.
        """
        reach = Reach(cells.community_words)

        def summarize(block: Tally) -> tuple[History, np.ndarray]:
            numbers = block.first_term + np.arange(len(block.total_uses))
            part = cls._of_block(runs[numbers], block, cells, reach)
            series = tested_rows(block.damped, part.leanings, part.changes)[part.terms["status"] != TOO_LITTLE_DATA]
            return part.only((numbers < kept) | (part.changes["rise"] > 0) | (part.changes["fall"] > 0)), series

        def parts() -> Iterator[History]:
            for part, series in tally(
                corpus.shards, cells, Terms(runs, len(corpus.vocabulary)), summarize, scratch, workers
            ):
                if tested is not None:
                    tested.append(series)
                yield part

        return cls.joined(parts(), cells)

    @classmethod
    def _of_block(cls, runs: np.ndarray, block: Tally, cells: Cells, reach: Reach) -> History:
        size, leanings = len(runs), cells.mix.leanings(block)
        terms, changes = np.zeros(size, TERM), np.zeros(size, rises.CHANGE)
        terms["uses"], terms["posts"] = block.total_uses, block.total_posts
        terms["first_day"], terms["first_community"] = block.first_days, block.first_communities
        terms["communities"] = np.bincount(block.local_terms, minlength=size)
        terms["dissemination"] = terms["communities"] / reach(np.bincount(block.local_terms, block.local_posts, size))
        terms["takeoff"] = NONE

        used = term, period = np.nonzero(block.uses > 0)
        terms["last_count"] = np.cumsum(np.bincount(term, minlength=size))
        columns = [period, np.minimum(block.communities[used], 0xFFFF), block.uses[used], block.damped[used]]
        if (tested := rises.can_be_tested(block.damped)).any():
            series, volumes = block.damped[tested], cells.mix.volumes(leanings[tested])
            terms["status"][tested] = ESTABLISHED
            changes[tested] = rises.find_changes(series, volumes, compiled_scan)
        usages = characteristic(block, cells.community_words)
        return cls(runs, terms, changes, np.rec.fromarrays(columns, COUNT), usages, leanings, cells.calendar, cells.mix)

    @classmethod
    def joined(cls, parts: Iterable[History], cells: Cells) -> History:
        """The parts' terms one after another, renumbered. The tables grow in place, so no part need be kept."""
        runs, terms, changes, counts, usages, leanings = (bytearray() for _ in range(6))
        for part in parts:
            own_terms, own_usages = part.terms.copy(), part.usages.copy()
            own_terms["last_count"] += len(counts) // COUNT.itemsize
            own_usages["term"] += len(terms) // TERM.itemsize
            runs += _bytes(part.runs)
            terms += _bytes(own_terms)
            changes += _bytes(part.changes)
            counts += _bytes(part.counts)
            usages += _bytes(own_usages)
            leanings += _bytes(part.leanings)
        return cls(
            np.frombuffer(runs, np.int32).reshape(-1, LONGEST),
            np.frombuffer(terms, TERM),
            np.frombuffer(changes, rises.CHANGE),
            np.frombuffer(counts, COUNT),
            np.frombuffer(usages, USAGE),
            np.frombuffer(leanings, np.float32).reshape(-1, len(cells.mix.totals)),
            cells.calendar,
            cells.mix,
        )

    def only(self, keep: np.ndarray) -> History:
        """The terms that are marked, renumbered."""
        if keep.all():
            return self
        sizes = np.diff(self.terms["last_count"], prepend=0)
        terms, usages = _rows(self.terms, keep), _rows(self.usages, keep[self.usages["term"]])
        terms["last_count"], usages["term"] = np.cumsum(sizes[keep]), (np.cumsum(keep) - 1)[usages["term"]]
        counts = _rows(self.counts, np.repeat(keep, sizes))
        changes = _rows(self.changes, keep)
        return History(self.runs[keep], terms, changes, counts, usages, self.leanings[keep], self.calendar, self.mix)

    def run(self, term: int) -> Run:
        return tuple(word for word in self.runs[term].tolist() if word != NONE)

    def series_of(self, terms: np.ndarray) -> np.ndarray:
        """The damped counts of these terms by period, or zeros for those with too few to test."""
        series = by_period(self.terms, self.counts, terms, len(self.calendar))["damped"].copy()
        return series * rises.can_be_tested(series)[:, None]

    def volumes_of(self, terms: np.ndarray) -> np.ndarray:
        return self.mix.volumes(self.leanings[terms])

    def record(self, rise_bar: float, fall_bar: float) -> None:
        """Enters the changes with this much evidence into their terms' records."""
        changed = np.flatnonzero((self.changes["rise"] >= rise_bar) | (self.changes["fall"] >= fall_bar))
        for start in range(0, len(changed), _TERMS_AT_ONCE):
            terms = changed[start : start + _TERMS_AT_ONCE]
            records, series, volumes = self.terms[terms], self.series_of(terms), self.volumes_of(terms)
            rises.record(records, series, volumes, self.calendar, self.changes[terms], rise_bar, fall_bar)
            self.terms[terms] = records

    def withdraw(self, term: int) -> None:
        """Takes back a term's change. Its uses are one formula or one person's, which is too little to judge by."""
        record = self.terms[term]
        record["rise"] = record["fall"] = record["growth"] = 0
        record["takeoff"], record["status"] = NONE, TOO_LITTLE_DATA


def _bytes(table: np.ndarray) -> memoryview:
    return np.asarray(table).ravel().view(np.uint8).data


def _rows(table: np.ndarray, keep: np.ndarray) -> np.ndarray:
    """Chosen as plain bytes, since NumPy would copy records a field at a time."""
    return np.asarray(table).view(f"V{table.itemsize}")[keep].view(table.dtype)
