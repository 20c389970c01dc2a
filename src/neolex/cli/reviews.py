"""`neolex reviews`."""

from __future__ import annotations

import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, Replace, counted, say, show, some
from neolex.cli.words import show_rows
from neolex.labels import CATEGORIES, KINDS, PARAPHRASES

if TYPE_CHECKING:
    from neolex.lexicon.entry import Entry
    from neolex.lexicon.senses import Sense
    from neolex.model import Model
    from neolex.reviews.decisions import Import

reviews = typer.Typer(no_args_is_help=True, help="Correct the lexicon, here or in a spreadsheet.")

Folder = Annotated[Path, typer.Argument(help="A model folder.")]
Reviewer = Annotated[
    str | None, typer.Option(envvar="NEOLEX_REVIEWER", help="The name to save it under. Default: your login.")
]
Out = Annotated[str, typer.Option("--out", "--output", "-o", help="The file to write. Default: standard output.")]
_TOP = 40
_NAMED = 10


def _name(reviewer: str | None) -> str:
    try:
        return reviewer or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""


def _sense_of(entry: Entry, key: str) -> Entry | Sense:
    """The entry itself if no sense is named."""
    return next((sense for sense in entry.senses if sense.key == key.strip().lower()), entry) if key else entry


def _state(whole: Entry, sense: str) -> str:
    entry = _sense_of(whole, sense)
    name = f"{whole.word} [{sense}]" if sense else whole.word
    if not (meaning := entry.meaning):
        return f"{name}: {entry.category}, with no sure meaning."
    kept = " `normalize` replaces this kind only with --paraphrase." if meaning.kind in PARAPHRASES else ""
    return f"{name}: {entry.category}, “{meaning.text or meaning.definition}” ({meaning.kind}, {meaning.source}).{kept}"


