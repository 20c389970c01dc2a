"""xlsx workbooks: reading their sheets, and adding a column to them."""

from __future__ import annotations

import re
import shutil
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from html import escape
from typing import IO, Any

from neolex.errors import InputError
from neolex.tables import limits
from neolex.tables.files import InputFile
from neolex.tables.grids import Grid, HeaderScore, Row, grid_of

_ROW = re.compile(r"<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"<((?:\w+:)?)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_REFERENCE = re.compile(r"""\br=["']([A-Z]*)(\d+)""")
_SPANS = re.compile(r"""\sspans=["'][^"']*["']""")
_DIMENSION = re.compile(r"""(<(?:\w+:)?dimension ref=["'])([A-Z]+)(\d+)(?::([A-Z]+)(\d+))?""")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


@contextmanager
def open_sheets(file: InputFile, score: HeaderScore) -> Iterator[list[Grid]]:
    """Every visible sheet of a workbook that holds anything."""
    book = _open_workbook(file)
    try:
        grids = [_sheet_grid(sheet, file.name, score) for sheet in book.worksheets if sheet.sheet_state == "visible"]
        yield [grid for grid in grids if grid.names]
    finally:
        book.close()


def _open_workbook(file: InputFile) -> Any:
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
    grid = grid_of(rows(), score)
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


def add_columns(source: IO[bytes], columns: Mapping[str, Mapping[int, str]], out: IO[bytes]) -> None:
    """Copy a workbook. `columns` has, for a sheet's file within it, the new cell of each row by number.

    The XML is edited, since saving through openpyxl would round 19-digit ids, forget the results of formulas, and drop
    charts and pictures.
    """
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            if name in columns:
                new.writestr(name, _with_column(old.read(name).decode(), columns[name]))
            else:
                with old.open(name) as member, new.open(name, "w") as copy:
                    shutil.copyfileobj(member, copy)


def _with_column(sheet: str, texts: Mapping[int, str]) -> str:
    from openpyxl.utils import column_index_from_string, get_column_letter

    def cells(row: re.Match[str]) -> list[tuple[int, re.Match[str]]]:
        found, column = [], 0
        for cell in _CELL.finditer(row[3] or ""):
            reference = _REFERENCE.search(cell[2])
            column = column_index_from_string(reference[1]) if reference else column + 1
            found.append((column, cell))
        return found

    target = 1 + max((column for row in _ROW.finditer(sheet) for column, cell in cells(row) if cell[3]), default=0)
    letter, number = get_column_letter(target), 0

    def widened(row: re.Match[str]) -> str:
        nonlocal number
        reference = _REFERENCE.search(row[2])
        number = int(reference[2]) if reference else number + 1
        if number not in texts:
            return row[0]
        x = row[1]
        text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(texts[number])).replace("\r", "&#13;")
        # An inline string is never run as a formula, whatever it starts with.
        added = (
            f'<{x}c r="{letter}{number}" t="inlineStr"><{x}is><{x}t xml:space="preserve">{text}</{x}t></{x}is></{x}c>'
        )
        placed = {column: cell[0] for column, cell in cells(row)} | {target: added}
        return f"<{x}row{_SPANS.sub('', row[2])}>{''.join(placed[column] for column in sorted(placed))}</{x}row>"

    def resized(size: re.Match[str]) -> str:
        last = get_column_letter(max(target, column_index_from_string(size[4] or size[2])))
        return f"{size[1]}{size[2]}{size[3]}:{last}{size[5] or size[3]}"

    return _DIMENSION.sub(resized, _ROW.sub(widened, sheet), count=1)
