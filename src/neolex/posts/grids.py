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


def label(name: object) -> str:
    """What is compared of a column's name: `Created At`, `created_at` and `createdAt` are one label."""
    return re.sub(r"[^\w.]|_", "", unicodedata.normalize("NFKC", str(name)).casefold()).strip(".")


def delimited(file: InputFile, score: HeaderScore, ragged: bool = False) -> Grid:
    """With `ragged`, rows of a table with no known header may have any number of cells."""
    lines = iter(file)
    sample = list(islice(lines, _SAMPLE_ROWS))
    delimiter = delimiter_of(sample, score, "\t" if file.suffix in (".tsv", ".tab") else ",")
    _, header, points = _find_header(list(_rows(sample, delimiter, True)), score)
    padded = not points or f"{delimiter} " in (header.raw if header else "")
    grid = _grid(_rows(chain(sample, lines), delimiter, padded), score, delimiter)
    if ragged and not grid.score:
        return grid
    grid.rows = (row if len(row.cells) <= len(grid.names) else _overlong(row, grid) for row in grid.rows)
    return grid


def delimiter_of(lines: list[str], score: HeaderScore, usual: str = ",") -> str:
    """The separator that shows the best header, and then the most even rows."""

    def merit(delimiter: str) -> tuple[int, bool, float]:
        rows = list(_rows(lines, delimiter, True))
        widths = Counter(len(row.cells) for row in rows if not row.blank)
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        evenness = count / widths.total() if width > 1 else 0
        return _find_header(rows, score)[2], delimiter == "\t" and evenness == 1, evenness

    return max(dict.fromkeys(usual + ",;\t|"), key=merit)


@contextmanager
def sheets(file: InputFile, score: HeaderScore) -> Iterator[list[Grid]]:
    """Every visible sheet of a workbook that holds anything."""
    book = open_workbook(file, read_only=True, data_only=True)
    try:
        grids = [sheet_grid(sheet, file.name, score) for sheet in book.worksheets if sheet.sheet_state == "visible"]
        yield [grid for grid in grids if grid.names]
    finally:
        book.close()


def open_workbook(file: InputFile, **options: bool) -> Any:
    import warnings
    import zipfile

    import openpyxl

    stream = file.seekable()
    with _workbook_faults(file.name), warnings.catch_warnings(action="ignore"):
        if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(f"unpacks to over {limits.WORKBOOK_BYTES >> 30} GiB; save it as CSV", file.name)
        return openpyxl.load_workbook(stream, **options)


def sheet_grid(sheet: Any, file_name: str, score: HeaderScore) -> Grid:
    from openpyxl.utils.escape import unescape

    def rows() -> Iterator[Row]:
        with _workbook_faults(file_name):
            for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
                yield Row(number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells])

    if sheet.parent.read_only:
        sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    grid = _grid(rows(), score)
    grid.sheet = sheet.title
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

    def merit(number: int, row: Row) -> tuple[int, int]:
        labels = {label(cell) for cell in row.cells if _is_filled(cell)}
        if number not in (used[0][0], first):
            # Further down, a cell that says "comment" or "text" may well be a value.
            others = {label(cell) for _, other in used if other.cells != row.cells for cell in other.cells[:50]}
            if not _is_labels(row) or not score(labels - others) or (usual == 1 and not rows[number - 1].blank):
                return 0, 0
        return score(labels), row.filled

    named = [(number, row) for number, row in used[:_PREAMBLE_ROWS] if score(set(map(label, row.cells)))]
    merits = {number: merit(number, row) for number, row in named}
    best = max(merits, key=merits.__getitem__, default=None)
    if best is not None and merits[best][0]:
        return best, rows[best], merits[best][0]
    return (first, rows[first], 0) if _is_labels(rows[first]) else (0, None, 0)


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
    if len(grid.names) == 1:  # with one column, a comma can only be part of the text
        return row._replace(cells=[row.raw.rstrip("\r\n")])
    return row._replace(fault=f"the row has {len(row.cells)} cells and the header {len(grid.names)}; quote the text")


def _rows(lines: Iterable[str], delimiter: str, padded: bool) -> Iterator[Row]:
    """Rows with the text they came from. A stray quote spoils its own line only, never the rows after it."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    source, again, taken, number = iter(lines), deque[str](), list[str](), 1

    def feed() -> Iterator[str]:
        while len(taken) < limits.ROW_LINES and (line := again.popleft() if again else next(source, "")):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=padded, strict=True):
                yield Row(number, cells, "".join(taken))
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            line = taken[0]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            # Tab-separated files are often written with no quoting at all, so their quotes are just text.
            fault = "a quote is never closed" if delimiter != "\t" and line.count('"') % 2 else None
            yield Row(number, line.rstrip("\r\n").split(delimiter), line, fault)
            number += 1
