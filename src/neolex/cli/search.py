"""`neolex search`."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, Replace, counted, printable, say, show
from neolex.errors import InputError

if TYPE_CHECKING:
    from neolex.corpus.search import Use, Uses
    from neolex.research.timelines import Timelines

_LINES = 25
_TABLE_ROWS = 200  # the most periods that a model has
_WIDTH_IN_A_PIPE = 160
_LEAST_REACH = 20  # characters on each side of a use
_FIELDS = ("text", "start", "end", "date", "community", "id", "verbatim")


def search(
    model: Annotated[Path, typer.Argument(help="A model folder.")],
    query: Annotated[
        list[str],
        typer.Argument(help="A word, phrase, hashtag or emoji; * stands for any letters. With --by, one or more."),
    ],
    community: Annotated[list[str] | None, typer.Option(help="Only this community's posts. Repeatable.")] = None,
    since: Annotated[str | None, typer.Option(help="Only posts from then on: 2020, 2020-03, 2020-03-15.")] = None,
    until: Annotated[str | None, typer.Option(help="Only posts up to the end of that year, month or day.")] = None,
    by: Annotated[
        str | None, typer.Option(help="Count the uses by community, period, hour, day, week, month, quarter or year.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=0, help="The most lines or rows to print.")] = None,
    chart: Annotated[
        Path | None, typer.Option(help="Draw the rates over time, a line for each --community, as .svg, .pdf or .png.")
    ] = None,
    format: FormatOption = Format.table,
    replace: Replace = False,
) -> None:
    """List every use of a term in a model's posts, or count them."""
    opened = neolex.load(model)
    if chart:
        _show_chart(opened.timelines(query, community, since, until, by or "period"), chart, limit, format, replace)
    elif by is not None:
        _show_counts([opened.search(term, community, since, until) for term in query], by, limit, format)
    elif len(query) > 1:
        raise InputError(f'several terms need --by or --chart; for one phrase, put it in quotes: "{" ".join(query)}"')
    else:
        _show_uses(opened.search(query[0], community, since, until), limit, format)


def _show_uses(uses: Uses, limit: int | None, format: Format) -> None:
    if format != Format.table:
        show(map(vars, islice(uses, limit)), format, _FIELDS)
    else:
        shown = uses[: _LINES if limit is None else limit]
        typer.secho(f"{printable(uses.query.text)}: {_total(uses)}", bold=True)
        _show_concordance(shown)
        if len(shown) < len(uses):
            say(f"These are the first {len(shown):,}; --limit shows more, and --format csv all.")


def _total(uses: Uses) -> str:
    return f"{counted(len(uses), 'use')} in {counted(len(uses.firsts), 'post')}"


def _show_chart(points: Timelines, chart: Path, limit: int | None, format: Format, replace: bool) -> None:
    points.plot(chart, replace)
    if format == Format.table:
        say(f"Wrote {chart}. --format csv also prints the table behind it.")
    else:
        show(points[:limit], format, list(points[0]))


def _show_counts(terms: Sequence[Uses], by: str, limit: int | None, format: Format) -> None:
    columns = ["community" if by == "community" else "period", "uses", "posts", "authors", "words", "rate"]
    if format == Format.table:
        for uses in terms:
            _show_table(uses, by, [*columns], limit)
    elif len(terms) == 1:
        show(terms[0].by(by)[:limit], format, columns)
    else:
        rows = [{"term": uses.query.text, **row} for uses in terms for row in uses.by(by)[:limit]]
        show(rows, format, ["term", *columns])


def _show_table(uses: Uses, by: str, columns: list[str], limit: int | None) -> None:
    rows = [dict(row) for row in uses.by(by)]
    if limit is None:
        limit = _LINES if by == "community" else _TABLE_ROWS
    if not uses.store.has_authors:
        columns.remove("authors")
    shown = [row | {"per_million": row["rate"] or 0, columns[0]: row[columns[0]] or "(none)"} for row in rows[:limit]]
    show(shown, Format.table, [*columns[:-1], "per_million"], f"{uses.query.text}: {_total(uses)}")
    if len(shown) < len(rows):
        say(f"These are the first {len(shown):,} of {len(rows):,} rows; --limit shows more, and --format csv all.")


def _show_concordance(uses: Sequence[Use]) -> None:
    """The uses stand under each other, in the width that their sources leave."""
    from rich.cells import cell_len

    sources = [[printable(value) for value in (use.date, use.community, use.id)] for use in uses]
    widths = [max(map(cell_len, column)) for column in zip(*sources, strict=True)]
    longest = max((use.end - use.start for use in uses), default=0)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_IN_A_PIPE
    reach = max(_LEAST_REACH, (width - sum(size + 2 for size in widths if size) - longest) // 2)
    for use, source in zip(uses, sources, strict=True):
        cells = [cell + " " * (size + 2 - cell_len(cell)) for cell, size in zip(source, widths, strict=True) if size]
        before, term, after = map(printable, use.line(reach))
        margin = " " * (reach - cell_len(before))
        typer.echo(f"{typer.style(''.join(cells), dim=True)}{margin}{before}{typer.style(term, bold=True)}{after}")
    if not all(use.verbatim for use in uses):
        say("Some of these posts were put together again from the tokens that neolex 0.1 kept, so don't quote them.")
