"""The API for people's work: reviews, audits, annotations and split clusters. Each is saved before it is answered."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Response

from neolex.errors import InputError
from neolex.export.sheet_import import Sheet
from neolex.export.sheets import import_sheet, write_sheet
from neolex.labels import PARAPHRASES
from neolex.lexicon.rows import ExampleRow
from neolex.reviews.annotations import Item
from neolex.reviews.decisions import Import, review_key
from neolex.web.api import schemas
from neolex.web.api.reading import Ranged
from neolex.web.downloads import attachment
from neolex.web.served import Server, Turn

SheetFormat = Literal["csv", "xlsx"]
_BYTES = "application/octet-stream"
Upload = Annotated[bytes, Body(media_type=_BYTES)]
_FILE: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {_BYTES: {}}}}}

router = APIRouter()


@router.get("/queue")
def queue(desk: Turn, range: Ranged) -> schemas.Entries:
    """The words that most need a review: the least sure and most frequent first."""
    return range.of_entries(desk.queue())


@router.get("/reviews")
def reviews(desk: Turn, word: str = "") -> list[schemas.Decision]:
    """Every decision, or those on one word, oldest first. An undo is a decision too."""
    return [schemas.Decision(**decision._asdict()) for decision in desk.model.reviews.log(word or None)]


@router.post("/reviews")
def decide(desk: Turn, decision: schemas.NewDecision) -> schemas.Decision:
    """Save a decision. To accept, send the category, meaning and kind that the reviewer saw."""
    return schemas.Decision(**desk.model.reviews.decide(**decision.model_dump())._asdict())


@router.post("/reviews/undo")
def undo(desk: Turn, asked: schemas.Undo) -> schemas.Decision:
    """Take a decision back, and give it."""
    return schemas.Decision(**desk.model.reviews.undo(**asked.model_dump())._asdict())


@router.get("/reviews/kind")
def kind_of(desk: Turn, word: str, meaning: str, sense: str = "") -> schemas.Kind:
    """The kind that a meaning gets if it is saved without one."""
    kind = desk.model.reviews.kind_of(review_key(word), " ".join(meaning.split()), sense)
    return schemas.Kind(kind=kind, replaces=kind not in PARAPHRASES)


@router.post("/answers/undo", status_code=204)
def undo_answer(desk: Turn, asked: schemas.UndoAnswer) -> None:
    """Take back one's own answer in an audit or an annotation, or a skip."""
    undoing = {
        "entries": desk.model.audits.undo_entry,
        "posts": desk.model.audits.undo_post,
        "annotations": desk.model.annotations.undo,
        "skips": desk.model.reviews.undo_skip,
    }
    undoing[asked.task](asked.reviewer, asked.id)


@router.get("/audit")
def audit(desk: Turn) -> schemas.Audit:
    """Precision and recall so far, with 95% intervals, and the next random entry and post to judge."""
    audits = desk.model.audits
    entry, post = audits.next_entry(), audits.next_post()
    return schemas.Audit(
        estimates=audits.results(),
        missed=audits.missed(),
        next_entry=None if entry is None else entry.row(),
        next_post=None if post is None else ExampleRow.of(post),
    )


@router.post("/audit/entries", status_code=204)
def judge_entry(desk: Turn, verdict: schemas.EntryVerdict) -> None:
    """Say whether an entry is a new word, and whether its meaning is right."""
    desk.model.audits.judge_entry(**verdict.model_dump())


@router.post("/audit/posts", status_code=204)
def mark_post(desk: Turn, marked: schemas.MarkedPost) -> None:
    """Say which new words a post holds."""
    desk.model.audits.mark_post(**marked.model_dump())


@router.get("/annotations")
def annotating(desk: Turn, annotator: str) -> schemas.Annotating:
    """An annotator's next word in context, and how many each annotator has done."""
    found = {"next": desk.model.annotations.next(annotator), "progress": desk.model.annotations.progress()}
    return schemas.Annotating.model_validate(found)


@router.post("/annotations", status_code=204)
def annotate(desk: Turn, given: schemas.Annotation) -> None:
    """Give normalizations of a word in context."""
    desk.model.annotations.add(Item(**given.item.model_dump()), given.normalizations, given.annotator, given.kind)


