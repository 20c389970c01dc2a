"""Adding a column to an xlsx workbook by editing its XML.

Saving through openpyxl would round 19-digit ids, forget the results of formulas, and drop charts and pictures.
"""

from __future__ import annotations

import re
import shutil
import zipfile
from collections.abc import Mapping
from html import escape
from typing import IO

_ROW = re.compile(r"<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"<((?:\w+:)?)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_REFERENCE = re.compile(r"""\br=["']([A-Z]*)(\d+)""")
_SPANS = re.compile(r"""\sspans=["'][^"']*["']""")
_DIMENSION = re.compile(r"""(<(?:\w+:)?dimension ref=["'])([A-Z]+)(\d+)(?::([A-Z]+)(\d+))?""")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def add_columns(source: IO[bytes], columns: Mapping[str, Mapping[int, str]], out: IO[bytes]) -> None:
    """Copy a workbook. `columns` has, for a sheet's file within it, the new cell of each row by number."""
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
