"""`neolex trends`."""

from typing import Annotated, Any

import typer

import neolex
from neolex.cli.output import Format, FormatOption, ModelArgument, say, show

_TREND_COLUMNS = ("word", "sparkline", "takeoff", "peak", "times_as_common", "per_million_now", "communities")
_WHOLE_NUMBERS = {"times_as_common": "growth", "per_million_now": "recent_rate"}
_TABLE_ROWS = 15


def trends(
    model: ModelArgument = None,
    since: Annotated[str | None, typer.Option(help="Only what took off then or later: 2020, 2020-03.")] = None,
    community: Annotated[str | None, typer.Option(help="Only this community's characteristic words.")] = None,
    senses: Annotated[bool, typer.Option("--senses", help="Dictionary words that are used in a new sense.")] = False,
    against: Annotated[
        str | None, typer.Option(help="One comparison of senses: time, community, builtin or wordnet.")
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="Also emoji, other languages and ordinary phrases.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="The most rows, for each table or in all.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """List rising and fading words, or old words with new senses."""
    from neolex.change.rows import trend_rows, why_empty

    change = neolex.load(model).change
    rows: list[dict[str, Any]] = [dict(row) for row in trend_rows(change, since, community, senses, against, all)]
    if change is not None and not rows:
        say(why_empty(change, since, community, senses, against))
    if change is None or format != Format.table:
        show(rows[:limit], format, ["word"])
        return
    tables: dict[tuple[str, tuple[str, ...]], list[dict[str, Any]]] = {}
    for row in rows:
        tables.setdefault(_table_of(row), []).append(row)
    for (title, columns), found in tables.items():
        shown = [_for_people(row, change.unit) for row in found[: limit or _TABLE_ROWS]]
        show(shown, format, columns, f"{title} ({len(shown):,} of {len(found):,})")


def _table_of(row: dict[str, Any]) -> tuple[str, tuple[str, ...]]:
    """The title and columns of the table that the row belongs in."""
    if "against" in row:
        return {
            "time": ("Used differently than before", ("word", "since", "related", "usual", "doubt")),
            "community": ("Used differently in one community", ("word", "community", "related", "usual")),
            "builtin": ("Used differently than in the built-in model", ("word", "related", "usual")),
            "wordnet": ("Used unlike their WordNet relatives", ("word", "related", "usual")),
        }[row["against"]]
    if row["status"] in ("emerging", "fading"):
        return row["status"].capitalize(), _TREND_COLUMNS
    if row["takeoff"]:
        return "Took off and stayed", _TREND_COLUMNS
    return f"Characteristic of {row['community']}, with no trend", ("word", "posts", "log_odds", "z", "communities")


def _for_people(row: dict[str, Any], unit: str) -> dict[str, Any]:
    from datetime import datetime

    from neolex.corpus.periods import label

    dates = {
        name: label(datetime.fromisoformat(row[name]), unit) for name in ("takeoff", "peak", "since") if row.get(name)
    }
    lists = {name: ", ".join(row[name][:4]) for name in ("related", "usual") if name in row}
    numbers = {shown: round(row[name]) for shown, name in _WHOLE_NUMBERS.items() if row.get(name) is not None}
    return row | dates | lists | numbers
