"""Writing rows as an xlsx workbook in which text is only ever text."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import IO

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NARROWEST, _WIDEST = 10, 60
_LONGEST_TEXT_FORMAT = 255  # some versions of Excel show a longer cell in that format as ####


def xml_text(text: str) -> str:
    """The text without the characters that XML has no way to write."""
    return _NOT_XML.sub("\ufffd", text)


def write_workbook(
    rows: Iterable[Mapping[str, object]],
    file: IO[bytes],
    columns: Sequence[str],
    title: str,
    choices: Mapping[str, Sequence[str]] = {},
) -> None:
    """One sheet with a frozen, filterable header. Columns named in `choices` get a list to pick from.

    Text and empty cells take the text format, so that 1e5 or 1/2 typed into one also stays as typed.
    """
    from xlsxwriter import Workbook

    table = [[row.get(name) for name in columns] for row in rows]
    content = io.BytesIO()  # so that a full disk fails our own write, not one inside the library
    with Workbook(content, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        sheet, as_text = book.add_worksheet(title), book.add_format({"num_format": "@"})
        sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(table), len(columns) - 1)
        for column, name in enumerate(columns):
            longest = max((len(str(row[column] or "")) for row in table), default=0)
            sheet.set_column(column, column, min(max(longest, len(name) + 2, _NARROWEST) + 2, _WIDEST))
            if name in choices:
                rule = {"validate": "list", "source": list(map(str, choices[name]))}
                sheet.data_validation(1, column, len(table) + 1, column, rule)
            for line, row in enumerate(table, 1):
                value = row[column]
                if value is None or value == "":
                    sheet.write_blank(line, column, None, as_text)
                elif not isinstance(value, str):
                    sheet.write(line, column, value)
                elif value.startswith("<r>"):  # whole, XlsxWriter would take it for markup of its own
                    sheet.write_rich_string(line, column, "<", "r", xml_text(value[2:]), as_text)
                else:
                    sheet.write_string(
                        line, column, xml_text(value), as_text if len(value) <= _LONGEST_TEXT_FORMAT else None
                    )
    file.write(content.getvalue())
