"""`neolex compare`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, Replace, counted, printable, say, show
from neolex.errors import InputError

if TYPE_CHECKING:
    from neolex.model import Model
    from neolex.research.compare import Comparison
    from neolex.research.compare_rows import Difference
    from neolex.research.compare_senses import SenseDifference
    from neolex.research.compare_sides import Side

_TABLE_ROWS = 20
_OTHER_MIX = 0.25  # of the words; a smaller difference in the mix of communities seldom shows in the lists


def compare(
    model: Annotated[Path, typer.Argument(help="A model folder.")],
    a: Annotated[
        str, typer.Argument(help="Communities (nba,nfl), a period (2020..2021, 2019-02-22..) or both (nba:2020..).")
    ],
    b: Annotated[str | None, typer.Argument(help="The same for the other side. Default: the rest.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Compare only the terms that are in the lexicon.")] = False,
    all: Annotated[bool, typer.Option("--all", help="Also the terms that don't tell the sides apart.")] = False,
    senses: Annotated[
        bool, typer.Option("--senses", help="Only the words that both sides use, in different senses.")
    ] = False,
    chart: Annotated[Path | None, typer.Option(help="Draw a scatter plot, as .svg, .pdf or .png.")] = None,
    limit: Annotated[int | None, typer.Option(min=0, help="The most rows and labels for each side.")] = None,
    format: FormatOption = Format.table,
    replace: Replace = False,
) -> None:
    """List the words, phrases and hashtags that tell two communities or periods apart."""
    from neolex.research.compare_rows import Difference, by_side
    from neolex.research.compare_senses import SenseDifference

    if senses and (chart or all):
        raise InputError("--chart and --all are for the terms that tell the sides apart; leave out --senses")
    if chart:
        from neolex.research.figures import check_figure

        check_figure(chart, replace)
    opened = neolex.load(model)
    comparison = opened.compare(a, b, new=new, all=all or chart is not None)
    _warn_of_the_mix(opened, comparison)
    if chart:
        comparison.plot(chart, _TABLE_ROWS if limit is None else limit, replace)
        say(f"Wrote {chart}.")

    if format != Format.table and senses:
        show(comparison.senses[:limit], format, list(SenseDifference.__annotations__))
    elif format != Format.table:
        of_a, of_b = (rows[: None if chart else limit] for rows in by_side(comparison))
        show(of_a + of_b[::-1], format, list(Difference.__annotations__))
    else:
        limit = _TABLE_ROWS if limit is None else limit
        typer.echo(printable(f"A is {_described(comparison.a)}. B is {_described(comparison.b)}."))
        if not senses:
            _show_terms(comparison, all, limit)
        if comparison.senses:
            _show_senses(comparison.senses, limit)
        elif senses:
            say("No word is clearly used in different senses. It takes dozens of uses on each side to show that.")


def _described(side: Side) -> str:
    authors = f" by {counted(side.authors, 'author')}" if side.authors else ""
    return f"{side.name}: {counted(side.words, 'word')} in {counted(side.posts, 'post')}{authors}"


def _warn_of_the_mix(model: Model, comparison: Comparison) -> None:
    from neolex.research.compare_sides import mix_difference

    difference = mix_difference(model.posts, comparison.a, comparison.b)
    if difference and difference >= _OTHER_MIX:
        say(
            f"The sides' mixes of communities differ by {difference:.0%}, so some terms may only reflect that. "
            "To rule it out, name the same community on both sides, as in NAME:2021 NAME:2020."
        )


def _show_terms(comparison: Comparison, all: bool, limit: int) -> None:
    from neolex.research.compare_rows import by_side

    columns = ["word", "count_a", "count_b", "per_million_a", "per_million_b", "log_odds", "interval", "z"]
    if max(comparison.a.authors or 0, comparison.b.authors or 0) > 1:
        columns[5:5] = ["authors_a", "authors_b"]
    for side, rows in zip((comparison.a, comparison.b), by_side(comparison) if all else comparison.top(), strict=True):
        rows = [row for row in rows if all or row["distinctive"]]
        if rows:
            title = f"More in {side.name} ({min(limit, len(rows)):,} of {len(rows):,})"
            typer.echo()
            show(map(_for_people, rows[:limit]), Format.table, columns, title)
        else:
            say(f"None of the {counted(comparison.tested, 'term')} tested is clearly more common in {side.name}.")


def _for_people(row: Difference) -> dict[str, object]:
    rates = {"per_million_a": round(row["rate_a"]), "per_million_b": round(row["rate_b"])}
    return {**row, **rates, "interval": f"{row['low']:.1f} to {row['high']:.1f}"}


def _show_senses(rows: list[SenseDifference], limit: int) -> None:
    shown = [{**row, "like_in_a": row["like_a"][:4], "like_in_b": row["like_b"][:4]} for row in rows[:limit]]
    title = f"Used in different senses ({len(shown):,} of {len(rows):,})"
    typer.echo()
    show(shown, Format.table, ["word", "count_a", "count_b", "like_in_a", "like_in_b"], title)
