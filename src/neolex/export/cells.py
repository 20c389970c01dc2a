"""Telling what a person changed in a cell from what a spreadsheet did to it on opening and saving a CSV file."""

import re
from math import isclose

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?", re.IGNORECASE)
_DATE_OR_AMOUNT = re.compile(rf"(?=.*\d)(?:[\d .,:/%$€£-]|[ap]m\b|{_MONTH})+", re.IGNORECASE)
_XLSX_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")  # openpyxl can't tell one from text that looks like one
_SHOWN_DIGITS = 5e-3  # Excel saves 123456789012 as 1.23E+11


def unchanged(written: str, cell: str) -> bool:
    """
    >>> unchanged("1e5", "1.00E+05"), unchanged("1/2", "2-Jan"), unchanged("true", "TRUE"), unchanged("1000", "100")
    (True, True, True, False)
    """
    cell = " ".join(cell.split())
    if cell in (written, _XLSX_ESCAPE.sub(lambda found: chr(int(found[1], 16)), written)):
        return True
    if written.lower() in ("true", "false"):
        return cell.lower() == written.lower()
    if _NUMBER.fullmatch(written):
        tolerance = _SHOWN_DIGITS if "e" in cell.lower() else 0
        return bool(_NUMBER.fullmatch(cell)) and isclose(float(written), float(cell), rel_tol=tolerance)
    if _DATE_OR_AMOUNT.fullmatch(written):
        return bool(_DATE_OR_AMOUNT.fullmatch(cell))
    narrowed = written.encode("cp1252", "replace").decode("cp1252")  # Excel's plain "CSV" has no emoji
    return narrowed != written and re.sub(r"\?+", "?", cell) == re.sub(r"\?+", "?", narrowed)
