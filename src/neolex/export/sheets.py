"""Reviewing in a spreadsheet. Each row carries a `revision`: what it said when it was written."""

from __future__ import annotations

import dataclasses
from pathlib import Path

from neolex.collector import collector_paused
from neolex.definitions.definition import Definition
from neolex.errors import InputError
from neolex.export.destination import opened
from neolex.export.revisions import Revision
from neolex.export.sheet_import import DETAILS, EDITABLE, VERDICTS, Change, Preview, Sheet, has_column
from neolex.export.workbook import write_workbook
from neolex.labels import CATEGORIES, KINDS
from neolex.lexicon.entry import BRIEF, Entry, find_related
from neolex.lexicon.queue import review_queue
from neolex.lexicon.rows import ExampleRow, citations_cell
from neolex.model import Model
from neolex.reviews.decisions import Conflict, Decision
from neolex.settings import FilePath
from neolex.storage.outputs import checked_place, refusal
from neolex.tables import write_csv

COLUMNS: tuple[str, ...] = ("word", "verdict", *EDITABLE, *DETAILS)
COLUMNS += ("count", "confidence", "source", "defined_as", "formation", "example", "citations")
COLUMNS += ("reviewer", "time", "revision")

_CONFLICTS_NAMED = 5


@collector_paused()
def write_sheet(model: Model, path: FilePath, reviewed_only: bool = False, replace: bool = False) -> int:
    """Write the review queue, then the words already reviewed, as xlsx or CSV. Returns the number of rows."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".xlsx") and str(path) != "-":
        raise InputError("a review sheet's name ends in .xlsx or .csv", path)
    if not replace and suffix and checked_place(path).is_file():
        replace = _is_spent_sheet(model, path)
    # Read first: if someone decides meanwhile, the row then counts as stale rather than as current.
    log = model.reviews.log()
    since = {decision.word: decision.time for decision in log if not decision.sense}
    edition = max((max(decision.time, decision.batch) for decision in log), default="never")
    reviews = model.reviews.current()
    waiting = [] if reviewed_only else [entry for entry in review_queue(model.lexicon) if not entry.reviewed]
    done = sorted((entry for entry in model.lexicon.entries() if entry.reviewed), key=lambda entry: entry.word)
    entries = [dataclasses.replace(entry, proposed=entry.proposed[:1]) for entry in (*waiting, *done)]  # all it shows
    find_related([entry for entry in entries if _may_name_related_words(entry)])
    rows = [_row(e, Revision.of(e, since.get(e.word, ""), reviews.get(e.word), edition)) for e in entries]
    with opened(path, "review sheet", replace, binary=suffix == ".xlsx") as file:
        if suffix == ".xlsx":
            write_workbook(rows, file, COLUMNS, "reviews", {"verdict": VERDICTS, "category": CATEGORIES, "kind": KINDS})
        else:
            file.write("\ufeff" if suffix else "")  # without it, Excel reads UTF-8 as Windows-1252
            write_csv(rows, file, COLUMNS)
    return len(rows)


def _may_name_related_words(entry: Entry) -> bool:
    """Whether its definition may. Those words are found far faster for many entries at once."""
    if not entry.sure:
        return True
    return not entry.proposed[0].definition and entry.proposed[0].kind in ("compound", "affixed")


def _is_spent_sheet(model: Model, path: FilePath) -> bool:
    """Whether the file is a review sheet that importing would add nothing from. One that holds edits is refused."""
    if not has_column(path, "revision"):
        return False
    try:
        has_edits = bool(Sheet(path).preview(model).changes)
    except InputError:  # an edit that needs mending before it can be imported
        has_edits = True
    if has_edits:
        raise refusal("this sheet holds edits that `neolex reviews import` hasn't saved yet", path)
    return True


def _row(entry: Entry, revision: Revision) -> dict[str, object]:
    best, review = entry.proposed[0] if revision.meaning else None, revision.review
    uses = entry.uses(BRIEF)
    return {
        **{name: getattr(revision, name) for name in ("word", *EDITABLE)},
        **{name: getattr(review, name) if review else "" for name in DETAILS},
        "count": entry.count,
        "confidence": round(best.confidence, 2) if best else None,
        "source": best.source if best else None,
        "defined_as": _defined_as(entry.definition),
        "formation": entry.definition.formation,
        "example": " ".join(uses[0].split()) if uses else None,
        "citations": citations_cell(map(ExampleRow.of, entry.brief_citations(uses))),
        "reviewer": review.reviewer if review else None,
        "time": review.time[:16].replace("T", " ") if review else None,
        "revision": revision.packed(),
    }


def _defined_as(definition: Definition) -> str:
    """What the entry says now, for the reviewer to read. Importing ignores it."""
    tags = ", ".join(filter(None, (definition.pos, *definition.labels)))
    return f"({tags}) {definition.hedged}".strip() if tags else definition.hedged


def import_sheet(
    model: Model, path: FilePath | Sheet, reviewer: str = "", overwrite: bool = False, skip_conflicts: bool = False
) -> list[Decision]:
    """Save what was changed in a sheet: all of it or, after any fault, none. Returns the decisions made.

    A row that would change a review made since the sheet was written raises Conflict, unless the sheet may
    `overwrite` it or is to `skip_conflicts`.
    """
    if overwrite and skip_conflicts:
        raise InputError("a conflict is either overwritten or skipped; ask for only one of the two")
    sheet = path if isinstance(path, Sheet) else Sheet(path)

    def choose(preview: Preview) -> list[Change]:
        if preview.conflicts and not (overwrite or skip_conflicts):
            raise Conflict(f"{sheet.name}: {_named(preview.conflicts)}. Nothing was imported")
        return [change for change in preview.changes if overwrite or not change.conflict]

    return sheet.save(model, reviewer, choose)


def _named(conflicts: list[Change]) -> str:
    named = [f"{c.word!r} (line {c.line}: {c.conflict.removesuffix('.')})" for c in conflicts[:_CONFLICTS_NAMED]]
    more = f" and {len(conflicts) - len(named):,} more" if len(conflicts) > len(named) else ""
    return f"some rows need a choice: {', '.join(named)}{more}"
