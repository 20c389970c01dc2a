"""Normalizing the text in pandas and Polars frames. Neither library is imported unless a frame of it is given."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from neolex.errors import InputError
from neolex.lexicon.frames import frame
from neolex.model import Model
from neolex.normalize.edits import Result

Communities = str | Iterable[str | None] | None
Run = Callable[..., Iterator[Result]]  # `Model.normalize_many` with its options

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


def normalize(
    model: Model,
    data: Any,
    column: str = "text",
    into: str = "normalized",
    *,
    keep: Sequence[str] = (),
    paraphrase: bool = False,
    scheduler: str | None = None,
    gloss: bool = False,
    min_confidence: float | None = None,
    community: str | Iterable[str | None] | None = None,
) -> Any:
    """Normalize a pandas or Polars series, or a column of a frame.

    A series gives a series, and a frame gives a copy with the column `into` added. Missing values stay missing, and a
    pandas index is kept. The keywords from `keep` on are those of `Model.normalize_many`.
    """
    series = _series(data, column)
    if series is not data and into in data.columns and into != column:
        raise InputError(f"the frame already has a column {into!r}; give another name as `into`")
    run = _normalizing(model, keep, paraphrase, scheduler, gloss, min_confidence)
    texts = normalize_values(run, series.to_list(), community)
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


def edits(
    model: Model,
    data: Any,
    column: str = "text",
    *,
    keep: Sequence[str] = (),
    paraphrase: bool = False,
    scheduler: str | None = None,
    gloss: bool = False,
    min_confidence: float | None = None,
    community: str | Iterable[str | None] | None = None,
) -> Any:
    """A frame with a row for each edit that `normalize` would make.

    Its columns are `row`, which is the position of the text, and the edit's `start`, `end`, `original`, `replacement`,
    `confidence`, `kind` and `source`. In pandas each row also keeps its text's index label.
    """
    run = _normalizing(model, keep, paraphrase, scheduler, gloss, min_confidence)
    series = _series(data, column)
    records = [
        {"row": row} | {name: getattr(edit, name) for name in _EDIT_COLUMNS}
        for row, result in _results(run, series.to_list(), community)
        for edit in result.edits
    ]
    made = frame(records, {"row": int} | _EDIT_COLUMNS, library_of(data) or "")
    return made.set_axis(series.index.take(made["row"].to_numpy())) if library_of(data) == "pandas" else made


def _normalizing(
    model: Model,
    keep: Sequence[str],
    paraphrase: bool,
    scheduler: str | None,
    gloss: bool,
    min_confidence: float | None,
) -> Run:
    return partial(
        model.normalize_many,
        keep=keep,
        paraphrase=paraphrase,
        scheduler=scheduler,
        gloss=gloss,
        min_confidence=min_confidence,
    )


def normalize_values(run: Run, values: Iterable[Any], community: Communities = None) -> list[Any]:
    """Each text normalized, and each missing value as it was."""
    made = list(values)
    for row, result in _results(run, made.copy(), community):
        made[row] = result.text
    return made


def _results(run: Run, values: list[Any], community: Communities) -> Iterator[tuple[int, Result]]:
    rows = [row for row, value in enumerate(values) if not _is_missing(value)]
    for row in rows:
        if not isinstance(values[row], str):
            raise InputError(f"row {row} holds {type(values[row]).__name__}, not text; convert the column to strings")
    if community is not None and not isinstance(community, str):
        names = list(community)
        if len(names) != len(values):
            raise InputError(f"there are {len(names):,} communities for {len(values):,} rows; give one for each row")
        community = [None if _is_missing(names[row]) else names[row] for row in rows]
    return zip(rows, run((str(values[row]) for row in rows), community=community), strict=True)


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
