"""Adding up the counts of many shards, in time and memory that grow with the distinct keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

Table = TypeVar("Table")
Counts = tuple[np.ndarray, np.ndarray]
"""Distinct rising keys, and a count or a row of counts for each."""

_ALIKE = 4  # a table waits until it is within this factor of the one before it


def folded(tables: Iterable[Table], add: Callable[[Table, Table], Table], size: Callable[[Table], int]) -> Table:
    """The sum of one or more tables. Adding each to a running total would go through that total once per table."""
    waiting: list[Table] = []
    for table in tables:
        waiting.append(table)
        while len(waiting) > 1 and size(waiting[-2]) <= _ALIKE * size(waiting[-1]):
            waiting.append(add(waiting.pop(), waiting.pop()))
    while len(waiting) > 1:
        waiting.append(add(waiting.pop(), waiting.pop()))
    return waiting[0]


def add_up(tables: Iterable[Counts]) -> Counts:
    """Each key's total over one or more tables."""
    return folded(tables, _added, lambda table: len(table[0]))


def _added(one: Counts, other: Counts) -> Counts:
    keys, counts = map(np.concatenate, zip(one, other, strict=True))
    order = np.argsort(keys, kind="stable")  # merges the two sorted runs
    keys, counts = keys[order], counts[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
    return keys[firsts], np.add.reduceat(counts, firsts)
