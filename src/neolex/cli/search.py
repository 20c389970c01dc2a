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
from neolex.cli.output import Format, FormatOption, counted, printable, say, show

if TYPE_CHECKING:
    from neolex.corpus.search import Use, Uses

_LINES = 25
_TABLE_ROWS = 200  # the most periods that a model has
_WIDTH_IN_A_PIPE = 160
_LEAST_REACH = 20  # characters on each side of a use
_FIELDS = ("text", "start", "end", "date", "community", "id", "verbatim")


def search(
    model: Annotated[Path, typer.Argument(help="A model folder.")],
    query: Annotated[str, typer.Argument(help="A word, phrase, hashtag or emoji. * stands for any letters.")],
    community: Annotated[list[str] | None, typer.Option(help="Only this community's posts. Repeatable.")] = None,
    since: Annotated[str | None, typer.Option(help="Only posts from then on: 2020, 2020-03, 2020-03-15.")] = None,
    until: Annotated[str | None, typer.Option(help="Only posts up to the end of that year, month or day.")] = None,
    by: Annotated[
        str | None, typer.Option(help="Count the uses by community, period, day, week, month, quarter or year.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=0, help="The most lines or rows.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """List every use of a term in a model's posts, or count them."""
    uses = neolex.load(model).search(query, community, since, until)
    if by is not None:
        _show_counts(uses, by, limit, format)
    elif format != Format.table:
        show(map(vars, islice(uses, limit)), format, _FIELDS)
    else:
        shown = uses[: _LINES if limit is None else limit]
        typer.secho(f"{printable(query)}: {_total(uses)}", bold=True)
        _show_concordance(shown)
        if len(shown) < len(uses):
            say(f"These are the first {len(shown):,}; --limit shows more, and --format csv all.")


def _total(uses: Uses) -> str:
    return f"{counted(len(uses), 'use')} in {counted(len(uses.firsts), 'post')}"


def _show_counts(uses: Uses, by: str, limit: int | None, format: Format) -> None:
    rows = [dict(row) for row in uses.by(by)]
    columns = ["community" if by == "community" else "period", "uses", "posts", "authors", "words", "rate"]
    if format != Format.table:
        show(rows[:limit], format, columns)
        return
    if limit is None:
        limit = _LINES if by == "community" else _TABLE_ROWS
    if not uses.store.has_authors:
        columns.remove("authors")
    shown = [row | {"per_million": row["rate"], columns[0]: row[columns[0]] or "(none)"} for row in rows[:limit]]
    show(shown, format, [*columns[:-1], "per_million"], f"{uses.query.text}: {_total(uses)}")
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
