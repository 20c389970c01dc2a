"""A whole table as one JSON value, in each layout that pandas' `to_json` writes."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from neolex.posts.fields import INDEX, PROSE, is_field_name, is_text_name
from neolex.tables.grids import label

_INDEX_KEY = re.compile(r"[-\d(]")  # a number, a date or a tuple, which no column is likely to be called
_LEAST_NAMED_ROWS = 3  # with fewer, an object of sentences under names is one record


@dataclass(frozen=True)
class Frame:
    """`cells` has, for each of the `rows`, the object, list or string that it was made from, or its key in a column."""

    orient: str  # "columns", "split", or "rows" for an object whose values are the rows
    rows: list[Any]
    cells: list[Any]


def as_row(value: Any) -> Any:
    """A list of cells as a record whose fields are called "1", "2" and so on."""
    is_row = isinstance(value, list) and any(isinstance(cell, str) for cell in value)
    return {str(number): cell for number, cell in enumerate(value, 1)} if is_row else value


def frame_of(value: Any, text_field: str | None) -> Frame | None:
    if not isinstance(value, dict) or not value:
        return None
    if isinstance(value.get("data"), list) and len(value) > 1 and value.keys() <= {"columns", "index", "data", "name"}:
        return _split(value)
    members = list(value.values())
    if all(isinstance(member, str | None) for member in members):
        return _rows(value) if _is_series(value, text_field) else None
    if all(isinstance(member, list) for member in members):
        is_table = len(set(map(len, members))) == 1 and not any(isinstance(cell, dict) for cell in members[0])
        has_text = any(isinstance(cell, str) for member in members for cell in member)
        return _columns({name: dict(enumerate(value[name])) for name in value}) if is_table and has_text else None
    return _nested(value, text_field) if all(isinstance(member, dict) for member in members) else None


def _nested(value: dict[Any, dict[Any, Any]], text_field: str | None) -> Frame | None:
    """An object of objects is by columns or by rows. The text's name tells which, or else where the sentences are."""

    def has_text(record: dict[Any, Any]) -> bool:
        return any(_is_text(name, text_field) and not isinstance(record[name], dict | list) for name in record)

    members, first = list(value.values()), next(iter(value.values()))
    is_grid = bool(first) and all(member.keys() == first.keys() for member in members)
    if all(map(has_text, members)):
        if not (any(map(is_field_name, value)) or "data" in value):
            return _rows(value)
        # An index of words may hold "text" or "post". So may a record that has a post or two inside it.
        return _by_sentences(value) if is_grid and len(value) >= _LEAST_NAMED_ROWS else None
    if not is_grid:
        return None
    named = [value[name] for name in value if _is_text(name, text_field)]
    if any(isinstance(cell, str) for column in named for cell in column.values()):
        return _columns(value) if len(value) > 1 or _is_index(first) or _prose_share(first.values()) > 0.5 else None
    if not (_is_index(first) or _is_index(value) or min(len(first), len(value)) > 1):
        return None
    return _by_sentences(value)


def _by_sentences(value: dict[Any, dict[Any, Any]]) -> Frame:
    members, first = list(value.values()), next(iter(value.values()))
    by_columns = (max(_prose_share(member.values()) for member in members), _is_index(first))
    by_rows = (max(_prose_share([member[name] for member in members]) for name in first), _is_index(value))
    return _columns(value) if by_columns >= by_rows else _rows(value)


def _is_series(value: dict[Any, Any], text_field: str | None) -> bool:
    if any(is_field_name(name) or _is_text(name, text_field) for name in value):
        return False
    return _is_index(value) or (len(value) >= _LEAST_NAMED_ROWS and _prose_share(value.values()) > 0.5)


def _columns(columns: dict[Any, dict[Any, Any]]) -> Frame:
    keys = list(next(iter(columns.values())))
    return Frame("columns", [{INDEX: key} | {name: columns[name][key] for name in columns} for key in keys], keys)


def _rows(rows: dict[Any, Any]) -> Frame:
    records = [{INDEX: key} | (row if isinstance(row, dict) else {"text": row}) for key, row in rows.items()]
    return Frame("rows", records, list(rows.values()))


def _split(value: dict[str, Any]) -> Frame | None:
    data, names, index = value["data"], value.get("columns"), value.get("index")
    if any(isinstance(row, dict) for row in data):
        return None
    keys = index if isinstance(index, list) and len(index) == len(data) else range(len(data))
    if not isinstance(names, list):
        return Frame("rows", [{INDEX: key, "text": text} for key, text in zip(keys, data, strict=True)], data)
    if not all(isinstance(row, list) for row in data):
        return None
    rows = [{INDEX: key} | dict(zip(map(str, names), row, strict=False)) for key, row in zip(keys, data, strict=True)]
    return Frame("split", rows, data)


def _is_text(name: object, text_field: str | None) -> bool:
    return label(name) == label(text_field.partition(".")[0]) if text_field else is_text_name(name)


def _is_index(keys: Iterable[Any]) -> bool:
    return all(_INDEX_KEY.match(str(key)) for key in keys)


def _prose_share(cells: Collection[Any]) -> float:
    return sum(isinstance(cell, str) and bool(PROSE.search(cell[:200])) for cell in cells) / len(cells)
