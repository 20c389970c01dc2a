"""Rows as a pandas or Polars data frame."""

import datetime
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, get_args, get_type_hints

from neolex.errors import MissingExtra


def column_types(row: type) -> dict[str, type]:
    """The fields of a typed row. `str | None` is a column of strings."""
    return {name: (get_args(hint) or [hint])[0] for name, hint in get_type_hints(row).items()}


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