@reviews.command("list")
def list_(
    model: Folder,
    log: Annotated[bool, typer.Option("--log", help="Every decision, undone ones too.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """List the reviews that stand, newest first."""
    from dataclasses import asdict

    saved = neolex.load(model).reviews
    standing = [*saved.current().values(), *(review for its in saved.of_senses().values() for review in its.values())]
    rows = [decision._asdict() for decision in saved.log()] if log else [asdict(review) for review in standing]
    if format == Format.table and not rows:
        say("Nothing has been reviewed. `neolex reviews queue` shows where to start.")
        return
    rows.sort(key=lambda row: (row["time"], row["id"]), reverse=True)
    if format == Format.table:
        rows = [row | {"time": row["time"][:16].replace("T", " ")} for row in rows]
    columns = ["id", "word", "action", "category", "meaning", "kind", "undoes" if log else "wrong", "reviewer", "time"]
    if any(row["sense"] for row in rows):
        columns.insert(2, "sense")
    show(rows, format, columns)


@reviews.command()
def queue(
    model: Folder,
    limit: Annotated[int | None, typer.Option(min=0, help=f"At most this many rows. A table shows {_TOP}.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """List the words to review, least sure and most frequent first."""
    from neolex.lexicon.entry import entry_rows
    from neolex.lexicon.queue import review_queue

    entries = review_queue(neolex.load(model).lexicon)
    if limit is None and format == Format.table:
        limit = _TOP
    found = entry_rows(entries[:limit])
    columns = ["word", "count", "category", "meaning", "confidence", "kind"]
    show_rows(found, format, columns)
    say(f"{len(entries):,} words are waiting.")


@reviews.command("set")
def set_(
    model: Folder,
    word: Annotated[str, typer.Argument(help="Any word, in the posts or not. Put -- before one that starts with -.")],
    accept: Annotated[bool, typer.Option("--accept", help="Confirm its category and meaning as they are.")] = False,
    reject: Annotated[bool, typer.Option("--reject", help="Say that it isn't a new word.")] = False,
    category: Annotated[
        str | None, typer.Option(autocompletion=lambda: CATEGORIES, help=f"Its category: {', '.join(CATEGORIES)}.")
    ] = None,
    meaning: Annotated[str | None, typer.Option(help="What it means.")] = None,
    kind: Annotated[
        str | None, typer.Option(autocompletion=lambda: KINDS, help=f"How it was formed: {', '.join(KINDS)}.")
    ] = None,
    definition: Annotated[str, typer.Option(help="A fuller account of the meaning; none removes it.")] = "",
    pos: Annotated[str, typer.Option(help="The meaning's part of speech.")] = "",
    labels: Annotated[str, typer.Option(help="Its usage labels, with commas between them; none removes them.")] = "",
    wrong: Annotated[str | None, typer.Option(help="A meaning that is never to be offered for it.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Hand the word back to the model.")] = False,
    sense: Annotated[str, typer.Option(help="Only this sense, by the key that `explain` shows in brackets.")] = "",
    note: Annotated[str, typer.Option(help="A note on why you decided so.")] = "",
    reviewer: Reviewer = None,
) -> None:
    """Decide on one word."""
    from neolex.reviews.decisions import review_key

    asked = {"accept": accept, "reject": reject, "clear": clear}
    asked |= {"define": meaning is not None, "reject-meaning": wrong is not None}
    actions = [action for action, given in asked.items() if given]
    if category and not actions:
        actions = ["recategorize"]
    if (definition or pos or labels) and not actions:
        raise neolex.InputError("--definition, --pos and --labels describe a meaning; add --meaning or --accept")
    if len(actions) != 1 or (kind and meaning is None) or (category and (clear or wrong)):
        choices = "--accept, --reject, --category, --meaning, --wrong or --clear"
        raise neolex.InputError(f"give one of {choices}; --kind goes with --meaning")
    loaded, word = neolex.load(model), review_key(word)
    if accept:
        entry = loaded.explain(word)
        if entry.word != word:
            raise neolex.InputError(f"the model reads {word!r} as {entry.word!r}; accept that, or give --meaning")
        seen = _sense_of(entry, sense)
        category, meaning, kind = category or seen.category, None, None
        if seen.meaning:
            meaning, kind = seen.meaning.text, seen.meaning.kind
    loaded.reviews.decide(
        word,
        actions[0],
        category,
        meaning or wrong,
        kind,
        _name(reviewer),
        note,
        sense,
        definition=definition,
        pos=pos,
        labels=labels,
    )
    say(_state(loaded.explain(word), sense))


@reviews.command()
def undo(
    model: Folder,
    word: Annotated[
        str | None,
        typer.Argument(help="The word whose latest decision to take back. Default: your latest decision or import."),
    ] = None,
    id: Annotated[int | None, typer.Option(help="A decision's number, from `reviews list --log`.")] = None,
    sheet: Annotated[int | None, typer.Option("--import", help="An import's number, from `reviews imports`.")] = None,
    reviewer: Reviewer = None,
) -> None:
    """Take back a decision, or a whole import."""
    if sheet is not None and (word is not None or id is not None):
        raise neolex.InputError("--import takes back a whole import; give it without a word or --id")
    loaded = neolex.load(model)
    if word is None and id is None and sheet is None and (latest := _import_if_latest(loaded, _name(reviewer))):
        sheet = latest.id
    if sheet is not None:
        made = loaded.reviews.undo_import(sheet, _name(reviewer))
        say(f"Took back import {made.id} ({made.sheet}, by {made.reviewer}): {counted(made.standing, 'word')}.")
        return
    undone = loaded.reviews.undo(word, _name(reviewer), id)
    state = _state(loaded.explain(undone.word), undone.sense)
    say(f"Took back decision {undone.id} ({undone.action}, by {undone.reviewer}). {state}")


def _import_if_latest(model: Model, reviewer: str) -> Import | None:
    """The reviewer's latest import, unless they have decided something since."""
    from neolex.reviews.logbook import identity

    imports = [each for each in model.reviews.imports() if each.standing]
    own = [each for each in imports if identity(each.reviewer) == identity(reviewer)]
    later = own and any(decision.time > own[-1].time for decision in model.reviews.own(reviewer))
    return own[-1] if own and not later else None


@reviews.command()
def imports(model: Folder, format: FormatOption = Format.table) -> None:
    """List the sheets that were imported, newest first."""
    from dataclasses import asdict

    rows = [asdict(each) for each in reversed(neolex.load(model).reviews.imports())]
    if format == Format.table:
        rows = [row | {"time": row["time"][:16].replace("T", " ")} for row in rows]
    show(rows, format, ["id", "sheet", "reviewer", "time", "words", "standing"])


@reviews.command()
def export(
    model: Folder,
    out: Out = "-",
    reviewed: Annotated[bool, typer.Option("--reviewed", help="Leave out the words still waiting.")] = False,
    replace: Replace = False,
) -> None:
    """Write the queue and the reviews as a sheet to edit: FILE.xlsx or FILE.csv."""
    from neolex.export.sheets import write_sheet

    count = write_sheet(neolex.load(model), out, reviewed, replace)
    say(
        f"Wrote {count:,} rows. Give a verdict, or edit the category, meaning, kind, definition, pos, labels or note. "
        "Then run `neolex reviews import`."
    )


@reviews.command("import")
def import_(
    model: Folder,
    sheet: Annotated[Path, typer.Argument(help="An edited sheet, or any table with `word` and `meaning` columns.")],
    preview: Annotated[bool, typer.Option("--preview", help="Show what would change, and save nothing.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Let the sheet change newer reviews.")] = False,
    skip_conflicts: Annotated[bool, typer.Option("--skip-conflicts", help="Leave newer reviews as they are.")] = False,
    reviewer: Reviewer = None,
    format: FormatOption = Format.table,
) -> None:
    """Save what was changed in a sheet: all of it, or none."""
    from neolex.export.sheet_import import Sheet
    from neolex.export.sheets import import_sheet
    from neolex.reviews.decisions import Conflict

    loaded = neolex.load(model)
    if preview:
        found = Sheet(sheet).preview(loaded, _name(reviewer))
        columns = ["line", "word", "before", "after", "conflict"]
        if found.changes or format != Format.table:
            show(({name: getattr(change, name) for name in columns} for change in found.changes), format, columns)
        counts = f"{len(found.changes):,} of {counted(found.rows, 'row')}"
        say(f"{counts} would change a word, with {counted(len(found.conflicts), 'conflict')}. Nothing was saved.")
        if found.note:
            say(found.note)
        return
    try:
        saved = import_sheet(loaded, sheet, _name(reviewer), overwrite, skip_conflicts)
    except Conflict as error:
        raise Conflict(f"{error}; see both sides with --preview, then add --overwrite or --skip-conflicts") from None
    if words := list(dict.fromkeys(decision.word for decision in saved)):
        say(f"Changed {counted(len(words), 'word')}: {some(words, _NAMED)}. `neolex reviews undo` takes it all back.")
    else:
        say("The sheet changes nothing.")


@reviews.command()
def gold(model: Folder, out: Out = "-", replace: Replace = False) -> None:
    """Write the annotators' normalizations as a gold file for `neolex evaluate meanings`."""
    import json

    from neolex.export.destination import opened

    loaded = neolex.load(model)
    annotations = loaded.annotations
    if not (rows := annotations.gold()):
        raise neolex.InputError("nobody has annotated a word yet; `neolex serve` has the task", model)
    with opened(out, "gold file", replace) as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    people = ", ".join(f"{name} ({count:,})" for name, count in sorted(annotations.progress().items()))
    say(f"Wrote {len(rows):,} items, answered by {people}.")


@reviews.command()
def audit(model: Folder, format: FormatOption = Format.table) -> None:
    """Estimate precision and recall, with 95% intervals, from the audits done in the explorer."""
    from dataclasses import asdict

    audits = neolex.load(model).audits
    results = audits.results()
    show(map(asdict, results), format, ["measure", "value", "low", "high", "hits", "total", "about"])
    if not any(estimate.total for estimate in results):
        say("Nothing has been audited yet; `neolex serve` has the task.")
    for note in filter(None, (estimate.note for estimate in results)):
        say(note)
    if missed := audits.missed():
        say(f"Marked as new but not listed: {', '.join(missed)}")
