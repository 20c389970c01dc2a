"""Reviewing in a spreadsheet.

Each row carries a `revision`: what it said when it was written, and the review that stood then. Importing compares
three things, as a merge does: the row as written, the row as edited, and the word's review now.
"""

from __future__ import annotations

import base64
import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from neolex.errors import InputError
from neolex.export.cells import unchanged
from neolex.export.destination import opened
from neolex.export.workbook import write_workbook
from neolex.labels import CATEGORIES, KINDS
from neolex.lexicon.entry import Entry
from neolex.lexicon.queue import review_queue
from neolex.model import Model
from neolex.reviews.decisions import (
    INFORMAL,
    Decision,
    Review,
    add_up,
    checked_choice,
    guess_kind,
    review_key,
    standing,
)
from neolex.reviews.reviews import History
from neolex.settings import FilePath
from neolex.storage.outputs import checked_place, refusal
from neolex.tables import Row, read_table, write_csv
from neolex.text.tokens import key_of

VERDICTS = ("accept", "reject", "clear")
_EDITABLE = ("category", "meaning", "kind", "note")
COLUMNS = ("word", "verdict", *_EDITABLE, "count", "confidence", "source", "example", "reviewer", "time", "revision")

_CONFLICTS_NAMED = 5


class _Revision(msgspec.Struct, array_like=True, frozen=True):
    word: str
    category: str = ""
    meaning: str = ""
    kind: str = ""
    note: str = ""
    since: str = ""  # the time of the word's latest decision, undone or not
    review: Review | None = None

    def packed(self) -> str:
        return "r1" + base64.b64encode(msgspec.json.encode(self)).decode().rstrip("=")

    @classmethod
    def unpacked(cls, cell: str) -> _Revision:
        try:
            if cell.startswith("r1"):
                revision = msgspec.json.decode(base64.b64decode(cell[2:] + "=="), type=cls)
                if not revision.review or datetime.datetime.fromisoformat(revision.review.time).tzinfo:
                    return revision
        except (ValueError, msgspec.DecodeError):
            pass
        raise InputError("the revision cell was changed; restore it, or empty it")


