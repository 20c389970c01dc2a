"""`neolex words`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, ModelArgument, NoGlossary, say, show

if TYPE_CHECKING:
    from neolex.lexicon.entry import Entry

TOP = 40
_FORMS_SHOWN = 2


def words(
    model: ModelArgument = None,
    all: Annotated[bool, typer.Option("--all", help="Add typos, names, foreign and standard words, and junk.")] = False,
    category: Annotated[list[str] | None, typer.Option(help="Only this category; may be repeated.")] = None,
    community: Annotated[str | None, typer.Option(help="Only words characteristic of this community.")] = None,
    since: Annotated[str | None, typer.Option(help="Only words that appeared or took off since this date.")] = None,
    sort: Annotated[str | None, typer.Option(help="particular (the default), count, confidence or word.")] = None,
    limit: Annotated[int | None, typer.Option(min=0, help=f"At most this many rows. A table shows {TOP}.")] = None,
    no_glossary: NoGlossary = False,
    format: FormatOption = Format.table,
) -> None:
    """List the lexicon."""
    from neolex.lexicon.entry import flat, rows

    entries = neolex.load(model, not no_glossary).words(
        all, category=category or (), community=community, since=since, sort=sort
    )
    if format == Format.table:
        show_lexicon(entries, TOP if limit is None else limit, reasons=all or bool(category))
    else:
        found = rows(entries[:limit])
        show(map(flat, found) if format == Format.csv else found, format, ["word", "category", "count", "meaning"])


def show_lexicon(entries: Sequence[Entry], limit: int, reasons: bool = False) -> None:
    """A row for each headword. A meaning below the model's threshold is marked unsure."""
    from neolex.lexicon.listing import folded

    if not entries:
        return say("No words were found.")
    groups = folded(entries)
    table = []
    for entry, *others in groups[:limit]:
        best = entry.meanings[0] if entry.meanings and (entry.listed or entry.meaning) else None
        forms = [other.word for other in others[:_FORMS_SHOWN]] + ["…"] * (len(others) > _FORMS_SHOWN)
        table.append(
            {
                "word": entry.word + (f" ({', '.join(forms)})" if forms else ""),
                "uses": entry.count + sum(other.count for other in others),
                "category": entry.category,
                "meaning": best.text if best and entry.meaning else "unsure" if entry.listed else "",
                "confidence": f"{best.confidence:.2f}" if best and entry.meaning else "",
                "how": best and entry.meaning and best.kind + f", {best.source}" * (best.source != "inferred"),
                "reason": entry.reason,
            }
        )
    show(table, Format.table, ["word", "uses", "category", "meaning", "confidence", "reason" if reasons else "how"])
    if len(groups) > limit:
        say(f"The first {limit:,} of {len(groups):,} headwords. `neolex words --format csv` gives every word.")
    return None
