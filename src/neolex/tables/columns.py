"""Users' small files (tables, word lists, pairs), read as people save them."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import chain, dropwhile
from math import isclose
from typing import Any

from neolex.errors import InputError
from neolex.tables import documents, grids
from neolex.tables.delimited import read_delimited
from neolex.tables.files import UNDECODED, InputFile, open_input
from neolex.tables.workbooks import open_sheets
from neolex.tables.writing import FORMULA

_WORD_COLUMN = "word|words|term|terms|token|entry"
_TOTAL_LABELS = {"total", "totals", "grandtotal", "sum"}
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_GROUPING = re.compile(r"(?<=\d)[,.'\s](?=\d{3}\b)")

Pairs = list[tuple[str, str]]


class Row(dict[str, str]):
    """The asked-for cells of one row, and its line for messages."""

    line: int = 0
    by_position: bool = False  # the file has no header that names the columns


def read_table(
    path: Any,
    *columns: str,
    optional: Sequence[str] = (),
    headerless: bool = False,
    strip: bool = True,
    broken: list[int] | None = None,
) -> list[Row]:
    """Rows of a CSV, TSV, xlsx or JSON file, as strings under the names asked for.

    A column is "name" or "name|alias|alias", in any letter case. An optional one that the file lacks is "".
    With `headerless`, a file whose header names none of them is read by position. A bad row is an error, but
    if `broken` is a list, the lines that aren't whole JSON are added to it and passed over.
    """
    wanted = {column.partition("|")[0]: list(map(grids.label, column.split("|"))) for column in (*columns, *optional)}
    required = list(wanted)[: len(columns)]

    def score(labels: set[str]) -> int:
        found = [name for name, aliases in wanted.items() if not labels.isdisjoint(aliases)]
        return len(found) if set(required) <= set(found) else 0

    with open_input(path) as file:
        names, rows = _cells(file, score, headerless, broken)
    if not names and not rows:
        return []
    labels = list(map(grids.label, names))
    places = {name: next((labels.index(a) for a in aliases if a in labels), None) for name, aliases in wanted.items()}
    missing = [name for name in required if places[name] is None]
    if missing and not (headerless and _fits_by_position(rows, len(required))):
        found = ", ".join(repr(name[:40]) for name in names[:20])
        raise InputError(f"there is no column {missing[0]!r}; the columns are {found}", file.name)
    if missing:
        places = {name: place for place, name in enumerate(wanted)}
        rows = _under_titles(rows, len(required))
    table = []
    for line, cells, _, fault in _without_total(rows):
        row = Row({name: _cell(cells, place, strip) for name, place in places.items()})
        if fault or any(map(UNDECODED.search, row.values())):
            raise InputError(fault or "some bytes don't fit the file's encoding; save it as UTF-8", file.name, line)
        row.line, row.by_position = line, bool(missing)
        table.append(row)
    return table


def _fits_by_position(rows: list[grids.Row], width: int) -> bool:
    """A table that opens with a column of ids has its words further on, and needs a header to say where."""
    is_numbered = len(rows) > 2 and grids.is_numeric(rows[1:], 0) and max(row.filled for row in rows) > width
    return any(row.filled >= width for row in rows) and not is_numbered


def _under_titles(rows: list[grids.Row], width: int) -> list[grids.Row]:
    """The body of a table with no known header: what is under any titles, and any names over numbers."""
    rows = list(dropwhile(lambda row: row.filled < width, rows))
    if rows and grids.heads_numbers(rows[0], rows[1:]):
        rows = rows[1:]
    short = f"the row needs {width} cells, separated like the others"
    return [row._replace(fault=short) if len(row.cells) < width else row for row in rows]


def _without_total(rows: list[grids.Row]) -> list[grids.Row]:
    """*Total* is a word like any other, unless the last row holds only it and numbers, one of them a column's sum."""
    if len(rows) < 3:
        return rows
    *body, last = rows
    numbers = [_number(last, place) for place in range(len(last.cells))]
    is_labelled = not _TOTAL_LABELS.isdisjoint(map(grids.label, last.cells))
    if not is_labelled or last.filled != 1 + sum(number is not None for number in numbers):
        return rows
    sums = (sum(_number(row, place) or 0 for row in body) for place in range(len(numbers)))
    return body if any(number and isclose(number, total) for number, total in zip(numbers, sums, strict=True)) else rows


