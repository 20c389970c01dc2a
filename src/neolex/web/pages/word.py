"""A term's page: its entry, sense by sense, and what a reviewer can do with its senses."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from neolex.errors import InputError
from neolex.lexicon import regrouping
from neolex.lexicon.entry import Entry
from neolex.lexicon.senses import Sense
from neolex.model import Model
from neolex.reviews.decisions import review_key, standing
from neolex.web.pages.forms import Form
from neolex.web.pages.layout import page, url
from neolex.web.pages.names import keep_name, required_signer
from neolex.web.pages.showing import Line, corpus_of, lines_of, part
from neolex.web.served import Server, Turn

_LINES_OF_ONE_SENSE, _LINES_OF_SEVERAL = 20, 6
_COMMON = 50_000  # uses, beyond which all that goes through them fills in
_QUICKLY_READ = 50  # and those of an unlisted word, whose senses the reader finds by going through its posts

router = APIRouter()


@router.get("/word")
def word(request: Request, server: Server, desk: Turn, w: str = "", context: str = "", community: str = "") -> Response:
    model = desk.model
    entry, decisions = model.explain(w), []
    with suppress(InputError):  # a string that can't be reviewed, such as a handle, has no decisions
        decisions = standing(model.reviews.log(entry.word))
    count = entry.count or 0
    is_quick = count <= (_COMMON if (entry.general or entry).listed else _QUICKLY_READ)
    return page(
        request,
        "word.html",
        entry=entry,
        context=context,
        community=community,
        decisions=decisions[::-1],
        senses=_with_lines(entry) if is_quick else None,
        is_common=count > _COMMON,
        **_drafting(server, model, entry),
        **corpus_of(model),
    )


@router.get("/word/senses")
def senses(request: Request, desk: Turn, w: str = "") -> Response:
    entry = desk.model.explain(w)
    return part(request, "word_senses.html", "/word", model=desk.model, entry=entry, senses=_with_lines(entry))


@router.get("/word/in-use")
def in_use(request: Request, desk: Turn, w: str = "", context: str = "", community: str = "") -> Response:
    entry = desk.model.explain(w, context or None, community or None)
    return part(request, "word_in_use.html", "/word", entry=entry, context=context, community=community)


@router.get("/word/spread")
def spread(request: Request, desk: Turn, w: str = "") -> Response:
    return part(request, "word_spread.html", "/word", model=desk.model, entry=desk.model.explain(w))


def _with_lines(entry: Entry) -> list[tuple[Sense, list[Line]]]:
    limit = _LINES_OF_ONE_SENSE if len(entry.senses) == 1 else _LINES_OF_SEVERAL
    return [(sense, lines_of(sense.uses, sense.uses.best(limit)) if sense.uses else []) for sense in entry.senses]


def _drafting(server: Server, model: Model, entry: Entry) -> dict[str, Any]:
    drafts = [draft for draft in model.drafts.all() if draft.word == entry.word] if server.llm else []
    return {"llm": server.llm, "draft": drafts[-1] if drafts else None}


@router.post("/word/merge")
def merge(request: Request, form: Form, desk: Turn) -> Response:
    model, name, term = desk.model, required_signer(request, form), review_key(form.get("word", ""))
    sense, into = form.get("sense", ""), form.get("to", "")
    regrouping.merge(model.parts, model.reviews, term, sense, into, name, form.whole("seen"))
    return keep_name(RedirectResponse(url("/word", w=term), 303), name)


@router.post("/word/move")
def move(request: Request, form: Form, desk: Turn) -> Response:
    model, name, term = desk.model, required_signer(request, form), review_key(form.get("word", ""))
    if form.get("build") != model.manifest.parts:  # each build numbers the posts anew
        raise InputError("the model was rebuilt after this page was loaded; load it again, and choose again")
    try:
        posts = [int(post) for post in form.getlist("post")]
    except ValueError:
        raise InputError("the form's citations are damaged; load the page again") from None
    given = {field: form[field] for field in ("sense", "community", "to", "meaning") if field in form}
    regrouping.move(model.parts, model.reviews, term, posts=posts, reviewer=name, seen=form.whole("seen"), **given)
    return keep_name(RedirectResponse(url("/word", w=term), 303), name)


@router.post("/word/draft")
def draft(server: Server, form: Form) -> Response:
    """The request names only the term. Where its posts go was settled when the server was started."""
    if server.llm is None:
        raise InputError("this server has no language model; start it with --llm URL")
    if not (term := form.get("word", "").strip()):
        raise InputError("the word is empty")
    server.load().define(term, llm=server.llm.url, llm_model=server.llm.model, again=True, say=lambda line: None)
    return RedirectResponse(url("/word", w=term) + "#draft", 303)