def write_sheet(model: Model, path: FilePath, reviewed_only: bool = False, replace: bool = False) -> int:
    """Write the review queue, then the words already reviewed, as xlsx or CSV. Returns the number of rows."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".xlsx") and str(path) != "-":
        raise InputError("a review sheet's name ends in .xlsx or .csv", path)
    if not replace and suffix and checked_place(path).is_file():
        replace = _is_spent_sheet(model, path)
    # Read first: if someone decides meanwhile, the row then counts as stale rather than as current.
    since = {decision.word: decision.time for decision in model.reviews.log()}
    reviews = model.reviews.current()
    waiting = [] if reviewed_only else [entry for entry in review_queue(model.lexicon) if not entry.reviewed]
    done = sorted((entry for entry in model.lexicon.entries() if entry.reviewed), key=lambda entry: entry.word)
    rows = [_row(entry, since.get(entry.word, ""), reviews.get(entry.word)) for entry in (*waiting, *done)]
    with opened(path, "review sheet", replace, binary=suffix == ".xlsx") as file:
        if suffix == ".xlsx":
            write_workbook(rows, file, COLUMNS, "reviews", {"verdict": VERDICTS, "category": CATEGORIES, "kind": KINDS})
        else:
            file.write("\ufeff" if suffix else "")  # without it, Excel reads UTF-8 as Windows-1252
            write_csv(rows, file, COLUMNS)
    return len(rows)


def _is_spent_sheet(model: Model, path: FilePath) -> bool:
    """Whether the file is a review sheet that importing would add nothing from. One that holds edits is refused."""
    if not _has_column(path, "revision"):
        return False
    history = defaultdict(list)
    for decision in model.reviews.log():
        history[decision.word].append(decision)
    try:
        has_edits = bool(_Sheet(model, path, "", overwrite=True).decisions(dict(history)))
    except InputError:  # an edit that needs mending before it can be imported
        has_edits = True
    if has_edits:
        raise refusal("this sheet holds edits that `neolex reviews import` hasn't saved yet", path)
    return True


def _row(entry: Entry, since: str, review: Review | None) -> dict[str, object]:
    best = entry.meanings[0] if entry.meanings and entry.category in INFORMAL else None
    meaning, kind = (best.text, best.kind) if best else ("", "")
    revision = _Revision(entry.word, entry.category, meaning, kind, review.note if review else "", since, review)
    return {name: getattr(revision, name) for name in ("word", *_EDITABLE)} | {
        "count": entry.count,
        "confidence": round(best.confidence, 2) if best else None,
        "source": best.source if best else None,
        "example": next((" ".join(use.split()) for use in entry.uses(1)), None),
        "reviewer": review.reviewer if review else None,
        "time": review.time[:16].replace("T", " ") if review else None,
        "revision": revision.packed(),
    }


def import_sheet(model: Model, path: FilePath, reviewer: str = "", overwrite: bool = False) -> list[Decision]:
    """Save what was changed in a sheet: all of it or, after any fault, none. Returns the decisions made.

    A row that would change a review made since the sheet was written is a fault, unless `overwrite` is set.
    """
    return model.reviews.revise(_Sheet(model, path, reviewer, overwrite).decisions)


class _Sheet:
    """An edited sheet, read but not yet saved."""

    def __init__(self, model: Model, path: FilePath, reviewer: str, overwrite: bool) -> None:
        self.model, self.path, self.reviewer, self.overwrite = model, path, reviewer, overwrite
        self.rows = read_table(path, "word", optional=["verdict|action", *_EDITABLE, "revision"])
        self.has_meanings = any(row["meaning"] for row in self.rows) or _has_column(path, "meaning")

    def decisions(self, history: History) -> list[Decision]:
        """Those that would change something, given the reviews so far."""
        made: dict[str, tuple[int, list[Decision]]] = {}
        conflicts = []
        for row in self.rows:
            try:
                base = _base(row)
                past = history.get(base.word, ())
                said = _decisions(self.model, row, self.has_meanings, base, past, self.reviewer)
                decisions = [decision.checked() for decision in said]
            except InputError as error:
                raise InputError(f"{error}. Nothing was imported", self.path, row.line) from None
            current = add_up(standing(past))
            if _effect(add_up(decisions, current)) == _effect(current):
                continue
            line, earlier = made.setdefault(base.word, (row.line, decisions))
            if earlier != decisions:
                cause = f"{base.word!r} is decided otherwise on line {line}; keep one row. Nothing was imported"
                raise InputError(cause, self.path, row.line)
            if past and past[-1].time != base.since and (current or base.category):
                conflicts.append(f"{base.word!r} (line {row.line}, by {past[-1].reviewer} on {past[-1].time[:10]})")
        if conflicts and not self.overwrite:
            named, unnamed = ", ".join(conflicts[:_CONFLICTS_NAMED]), len(conflicts) - _CONFLICTS_NAMED
            more = f" and {unnamed:,} more" if unnamed > 0 else ""
            cause = f"this sheet would change reviews that it didn't show: {named}{more}"
            raise InputError(f"{cause}. Nothing was imported; delete those rows, or use --overwrite", self.path)
        return [decision for _, decisions in made.values() for decision in decisions]


def _has_column(path: FilePath, name: str) -> bool:
    """A deleted column says nothing, but an emptied cell does."""
    try:
        return bool(read_table(path, name))
    except InputError:
        return False


def _base(row: Row) -> _Revision:
    """What the row said when it was written. A row that someone added said nothing."""
    if row["revision"]:
        base = _Revision.unpacked(row["revision"])
        if unchanged(base.word, key_of(row["word"])):
            return base
        raise InputError(f"this row was written for {base.word!r}; to add a word, empty the row's revision cell")
    return _Revision(review_key(row["word"]))


def _decisions(
    model: Model, row: Row, has_meanings: bool, base: _Revision, past: Sequence[Decision], reviewer: str
) -> Iterator[Decision]:
    if base.review and not any(decision.time in (base.since, base.review.time) for decision in past):
        yield from _carried_over(base.review)
    verdict = checked_choice("verdict", row["verdict"], VERDICTS)
    category = checked_choice("category", row["category"], CATEGORIES) or base.category
    meaning = base.meaning if not has_meanings or unchanged(base.meaning, row["meaning"]) else row["meaning"]
    kind = checked_choice("kind", row["kind"], KINDS) or base.kind
    note = "" if unchanged(base.note, row["note"]) else row["note"]
    redefined = bool(meaning) and (meaning, kind) != (base.meaning, base.kind)
    recategorized = category != base.category
    said = Decision(base.word, verdict or "", note=note, reviewer=reviewer)

    if verdict == "clear":
        yield said
        return
    if verdict == "reject":
        yield said._replace(category=category if recategorized or category not in INFORMAL else None)
        return
    if base.meaning and not meaning:
        yield said._replace(action="reject-meaning", meaning=base.meaning)
    if redefined:
        kind = guess_kind(base.word, meaning, kind) if kind == base.kind else kind
        kept = category if recategorized or (verdict and category in INFORMAL) else None
        yield said._replace(action="define", category=kept, meaning=meaning, kind=kind)
    elif verdict and not base.category:
        entry = model.explain(base.word)
        meaning, kind = (entry.meaning.text, entry.meaning.kind) if entry.meaning else ("", "")
        yield said._replace(category=category or entry.category, meaning=meaning, kind=kind)
    elif verdict:
        yield said._replace(category=category, meaning=meaning, kind=kind)
    elif recategorized:
        yield said._replace(action="recategorize", category=category)
    elif note and base.review:
        yield list(_carried_over(base.review))[-1]._replace(note=note, reviewer=reviewer, time="")
    elif note and meaning == base.meaning:
        raise InputError(f"the note on {base.word!r} goes with no decision; give a verdict too, or remove it")


def _carried_over(review: Review) -> Iterator[Decision]:
    """The decisions that make this review again, for a model that hasn't seen it."""
    said = Decision(review.word, "reject-meaning", note=review.note, reviewer=review.reviewer, time=review.time)
    yield from (said._replace(meaning=text) for text in review.wrong)
    if review.settled:
        if review.action == "accept":
            action = "accept"
        elif review.meaning:
            action = "define"
        else:
            action = "reject" if review.action == "reject" else "recategorize"
        yield said._replace(action=action, category=review.category, meaning=review.meaning, kind=review.kind)


def _effect(review: Review | None) -> object:
    return (review.verdict, review.note) if review else None
