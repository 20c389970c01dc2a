"""Delimited text and spreadsheets as people save them: finding the separator, the header and the rows."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from neolex.errors import InputError
from neolex.posts import limits
from neolex.posts.files import InputFile

HeaderScore = Callable[[set[str]], int]
"""How well a row's labels fit the columns that the caller is after; 0 for not at all."""

_SAMPLE_ROWS = 200
_PREAMBLE_ROWS = 30  # titles and export details above the header
_LABEL_CHARACTERS, _LABEL_WORDS = 40, 4  # a cell with more is a value, unless known names stand beside it
_EVEN_SHARE = 0.6  # of rows with the same number of cells, in a table with no known header
_VALUE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*|https?://\S+")


class Row(NamedTuple):
    line: int
    cells: Sequence[Any]
    raw: str = ""
    fault: str | None = None

    @property
    def filled(self) -> int:
        return sum(map(_is_filled, self.cells))

    @property
    def blank(self) -> bool:
        return not any(map(_is_filled, self.cells)) or self.raw.strip().rstrip("cstvex") == "```"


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
    return re.sub(r"[^\w.]|_", "", unicodedata.normalize("NFKC", str(name)).casefold()).strip(".")


def delimited(file: InputFile, score: HeaderScore, ragged: bool = False) -> Grid:
    """With `ragged`, rows of a table with no known header may have any number of cells."""
    lines = iter(file)
    sample = list(islice(lines, _SAMPLE_ROWS))
    usual = "\t" if file.suffix in (".tsv", ".tab") else ","
    fits = {delimiter: _fit(sample, delimiter, score) for delimiter in usual + ",;\t|"}
    delimiter = max(fits, key=fits.__getitem__)
    points, _, evenness, padded = fits[delimiter]
    if evenness < _EVEN_SHARE and not points and not ragged:  # not a table, but lines of text with a few commas
        grid = _grid((_whole(row) for row in _rows(chain(sample, lines), usual, False)), score, usual)
    else:
        grid = _grid(_rows(chain(sample, lines), delimiter, padded), score, delimiter)
    if grid.score or not ragged:
        grid.rows = (row if len(row.cells) <= len(grid.names) else _overlong(row, grid) for row in grid.rows)
    return grid


def _fit(lines: list[str], delimiter: str, score: HeaderScore) -> tuple[int, bool, float, bool]:
    """How good a header a separator shows, whether it is a tab in every row, how even the rows are, and whether a
    space follows it."""
    rows = list(_rows(lines, delimiter, True))
    start, header, points = _find_header(rows, score)
    widths = Counter(len(row.cells) for row in rows[start:] if not row.blank)
    width = len(header.cells) if header and points else max(widths, key=widths.__getitem__, default=0)
    evenness = widths[width] / widths.total() if width > 1 else 0
    padded = width > 1 and f"{delimiter} " in (header or rows[start]).raw
    return points, delimiter == "\t" and evenness == 1, evenness, padded


def _whole(row: Row) -> Row:
    """With one column, a separator can only be part of the text."""
    return row if len(row.cells) < 2 and not row.fault else Row(row.line, [row.raw.rstrip("\r\n")], row.raw)


@contextmanager
def sheets(file: InputFile, score: HeaderScore) -> Iterator[list[Grid]]:
    """Every visible sheet of a workbook that holds anything."""
    book = _open_workbook(file)
    try:
        grids = [_sheet_grid(sheet, file.name, score) for sheet in book.worksheets if sheet.sheet_state == "visible"]
        yield [grid for grid in grids if grid.names]
    finally:
        book.close()


def _open_workbook(file: InputFile) -> Any:
    import warnings
    import zipfile

    import openpyxl

    stream = file.seekable
    with _workbook_faults(file.name), warnings.catch_warnings(action="ignore"):
        if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(f"unpacks to over {limits.WORKBOOK_BYTES >> 30} GiB; save it as CSV", file.name)
        return openpyxl.load_workbook(stream, read_only=True, data_only=True)


def _sheet_grid(sheet: Any, file_name: str, score: HeaderScore) -> Grid:
    from openpyxl.utils.escape import unescape

    def rows() -> Iterator[Row]:
        with _workbook_faults(file_name):
            for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
                yield Row(number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells])

    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    grid = _grid(rows(), score)
    grid.sheet, grid.member = sheet.title, sheet._worksheet_path
    grid.rows = (row._replace(cells=[*row.cells, *[None] * (len(grid.names) - len(row.cells))]) for row in grid.rows)
    return grid


@contextmanager
def _workbook_faults(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(f"this isn't a whole xlsx workbook ({error}); save it again", name) from None


def _grid(rows: Iterator[Row], score: HeaderScore, delimiter: str = "") -> Grid:
    sample = list(islice(rows, _SAMPLE_ROWS))
    start, header, points = _find_header(sample, score)
    body = sample[start + bool(header) :]
    if header and delimiter:
        width = len(header.cells)
    else:
        width = max((len(row.cells) for row in sample[start:] if not row.blank), default=0)
    given = [str(cell).strip() if _is_filled(cell) else "" for cell in header.cells] if header else []
    names: dict[str, None] = {}
    for number, name in enumerate(given + [""] * (width - len(given)), 1):
        names[f"{name} {number}" if name in names else name or str(number)] = None
    return Grid(list(names), sample[:start], header, chain(body, rows), points, delimiter)


def _find_header(rows: list[Row], score: HeaderScore) -> tuple[int, Row | None, int]:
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
        a == b and _is_filled(a) for _, row in used if row != top for a, b in zip(top.cells, row.cells, strict=False)
    )
    is_lone_phrase = top.filled == 1 and any(" " in str(cell).strip() for cell in top.cells)
    return (first, top, 0) if _is_labels(top) and not recurs and not is_lone_phrase else (0, None, 0)


def heads_numbers(row: Row, below: list[Row]) -> bool:
    """Whether the row has a name over a column of numbers or dates, as only a header has."""
    return _is_labels(row) and any(_is_filled(cell) and is_numeric(below, at) for at, cell in enumerate(row.cells))


def is_numeric(rows: list[Row], column: int) -> bool:
    cells = [str(cell).strip() for row in rows for cell in row.cells[column : column + 1] if _is_filled(cell)]
    return bool(cells) and all(map(_VALUE.fullmatch, cells))


def _is_filled(cell: object) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _is_labels(row: Row) -> bool:
    return all(
        isinstance(cell, str)
        and len(cell) <= _LABEL_CHARACTERS
        and len(cell.split()) <= _LABEL_WORDS
        and not _VALUE.fullmatch(cell.strip())
        for cell in filter(_is_filled, row.cells)
    )


def _overlong(row: Row, grid: Grid) -> Row:
    if not any(map(_is_filled, row.cells[len(grid.names) :])):
        return row
    if len(grid.names) == 1:
        return _whole(row)
    return row._replace(fault=f"the row has {len(row.cells)} cells and the header {len(grid.names)}; quote the text")


def _rows(lines: Iterable[str], delimiter: str, padded: bool) -> Iterator[Row]:
    """Rows with the text they came from. A stray quote spoils its own line only, never the rows after it."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    source, again, taken, number = iter(lines), deque[str](), list[str](), 1

    reread = 0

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
    return width > 1 and {(line.count("\t"), line[0].isdigit()) for line in lines} == {
        (width - 1, lines[0][0].isdigit())
    }
