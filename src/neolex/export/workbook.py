"""Writing rows as an xlsx workbook in which text is only ever text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NARROWEST, _WIDEST = 10, 60
_TEXT_FORMAT = "@"
_LONGEST_TEXT_FORMAT = 255  # some versions of Excel show a longer cell in that format as ####


def xml_text(text: str) -> str:
    """The text without the characters that XML has no way to write."""
    return _NOT_XML.sub("\ufffd", text)


def write_workbook(
    rows: Iterable[Mapping[str, Any]],
    file: IO[bytes],
    columns: Sequence[str],
    title: str,
    choices: Mapping[str, Sequence[str]] = {},
) -> None:
    """One sheet with a frozen, filterable header. Columns named in `choices` get a list to pick from.

    Text and empty cells take the text format, so that 1e5 or 1/2 typed into one also stays as typed.
    """
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    table = [[row.get(name) for name in columns] for row in rows]
    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(table) + 1}"
    for place, name in enumerate(columns):
        letter = get_column_letter(place + 1)
        longest = max((len(str(row[place] or "")) for row in table), default=0)
        sheet.column_dimensions[letter].width = min(max(longest, len(name) + 2, _NARROWEST) + 2, _WIDEST)
        if name in choices:
            rule = DataValidation("list", f'"{",".join(choices[name])}"', allow_blank=True, showErrorMessage=True)
            rule.add(f"{letter}2:{letter}{len(table) + 2}")
            sheet.data_validations.append(rule)

    def cell(value: Any) -> Any:
        if not isinstance(value, str | None):
            return value
        made = WriteOnlyCell(sheet, _LOOKS_ESCAPED.sub("_x005F_", xml_text(value)) if value else None)
        if value:
            made.data_type = "s"  # openpyxl takes "=1+1" for a formula and "#N/A" for an error
        if len(value or "") <= _LONGEST_TEXT_FORMAT:
            made.number_format = _TEXT_FORMAT
        return made

    header = list(map(cell, columns))
    for made in header:
        made.font = Font(bold=True)
    sheet.append(header)
    for row in table:
        sheet.append(list(map(cell, row)))
    book.save(file)