@router.get("/annotations/gold", **_FILE)
def gold(desk: Turn) -> Response:
    """The annotations as a gold file for `neolex evaluate meanings`."""
    return _attachment("gold.jsonl", "".join(json.dumps(row) + "\n" for row in desk.model.annotations.gold()).encode())


@router.get("/splits")
def tasks(desk: Turn, judge: str) -> list[schemas.Task]:
    """The sampled clusters that a judge has yet to split."""
    done = desk.model.splits.answers(judge)
    left = (task for batch in desk.model.splits.batches for task in batch if task not in done)
    return list(map(schemas.Task.model_validate, left))


@router.post("/splits", status_code=204)
def split(desk: Turn, given: schemas.Split) -> None:
    """Split a cluster into groups that hold each of its words once."""
    desk.model.splits.save(**given.model_dump())


@router.post("/splits/undo")
def undo_split(desk: Turn, asked: schemas.UndoSplit) -> schemas.Task:
    """Take back a judge's answer, and give its cluster."""
    return schemas.Task.model_validate(desk.model.splits.undo(asked.judge, asked.words))


@router.get("/splits/judgments", **_FILE)
def judgments(desk: Turn) -> Response:
    """All judges' answers as a file for `neolex evaluate splits`."""
    path = desk.model.splits.path
    return _attachment("splits.jsonl", path.read_bytes() if path and path.exists() else b"")


@router.get("/sheet", **_FILE)
def sheet(server: Server, format: SheetFormat = "xlsx", reviewed_only: bool = False) -> Response:
    """The lexicon as a spreadsheet to review in."""
    return _download(f"reviews.{format}", lambda path: write_sheet(server.load(), path, reviewed_only))


@router.post("/sheet/preview")
def preview_sheet(
    server: Server, file: Upload = b"", format: SheetFormat = "xlsx", reviewer: str = ""
) -> schemas.Preview:
    """What importing an edited spreadsheet, whose bytes are the body, would change. Nothing is saved."""
    return schemas.Preview.model_validate(read_sheet(file, f"sheet.{format}").preview(server.load(), reviewer))


@router.post("/sheet")
def import_reviews(
    server: Server,
    file: Upload = b"",
    format: SheetFormat = "xlsx",
    reviewer: str = "",
    overwrite: bool = False,
    skip_conflicts: bool = False,
) -> list[schemas.Decision]:
    """Save the decisions in an edited spreadsheet, whose bytes are the body."""
    saved = import_sheet(server.load(), read_sheet(file, f"sheet.{format}"), reviewer, overwrite, skip_conflicts)
    return [schemas.Decision(**decision._asdict()) for decision in saved]


def read_sheet(content: bytes, name: str) -> Sheet:
    if not content.strip():
        raise InputError("the file is empty; save the sheet, and send it again", name)
    with TemporaryDirectory() as folder:
        path = Path(folder) / ("sheet.xlsx" if name.lower().endswith(".xlsx") else "sheet.csv")
        path.write_bytes(content)
        return Sheet(path, name)


@router.get("/imports")
def imports(desk: Turn) -> list[Import]:
    """The sheets that were imported, oldest first."""
    return desk.model.reviews.imports()


@router.post("/imports/undo")
def undo_import(desk: Turn, asked: schemas.Undo) -> Import:
    """Take back a whole import, and give it as it stood."""
    return desk.model.reviews.undo_import(asked.id, asked.reviewer)


@router.get("/export", **_FILE)
def export_lexicon(
    server: Server, to: Annotated[Literal["csv", "xlsx", "jsonl"], Query()] = "csv", all: bool = False
) -> Response:
    """The lexicon with its reviews. `neolex export` has more formats."""
    from neolex.export.formats import export

    return _download(f"lexicon.{to}", lambda path: export(server.load(), path, to, all))


def _download(name: str, write: Callable[[Path], object]) -> Response:
    with TemporaryDirectory() as folder:
        write(Path(folder) / name)
        return _attachment(name, (Path(folder) / name).read_bytes())


def _attachment(name: str, content: bytes) -> Response:
    return Response(content, media_type=_BYTES, headers=attachment(name))
