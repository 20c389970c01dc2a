"""CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import IO, Any

FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r\n])")


def spreadsheet_safe(text: str) -> str:
    """An apostrophe before what a spreadsheet would run as a formula. `read_table` takes it off again."""
    return "'" + text if FORMULA.match(text) else text


def write_csv(rows: Iterable[Mapping[str, Any]], file: IO[str], columns: Sequence[str] | None = None) -> None:
    """Write to a text file opened with newline="". Lists and dicts become JSON, and None an empty cell."""
    remaining: Iterator[Mapping[str, Any]] = iter(rows)
    first = next(remaining, None)
    columns = list(columns or first or ())
    writer = csv.writer(file)
    if columns:
        writer.writerow(map(_written, columns))
    for row in chain([] if first is None else [first], remaining):
        writer.writerow([_written(row.get(name)) for name in columns])


def _written(value: object) -> object:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return spreadsheet_safe(value) if isinstance(value, str) else value