def _number(row: grids.Row, place: int) -> float | None:
    """A count, with or without its thousands marked, or a decimal."""
    text = _GROUPING.sub("", _cell(row.cells, place, strip=True)).replace(",", ".")
    return float(text) if _PLAIN_NUMBER.fullmatch(text) else None


def read_pairs(path: Any, first: str, second: str, look_swapped: Callable[[Pairs], bool] | None = None) -> Pairs:
    """Two named columns, or the first two of a file with no header, which is refused if they `look_swapped`."""
    rows = read_table(path, first, second, headerless=True)
    first, second = first.partition("|")[0], second.partition("|")[0]
    pairs = [(row[first], row[second]) for row in rows]
    if rows and rows[0].by_position and look_swapped and look_swapped(pairs):
        cause = f"the {second} column seems to come before the {first} one"
        raise InputError(f"{cause}; add a header row that names them {second!r} and {first!r}, in their order", path)
    return pairs


def read_word_list(path: Any) -> list[str]:
    """One word or phrase a line, or a table's `word` column or else its first. A line that opens "# " is a comment."""
    with open_input(path) as file:
        is_table = file.packing == "zip" or file.suffix in (".csv", ".tsv") or documents.is_json(file)
        lines = [] if is_table else [line.strip() for line in file]
    if is_table:
        words = [row["word"] for row in read_table(path, _WORD_COLUMN, headerless=True)]
    else:
        rows = [grids.Row(0, line.split("\t")) for line in lines if line and not line.startswith(("# ", "```"))]
        words = [row.cells[0] for row in _without_total(rows)]
        if len(words) == 1 and "," in words[0]:
            words = words[0].split(",")
    return list(dict.fromkeys(filter(None, (unicodedata.normalize("NFC", " ".join(word.split())) for word in words))))


def _cells(
    file: InputFile, score: grids.HeaderScore, headerless: bool, broken: list[int] | None
) -> tuple[list[str], list[grids.Row]]:
    if file.packing == "zip":
        with open_sheets(file, score) as sheets:
            return _grid_cells(max(sheets, key=lambda sheet: sheet.score), headerless) if sheets else ([], [])
    if file.suffix == ".xlsx":
        raise InputError("this isn't a whole xlsx file; save it again", file.name)
    if not documents.is_json(file):
        return _grid_cells(read_delimited(file, score, headerless), headerless)
    records, by_line = [], broken is not None and file.suffix == ".jsonl"  # even if no line is whole
    for line, _, value, fault in chain.from_iterable(documents.values(file, by_line)):
        if fault and broken is not None:
            broken.append(line)
        elif fault:
            raise InputError(fault, file.name, line)
        elif value is not None:
            cells = value if isinstance(value, list) else [value]
            records.append((line, value if isinstance(value, dict) else {str(n): v for n, v in enumerate(cells, 1)}))
    names = list(dict.fromkeys(name for _, record in records for name in record))
    if names and not score(set(map(grids.label, names))) and names[0] != "1" and headerless:
        raise InputError(f"none of the fields {', '.join(map(repr, names[:20]))} is one that is needed", file.name)
    return names, [grids.Row(line, [record.get(name) for name in names]) for line, record in records]


def _grid_cells(grid: grids.Grid, headerless: bool) -> tuple[list[str], list[grids.Row]]:
    rows = list(grid.rows)
    if headerless and not grid.score:
        rows = [*grid.above, *filter(None, [grid.header]), *rows]
    return grid.names, [row for row in rows if not row.blank]


def _cell(cells: Sequence[Any], place: int | None, strip: bool) -> str:
    value = cells[place] if place is not None and place < len(cells) else None
    if isinstance(value, str):
        text = value[1:] if value.startswith("'") and FORMULA.match(value) else value
        return text.replace("\xa0", " ").strip() if strip else text
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value).removesuffix(".0")
