"""`neolex words`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, ModelArgument, NoGlossary, say, show, some

if TYPE_CHECKING:
    from neolex.definitions.definition import Definition
    from neolex.lexicon.entry import Entry
    from neolex.lexicon.rows import EntryRow

TOP = 40
_FORMS_SHOWN = 2


def words(
    model: ModelArgument = None,
    all: Annotated[bool, typer.Option("--all", help="Add typos, names, foreign and standard words, and junk.")] = False,
    category: Annotated[
        list[str] | None, typer.Option(help="Only this category, such as coinage or typo. Repeatable.")
    ] = None,
    community: Annotated[str | None, typer.Option(help="Only words characteristic of this community.")] = None,
    since: Annotated[str | None, typer.Option(help="Only words that appeared or took off since this date.")] = None,
    sort: Annotated[
        str | None, typer.Option(help="The order: particular (the default), count, confidence or word.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=0, help=f"At most this many rows. A table shows {TOP}.")] = None,
    no_glossary: NoGlossary = False,
    format: FormatOption = Format.table,
) -> None:
    """List the new words, with the most particular to these posts first."""
    from neolex.lexicon.entry import entry_rows

    entries = neolex.load(model, not no_glossary).words(
        all, category=category or (), community=community, since=since, sort=sort
    )
    if format == Format.table:
        show_lexicon(entries, TOP if limit is None else limit, reasons=all or bool(category))
    else:
        show_rows(entry_rows(entries[:limit]), format)


def show_rows(rows: Iterable[EntryRow], format: Format, columns: Sequence[str] = ()) -> None:
    """JSON Lines keep the rows whole. CSV has their cells, and a table has those in `columns`."""
    from neolex.lexicon.rows import COLUMNS

    if format == Format.jsonl:
        show((vars(row) for row in rows), format)
    else:
        show((row.cells() for row in rows), format, columns if format == Format.table else COLUMNS)


def show_lexicon(entries: Sequence[Entry], limit: int, reasons: bool = False) -> None:
    """A row for each headword. A meaning below the model's threshold is marked unsure."""
    from neolex.lexicon.listing import folded

    if not entries:
        say("No words were found.")
        return
    headwords = folded(entries)
    columns = ["word", "uses", "category", "meaning", "confidence", "reason" if reasons else "how", "definition"]
    show(map(_row, headwords[:limit]), Format.table, columns)
    if len(headwords) > limit:
        say(f"The first {limit:,} of {len(headwords):,} headwords. `neolex words --format csv` gives every word.")


def _row(entry: Entry) -> dict[str, object]:
    forms = entry.folded_forms
    row = {
        "word": f"{entry.word} ({some(forms, _FORMS_SHOWN)})" if forms else entry.word,
        "uses": f"{part_of_uses(entry)}{entry.count:,}" if entry.second_sense and entry.count else entry.folded_count,
        "category": entry.category,
        "reason": entry.reason,
        "definition": _defined(entry.definition),
    }
    if not (meaning := entry.meaning):
        return row | {"meaning": "unsure" if entry.listed else ""}
    how = meaning.kind if meaning.source == "inferred" else f"{meaning.kind}, {meaning.source}"
    return row | {"meaning": meaning.text, "confidence": f"{meaning.confidence:.2f}", "how": how}


def part_of_uses(entry: Entry) -> str:
    """What goes before the count of a word that is listed for a second sense: "10 of "."""
    if not entry.second_sense:
        return ""
    if entry.sense_count is None:
        return "some of "
    about = "about " if any(sense.estimated for sense in entry.senses) else ""
    return f"{about}{entry.sense_count:,} of "


def _defined(definition: Definition) -> str:
    return f"({definition.pos}) {definition.hedged}" if definition.text and definition.pos else definition.hedged
