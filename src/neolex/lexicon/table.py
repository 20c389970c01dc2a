"""The lexicon as a table whose columns have types, for workbooks and data frames."""

import datetime
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from neolex.errors import MissingExtra
from neolex.lexicon.entry import flat

COLUMNS: dict[str, type] = {
    **dict.fromkeys(("word", "headword", "category"), str),
    "count": int,
    "meaning": str,
    "confidence": float,
    **dict.fromkeys(("kind", "source"), str),
    **dict.fromkeys(("sure", "reviewed"), bool),
    **dict.fromkeys(("reason", "evidence", "other_meanings", "related"), str),
    **dict.fromkeys(("first_seen", "takeoff"), datetime.date),
    **dict.fromkeys(("status", "example"), str),
}
"""The fields of `entry.flat`, so that an empty table has them too."""


def typed(row: dict[str, Any]) -> dict[str, Any]:
    """One of `entry.rows`, flat, with its dates as dates."""
    return {
        name: datetime.date.fromisoformat(value) if value and COLUMNS[name] is datetime.date else value
        for name, value in flat(row).items()
    }


def frame(records: Sequence[Mapping[str, Any]], columns: Mapping[str, type], library: str) -> Any:
    """A "pandas" or "polars" data frame, whose types don't depend on which cells happen to be empty."""
    try:
        module = import_module(library)
    except ImportError:
        raise MissingExtra(f"{library} isn't installed; run `pip install {library}`") from None
    cells = {name: [record[name] for record in records] for name in columns}
    if library == "polars":
        return module.DataFrame(cells, schema=dict(columns))
    types = {str: "string", int: "int64", float: "float64", bool: "bool", datetime.date: "datetime64[s]"}
    return module.DataFrame({name: module.Series(cells[name], dtype=types[kind]) for name, kind in columns.items()})
