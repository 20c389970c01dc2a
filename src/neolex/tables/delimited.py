"""CSV and TSV as people save them: finding the separator, and reading on past stray quotes."""

from __future__ import annotations

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from neolex.tables import limits
from neolex.tables.files import InputFile
from neolex.tables.grids import SAMPLE_ROWS, Grid, HeaderScore, Row, find_header, grid_of, is_filled

_EVEN_SHARE = 0.6  # of rows with the same number of cells, in a table with no known header


class _Fit(NamedTuple):
    """How well a separator suits a file. The fields are in order of weight, so the greatest fit is the best."""

    header_score: int
    tabs_in_every_row: bool
    evenness: float
    padded: bool  # a space follows it


def read_delimited(file: InputFile, score: HeaderScore, ragged: bool = False) -> Grid:
    """With `ragged`, rows of a table with no known header may have any number of cells."""
    lines = iter(file)
    sample = list(islice(lines, SAMPLE_ROWS))
    usual = "\t" if file.suffix in (".tsv", ".tab") else ","
    fits = {delimiter: _fit(sample, delimiter, score) for delimiter in usual + ",;\t|"}
    delimiter = max(fits, key=fits.__getitem__)
    fit = fits[delimiter]
    if fit.evenness < _EVEN_SHARE and not fit.header_score and not ragged:  # lines of text with a few commas
        grid = grid_of(map(_whole, _rows(chain(sample, lines), usual, False)), score, usual)
    else:
        grid = grid_of(_rows(chain(sample, lines), delimiter, fit.padded), score, delimiter)
    if grid.score or not ragged:
        grid.rows = (row if len(row.cells) <= len(grid.names) else _overlong(row, grid) for row in grid.rows)
    return grid


def _fit(lines: list[str], delimiter: str, score: HeaderScore) -> _Fit:
    rows = list(_rows(lines, delimiter, True))
    start, header, points = find_header(rows, score)
    widths = Counter(len(row.cells) for row in rows[start:] if not row.blank)
    width = len(header.cells) if header and points else max(widths, key=widths.__getitem__, default=0)
    evenness = widths[width] / widths.total() if width > 1 else 0
    padded = width > 1 and f"{delimiter} " in (header or rows[start]).raw
    return _Fit(points, delimiter == "\t" and evenness == 1, evenness, padded)


def _whole(row: Row) -> Row:
    """With one column, a separator can only be part of the text."""
    return row if len(row.cells) < 2 and not row.fault else Row(row.line, [row.raw.rstrip("\r\n")], row.raw)


def _overlong(row: Row, grid: Grid) -> Row:
    if not any(map(is_filled, row.cells[len(grid.names) :])):
        return row
    if len(grid.names) == 1:
        return _whole(row)
    return row._replace(fault=f"the row has {len(row.cells)} cells and the header {len(grid.names)}; quote the text")


def _rows(lines: Iterable[str], delimiter: str, padded: bool) -> Iterator[Row]:
    """Rows with the text they came from. A stray quote spoils its own line only, never the rows after it."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    source, number, reread = iter(lines), 1, 0
    taken = list[str]()  # the lines of the row that is being parsed
    again = deque[str]()  # lines that a stray quote took in, to be parsed anew

    def feed() -> Iterator[str]:
        # Once open quotes have cost more than the file itself, rows get one line each, to keep the time linear.
        most = limits.ROW_LINES if reread < number + 5 * limits.ROW_LINES else 1
        while len(taken) < most and (line := again.popleft() if again else next(source, "")):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=padded, strict=True):
                if len(taken) > 1 and delimiter == "\t" and _are_rows(taken, len(cells)):
                    raise csv.Error("whole rows, joined by one post's opening quote and another's closing one")
                yield Row(number, cells, "".join(taken))
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            line, reread = taken[0], reread + len(taken) - 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            # Tab-separated files are often written with no quoting at all, so their quotes are just text.
            fault = "a quote is never closed" if delimiter != "\t" and line.count('"') % 2 else None
            yield Row(number, line.rstrip("\r\n").split(delimiter), line, fault)
            number += 1


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether each line is a tab-separated row in itself: of full width, and opening like the others."""
    shapes = {(line.count("\t") + 1, line[0].isdigit()) for line in lines}
    return width > 1 and shapes == {(width, lines[0][0].isdigit())}
