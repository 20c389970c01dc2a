"""Normalizing the text in pandas and Polars frames. Neither library is imported unless a frame of it is given."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any

from neolex.errors import InputError
from neolex.lexicon.frames import frame
from neolex.model import Model
from neolex.normalize.edits import Result

_EDIT_COLUMNS = {
    "start": int,
    "end": int,
    "original": str,
    "replacement": str,
    "confidence": float,
    "kind": str,
    "source": str,
}


def library_of(data: object) -> str | None:
    """Which of the two libraries this object, or a class that it inherits from, belongs to."""
    packages = (kind.__module__.partition(".")[0] for kind in type(data).__mro__)
    return next((package for package in packages if package in ("pandas", "polars")), None)


def normalize(model: Model, data: Any, column: str = "text", into: str = "normalized", **options: Any) -> Any:
    """For a series, the normalized series. For a frame, a copy with the column `into` added.

    Missing values stay missing. `options` are those of `Model.normalize`.
    """
    series = _series(data, column)
    if series is not data and into in data.columns and into != column:
        raise InputError(f"the frame already has a column {into!r}; give another name as `into`")
    texts = normalize_values(model, series.to_list(), **options)
    if library_of(data) == "polars":
        import polars

        made = polars.Series(series.name if series is data else into, texts, polars.String)
        return made if series is data else data.with_columns(made)
    import pandas

    dtype = series.dtype if series.dtype == object or isinstance(series.dtype, pandas.StringDtype) else "string"
    made = pandas.Series(texts, series.index, dtype, series.name)
    if series is data:
        return made
    copy = data.copy()
    copy[into] = made.array
    return copy


def edits(model: Model, data: Any, column: str = "text", **options: Any) -> Any:
    """A frame with a row for each edit. `row` is the position of its text; pandas also keeps that row's index label."""
    series = _series(data, column)
    records = [
        {"row": row} | {name: getattr(edit, name) for name in _EDIT_COLUMNS}
        for row, result in _results(model, series.to_list(), options)
        for edit in result.edits
    ]
    made = frame(records, {"row": int} | _EDIT_COLUMNS, library_of(data) or "")
    return made.set_axis(series.index.take(made["row"].to_numpy())) if library_of(data) == "pandas" else made


def normalize_values(model: Model, values: Iterable[Any], **options: Any) -> list[Any]:
    """Each text normalized, and each missing value as it was."""
    made = list(values)
    for row, result in _results(model, made.copy(), options):
        made[row] = result.text
    return made


def _results(model: Model, values: list[Any], options: dict[str, Any]) -> Iterator[tuple[int, Result]]:
    rows = [row for row, value in enumerate(values) if not _is_missing(value)]
    for row in rows:
        if not isinstance(values[row], str):
            raise InputError(f"row {row} holds {type(values[row]).__name__}, not text; convert the column to strings")
    return zip(rows, model.normalize_many((str(values[row]) for row in rows), **options), strict=True)


def _is_missing(value: object) -> bool:
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _series(data: Any, column: str) -> Any:
    if library_of(data) is None or not hasattr(data, "shape"):
        raise InputError(
            f"give a pandas or Polars DataFrame or Series, not {type(data).__name__}; collect a lazy frame"
        )
    if len(data.shape) == 1:
        return data
    if list(data.columns).count(column) != 1:
        names = ", ".join(map(repr, list(data.columns)[:20]))
        raise InputError(f"the frame needs one column {column!r}; give `column` as one of {names}")
    return data[column]
