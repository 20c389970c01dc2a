"""The pages on which people work. Each form is saved by the API's function for the same thing."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from neolex.reviews.annotations import MOST
from neolex.reviews.decisions import standing
from neolex.reviews.logbook import person
from neolex.text.tokens import CODE, HYPHENATED, WORDLIKE, tokenize
from neolex.web.api import schemas
from neolex.web.api import work as api
from neolex.web.pages.forms import Form
from neolex.web.pages.layout import NAME_COOKIE, name_of, page
from neolex.web.served import Turn

_LISTED = 8  # of the words to come, and of past decisions
_YEAR = 365 * 24 * 3600
_VERDICTS = {"right": (True, True), "wrong": (True, False), "new": (True, None), "old": (False, None)}

router = APIRouter()


@router.post("/name")
def set_name(form: Form) -> Response:
    response, name = form.onward(), form.get("name", "").strip()
    response.set_cookie(NAME_COOKIE, name and quote(person(name), safe=""), _YEAR, httponly=True, samesite="lax")
    return response


@router.get("/review")
def review(request: Request, desk: Turn, at: int = 0, w: str = "") -> Response:
    """`at` counts the words that were skipped. `w` shows one word again, as after an undo."""
    queue, reviewer = desk.queue(), person(name_of(request))
    at = at if 0 <= at < len(queue) else 0
    entry = desk.model.explain(w) if w else queue[at] if queue else None
    coming = [other for other in queue[at : at + _LISTED + 1] if entry and other.word != entry.word][:_LISTED]
    done = [decision for decision in standing(desk.model.reviews.log()) if decision.reviewer == reviewer]
    values = {"entry": entry, "at": at, "left": len(queue), "coming": coming, "done": len(done)}
    return page(request, "review.html", model=desk.model, decisions=done[::-1][:_LISTED], **values)


@router.post("/review")
def decide(form: Form, desk: Turn) -> Response:
    api.decide(desk, form.read(schemas.NewDecision))
    return form.onward()


@router.post("/review/undo")
def undo(form: Form, desk: Turn) -> Response:
    api.undo(desk, form.read(schemas.Undo))
    return form.onward()


@router.get("/audit")
def audit_entries(request: Request, desk: Turn) -> Response:
    entry = desk.model.audits.next_entry()
    return page(request, "audit_entries.html", model=desk.model, entry=entry, estimates=desk.model.audits.results())


@router.post("/audit")
def judge_entry(form: Form, desk: Turn) -> Response:
    is_new, is_right = _VERDICTS.get(form.get("verdict", ""), (None, None))
    api.judge_entry(desk, form.read(schemas.EntryVerdict, is_new=is_new, is_right=is_right))
    return form.onward()


@router.get("/audit/posts")
def audit_posts(request: Request, desk: Turn) -> Response:
    post = desk.model.audits.next_post()
    values = {"post": post, "pieces": _words(post or ""), "missed": desk.model.audits.missed()}
    return page(request, "audit_posts.html", model=desk.model, estimates=desk.model.audits.results(), **values)


def _words(text: str) -> Iterator[tuple[str, str]]:
    """Each word with the text before it."""
    at = 0
    for token in tokenize(text):
        if token.type in (*WORDLIKE, HYPHENATED, CODE):
            yield text[at : token.start], text[token.start : token.end]
            at = token.end
    yield text[at:], ""


@router.post("/audit/posts")
def mark_post(form: Form, desk: Turn) -> Response:
    words = form.getlist("word") + [part for part in form.get("expressions", "").split(",") if part.strip()]
    api.mark_post(desk, form.read(schemas.MarkedPost, text=form.exact("text"), words=words))
    return form.onward()


@router.get("/annotate")
def annotating(request: Request, desk: Turn) -> Response:
    item = desk.model.annotations.next(name) if (name := name_of(request)) else None
    return page(
        request, "annotate.html", model=desk.model, item=item, most=MOST, progress=desk.model.annotations.progress()
    )


@router.post("/annotate")
def annotate(form: Form, desk: Turn) -> Response:
    given = [] if "unsure" in form else form.getlist("normalization")
    api.annotate(desk, form.read(schemas.Annotation, item=form.exact("item"), normalizations=given))
    return form.onward()


@router.get("/split")
def splitting(request: Request, desk: Turn, batch: int = 1, at: int = 0) -> Response:
    """`at` is a place in the batch, from 1. Without it, the judge's first unanswered cluster is shown."""
    batches, answers = desk.model.splits.batches, desk.model.splits.answers(name_of(request))
    batch = min(max(batch, 1), len(batches))
    tasks = batches[batch - 1] if batches else []
    if not 1 <= at <= len(tasks):
        at = next((n for n, task in enumerate(tasks, 1) if task.cluster not in answers), len(tasks) + 1)
    task = tasks[at - 1] if at <= len(tasks) else None
    groups = task and (answers[task.cluster].groups if task.cluster in answers else [task.words])
    progress = [(sum(task.cluster in answers for task in its), len(its)) for its in batches]
    return page(
        request, "split.html", model=desk.model, task=task, groups=groups, batch=batch, at=at, progress=progress
    )


@router.post("/split")
def split(form: Form, desk: Turn) -> Response:
    api.split(desk, form.read(schemas.Split, groups=form.exact("groups")))
    return form.onward()


@router.get("/sheets")
def sheets(request: Request, desk: Turn) -> Response:
    return page(request, "sheets.html", model=desk.model)
