"""`neolex trends`."""

from typing import Annotated, Any

import typer

import neolex
from neolex.cli.output import Format, FormatOption, ModelArgument, say, show

_TREND_COLUMNS = ("word", "sparkline", "takeoff", "peak", "times_as_common", "per_million_now", "communities")
_WHOLE_NUMBERS = {"times_as_common": "growth", "per_million_now": "recent_rate"}
_COLUMNS: dict[str, tuple[str, ...]] = {
    "characteristic": ("word", "posts", "log_odds", "z", "communities"),
    "time": ("word", "since", "related", "usual", "doubt"),
    "community": ("word", "community", "related", "usual"),
    "builtin": ("word", "related", "usual"),
    "wordnet": ("word", "related", "usual"),
}
_TABLE_ROWS = 15


def trends(
    model: ModelArgument = None,
    since: Annotated[str | None, typer.Option(help="Only what took off then or later: 2020, 2020-03.")] = None,
    community: Annotated[str | None, typer.Option(help="Only this community's characteristic words.")] = None,
    senses: Annotated[
        bool, typer.Option("--senses", help="List dictionary words that are used in a new sense.")
    ] = False,
    against: Annotated[
        str | None,
        typer.Option(help="Only the new senses that one comparison finds: time, community, builtin or wordnet."),
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="Also emoji, other languages and ordinary phrases.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="The most rows, for each table or in all.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """List rising and fading words, or old words with new senses."""
    from neolex.change.rows import in_tables, why_empty

    opened = neolex.load(model)
    change = opened.change
    rows: list[dict[str, Any]] = [dict(row) for row in opened.trends(since, community, senses, against, all)]
    if change is not None and not rows:
        say(why_empty(change, since, community, senses, against))
    if change is None or format != Format.table:
        show(rows[:limit], format, ["word"])
        return
    for key, title, found in in_tables(rows):
        shown = [_for_people(dict(row), change.unit) for row in found[: limit or _TABLE_ROWS]]
        columns = _COLUMNS.get(key, _TREND_COLUMNS)
        if not any(row.get("communities") for row in shown):
            columns = tuple(column for column in columns if column != "communities")
        show(shown, format, columns, f"{title} ({len(shown):,} of {len(found):,})")


def _for_people(row: dict[str, Any], unit: str) -> dict[str, Any]:
    from datetime import datetime

    from neolex.corpus.periods import label

    dates = {
        name: label(datetime.fromisoformat(row[name]), unit) for name in ("takeoff", "peak", "since") if row.get(name)
    }
    lists = {name: ", ".join(row[name][:4]) for name in ("related", "usual") if name in row}
    numbers = {shown: round(row[name]) for shown, name in _WHOLE_NUMBERS.items() if row.get(name) is not None}
    return row | dates | lists | numbers
