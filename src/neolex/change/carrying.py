"""Keeping the groups of contexts and the shifts of sense through a small update, which would hardly change them."""

from __future__ import annotations

import numpy as np

from neolex.change.cells import Cells
from neolex.change.findings import COMPARISONS
from neolex.change.records import NONE
from neolex.change.store import Change
from neolex.corpus.periods import HOUR, Calendar
from neolex.corpus.vocabulary import Vocabulary


def can_carry(earlier: Change, calendar: Calendar) -> bool:
    """Not if the periods have changed their length or reach further back, since the senses are dated by them."""
    return earlier.calendar.unit == calendar.unit and earlier.calendar.dates[:1] == calendar.dates[:1]


def carried(earlier: Change, vocabulary: Vocabulary, cells: Cells) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The SENSE and SHIFT records in the new numbers of words, periods and communities, and each period's era."""
    ids = np.array([*(vocabulary.index.get(text, NONE) for text in earlier.texts), NONE])
    senses, shifts = earlier.tables["senses"].copy(), earlier.tables["shifts"].copy()
    for records in (senses, shifts):
        records["term"], records["related"] = ids[records["term"]], ids[records["related"]]

    numbers = {name: number for number, name in enumerate(cells.names)}
    periods = cells.calendar.period_of(_starts(earlier.calendar))
    communities = np.array([numbers.get(name, NONE) for name in earlier.community_names], np.int64)
    for against, renumbered in (("time", periods), ("community", communities)):
        chosen = shifts["against"] == COMPARISONS.index(against)
        shifts["where"][chosen] = renumbered[shifts["where"][chosen]]
    return senses, shifts, earlier.eras[earlier.calendar.period_of(_starts(cells.calendar))]


def _starts(calendar: Calendar) -> np.ndarray:
    return calendar.hours if calendar.unit == HOUR else calendar.starts
