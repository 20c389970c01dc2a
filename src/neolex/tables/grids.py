"""Tables as people save them: finding the header among titles and empty rows."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from neolex.tables import limits

HeaderScore = Callable[[set[str]], int]
"""How well a row's labels fit the columns that the caller is after; 0 for not at all."""

SAMPLE_ROWS = 200
_PREAMBLE_ROWS = 30  # titles and export details above the header
_LABEL_CHARACTERS, _LABEL_WORDS = 40, 4  # a cell with more is a value, unless known names stand beside it
_VALUE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*|https?://\S+")


class Row(NamedTuple):
    line: int
    cells: Sequence[Any]
    raw: str = ""
    fault: str | None = None

    @property
    def filled(self) -> int:
        return sum(map(is_filled, self.cells))

    @property
    def blank(self) -> bool:
        return not any(map(is_filled, self.cells)) or self.raw.strip().rstrip("cstvex") == "```"


@dataclass
class Grid:
    """A table. Without a header row, the columns are named "1", "2" and so on."""

    names: list[str]
    above: list[Row]
    header: Row | None
    rows: Iterator[Row]
    score: int
    delimiter: str = ""
    sheet: str | None = None
    member: str = ""  # the sheet's file within the workbook


def batched(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row.raw)
        if len(batch) >= limits.CHUNK_RECORDS or size >= limits.CHUNK_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def label(name: object) -> str:
    """What is compared of a column's name: `Created At`, `created_at` and `createdAt` are one label."""
    return _label(str(name))


@lru_cache(maxsize=4096)
def _label(name: str) -> str:
    return re.sub(r"[^\w.]|_", "", unicodedata.normalize("NFKC", name).casefold()).strip(".")


def grid_of(rows: Iterator[Row], score: HeaderScore, delimiter: str = "") -> Grid:
    sample = list(islice(rows, SAMPLE_ROWS))
    start, header, points = find_header(sample, score)
    body = sample[start + bool(header) :]
    if header and delimiter:
        width = len(header.cells)
    else:
        width = max((len(row.cells) for row in sample[start:] if not row.blank), default=0)
    given = [str(cell).strip() if is_filled(cell) else "" for cell in header.cells] if header else []
    names: dict[str, None] = {}
    for number, name in enumerate(given + [""] * (width - len(given)), 1):
        names[f"{name} {number}" if name in names else name or str(number)] = None
    return Grid(list(names), sample[:start], header, chain(body, rows), points, delimiter)


def find_header(rows: list[Row], score: HeaderScore) -> tuple[int, Row | None, int]:
    """Where the table starts, its header if it has one, and the header's score."""
    used = [(number, row) for number, row in enumerate(rows) if not row.blank]
    if not used:
        return len(rows), None, 0
    usual = max(Counter(row.filled for _, row in used).most_common(), key=lambda pair: pair[::-1])[0]
    first = next(number for number, row in used if row.filled >= min(usual, max(2, usual - 1)))

    def may_be_value(number: int, row: Row) -> bool:
        """In the middle of a table, a lone cell that says "comment" or "text" is no header."""
        if number in (used[0][0], first):
            return False
        labels, before = set(map(label, row.cells)), rows[number - 1]
        is_lone = score(labels) == max(score({name}) for name in labels)
        is_inside = not before.blank and before.filled >= row.filled and (usual == 1 or _is_labels(rows[first]))
        return not _is_labels(row) or (is_lone and is_inside and not heads_numbers(row, rows[number + 1 :]))

    merits = {number: (score(set(map(label, row.cells))), row.filled) for number, row in used[:_PREAMBLE_ROWS]}
    named = [number for number in merits if merits[number][0] and not may_be_value(number, rows[number])]
    if named:
        best = max(named, key=merits.__getitem__)
        return best, rows[best], merits[best][0]
    top = rows[first]
    recurs = any(
        a == b and is_filled(a) for _, row in used if row != top for a, b in zip(top.cells, row.cells, strict=False)
    )
    is_lone_phrase = top.filled == 1 and any(" " in str(cell).strip() for cell in top.cells)
    return (first, top, 0) if _is_labels(top) and not recurs and not is_lone_phrase else (0, None, 0)


def heads_numbers(row: Row, below: list[Row]) -> bool:
    """Whether the row has a name over a column of numbers or dates, as only a header has."""
    return _is_labels(row) and any(is_filled(cell) and is_numeric(below, at) for at, cell in enumerate(row.cells))


def is_numeric(rows: list[Row], column: int) -> bool:
    cells = [str(cell).strip() for row in rows for cell in row.cells[column : column + 1] if is_filled(cell)]
    return bool(cells) and all(map(_VALUE.fullmatch, cells))


def is_filled(cell: object) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _is_labels(row: Row) -> bool:
    return all(
        isinstance(cell, str)
        and len(cell) <= _LABEL_CHARACTERS
        and len(cell.split()) <= _LABEL_WORDS
        and not _VALUE.fullmatch(cell.strip())
        for cell in filter(is_filled, row.cells)
    )
