"""The audits, the annotation and the splitting of clusters. Each form is saved by the API's function for it."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from fastapi import APIRouter, Request, Response

from neolex.corpus.query import every_token
from neolex.errors import InputError
from neolex.reviews.annotations import MOST
from neolex.text.tokens import CODE, HYPHENATED, WORDLIKE
from neolex.web.api import schemas
from neolex.web.api import work as api
from neolex.web.pages.forms import Fields, Form
from neolex.web.pages.layout import name_of, page
from neolex.web.pages.names import required_signer
from neolex.web.served import Desk, Server, Turn

_VERDICTS = {"right": (True, True), "wrong": (True, False), "new": (True, None), "old": (False, None)}

router = APIRouter()


@router.get("/audit")
def audit_entries(request: Request, server: Server, desk: Turn) -> Response:
    name, audits = name_of(request), desk.model.audits
    entry = server.holds.take("entries", name, audits.unjudged_entries(), attrgetter("word")) if name else None
    values = {"entry": entry, "estimates": audits.results(), "steps": audits.entry_steps(name)}
    return page(request, "audit_entries.html", model=desk.model, **values)


@router.post("/audit")
def judge_entry(request: Request, form: Form, desk: Turn) -> Response:
    is_new, is_right = _VERDICTS.get(form.get("verdict", ""), (None, None))
    name = required_signer(request, form)
    api.judge_entry(desk, form.read(schemas.EntryVerdict, is_new=is_new, is_right=is_right, reviewer=name))
    return form.onward()


@router.get("/audit/posts")
def audit_posts(request: Request, server: Server, desk: Turn) -> Response:
    name = name_of(request)
    post = server.holds.take("posts", name, desk.model.audits.unmarked_posts(), str) if name else None
    return _post_page(request, desk, post, Fields())


def _post_page(request: Request, desk: Desk, post: str | None, typed: Fields, problem: str = "") -> Response:
    audits = desk.model.audits
    values = {"post": post, "pieces": _words(post or ""), "missed": audits.missed(), "estimates": audits.results()}
    return _task(request, desk, "audit_posts.html", typed, problem, steps=audits.post_steps(name_of(request)), **values)


def _task(request: Request, desk: Desk, template: str, typed: Fields, problem: str, **values: Any) -> Response:
    """A refused answer comes back on its own page, with what was typed."""
    return page(request, template, 422 if problem else 200, model=desk.model, typed=typed, problem=problem, **values)


def _words(text: str) -> Iterator[tuple[str, str]]:
    """Each word with the text before it."""
    at = 0
    for start, end, _, kind in every_token(text):
        if kind in (*WORDLIKE, HYPHENATED, CODE):
            yield text[at:start], text[start:end]
            at = end
    yield text[at:], ""


@router.post("/audit/posts")
def mark_post(request: Request, form: Form, desk: Turn) -> Response:
    words = form.getlist("word") + [part.strip() for part in form.get("expressions", "").split(",") if part.strip()]
    name = required_signer(request, form)
    marked = form.read(schemas.MarkedPost, text=form.exact("text"), words=words, reviewer=name)
    try:
        api.mark_post(desk, marked)
    except InputError as error:
        return _post_page(request, desk, marked.text, form, str(error))
    return form.onward()


@router.get("/annotate")
def annotating(request: Request, desk: Turn) -> Response:
    item = desk.model.annotations.next(name) if (name := name_of(request)) else None
    return _item_page(request, desk, item, Fields())


def _item_page(request: Request, desk: Desk, item: object, typed: Fields, problem: str = "") -> Response:
    annotations = desk.model.annotations
    values = {"item": item, "progress": annotations.progress(), "steps": annotations.steps(name_of(request))}
    return _task(request, desk, "annotate.html", typed, problem, most=MOST, **values)


@router.post("/annotate")
def annotate(request: Request, form: Form, desk: Turn) -> Response:
    given = [] if "unsure" in form else form.getlist("normalization")
    name = required_signer(request, form)
    answer = form.read(schemas.Annotation, item=form.exact("item"), normalizations=given, annotator=name)
    try:
        api.annotate(desk, answer)
    except InputError as error:
        return _item_page(request, desk, answer.item, form, str(error))
    return form.onward()


@router.post("/answers/undo")
def undo_answer(request: Request, form: Form, desk: Turn) -> Response:
    api.undo_answer(desk, form.read(schemas.UndoAnswer, reviewer=required_signer(request, form)))
    return form.onward()


@router.get("/split")
def splitting(request: Request, desk: Turn, batch: int = 1, at: int = 0) -> Response:
    """`at` is a place in the batch, from 1. Without it, the judge's first unanswered cluster is shown."""
    splits = desk.model.splits
    batches, answers = splits.batches, splits.answers(name_of(request))
    batch = min(max(batch, 1), len(batches))
    tasks = batches[batch - 1] if batches else []
    if not 1 <= at <= len(tasks):
        at = next((n for n, task in enumerate(tasks, 1) if task not in answers), len(tasks) + 1)
    task = tasks[at - 1] if at <= len(tasks) else None
    return page(
        request,
        "split.html",
        model=desk.model,
        task=task,
        groups=task and (answers[task].groups if task in answers else [task.words]),
        batch=batch,
        at=at,
        progress=[(sum(task in answers for task in its), len(its)) for its in batches],
        answered=[answers[task] for task in reversed(answers) if task in tasks],
    )


@router.post("/split")
def split(request: Request, form: Form, desk: Turn) -> Response:
    api.split(desk, form.read(schemas.Split, groups=form.exact("groups"), judge=required_signer(request, form)))
    return form.onward()


@router.post("/split/undo")
def undo_split(request: Request, form: Form, desk: Turn) -> Response:
    api.undo_split(desk, form.read(schemas.UndoSplit, words=form.exact("words"), judge=required_signer(request, form)))
    return form.onward()
