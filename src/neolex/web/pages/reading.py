"""The pages that show a model: its lexicon, words, clusters and trends, and text normalized with it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from neolex.change.rows import why_empty
from neolex.errors import InputError
from neolex.lexicon.listing import folded
from neolex.normalize.edits import Edit
from neolex.reviews.decisions import standing
from neolex.web.catalogue import STATUSES
from neolex.web.cluster_map import DEEPEST_ZOOM
from neolex.web.pages.forms import Fields, Form
from neolex.web.pages.layout import Paged, page
from neolex.web.served import Desk, Turn

LONGEST_PASTE = 20_000  # characters; more makes a page that nobody reads
_WORDS = 50
_CLUSTERS = 24
_TRENDS = 100
_SUGGESTED_COMMUNITIES = 300

PageNumber = Annotated[int, Query(alias="page")]
Place = Annotated[float, Query(ge=-1, le=2)]

router = APIRouter()


@router.get("/")
def lexicon(request: Request, desk: Turn, number: PageNumber = 1) -> Response:
    names = ("q", "category", "status", "community", "since", "sort")
    filters, found, problem = {name: request.query_params.get(name, "") for name in names}, [], None
    try:
        found = desk.catalogue.find(**filters)
    except InputError as error:
        problem = str(error)
    # A search, status or order speaks of each word, so then forms don't hide under their headword.
    is_apart = filters["q"] or filters["status"] or filters["sort"]
    paged = Paged.of(found if is_apart else folded(found), number, _WORDS)
    change = desk.model.change
    trends = change.trends([entry.word for entry in paged.items]) if change else [None] * len(paged.items)
    rows = zip(paged.items, trends, strict=True)
    values = {"paged": paged, "rows": rows, "is_apart": is_apart, "total": len(found), "statuses": STATUSES, **filters}
    return page(request, "lexicon.html", 422 if problem else 200, problem=problem, **values, **_corpus(desk))


@router.get("/word")
def word(request: Request, desk: Turn, w: str = "", context: str = "", community: str = "") -> Response:
    entry, decisions = desk.model.explain(w, context or None, community or None), []
    with suppress(InputError):  # a string that can't be reviewed, such as a handle, has no decisions
        decisions = standing(desk.model.reviews.log(entry.word))
    return page(
        request,
        "word.html",
        model=desk.model,
        entry=entry,
        decisions=decisions[::-1],
        context=context,
        community=community,
    )


@router.get("/clusters")
def clusters(
    request: Request,
    desk: Turn,
    w: str = "",
    x: Place = 0.5,
    y: Place = 0.5,
    zoom: Annotated[float, Query(ge=1, le=DEEPEST_ZOOM)] = 1,
    number: PageNumber = 1,
) -> Response:
    """A cluster is named by one of its words, which unlike its number outlasts a rebuild."""
    model, chosen, stand_in = desk.model, None, None
    if w and not (chosen := model.clusters.of(w)):
        entry = model.explain(w)
        stand_in = next((key for key in (entry.word, *entry.related) if model.clusters.of(key)), None)
        chosen = model.clusters.of(stand_in) if stand_in else None
        stand_in = None if stand_in == entry.word else stand_in
    is_placed = "zoom" in request.query_params
    view = desk.map.around(chosen) if chosen and not is_placed else desk.map.view(x, y, zoom, chosen)
    paged = Paged.of(view.ids, number, _CLUSTERS)
    values = {"view": view, "chosen": chosen, "stand_in": stand_in, "w": w, "paged": paged, "deepest": DEEPEST_ZOOM}
    return page(request, "clusters.html", map=desk.map, **values)


@router.get("/trends")
@router.get("/senses")
def trends(
    request: Request,
    desk: Turn,
    since: str = "",
    community: str = "",
    only: str = "",
    names: bool = True,
    number: PageNumber = 1,
) -> Response:
    """`only` names one of the tables, to page through."""
    senses, change = request.scope["path"] == "/senses", desk.model.change
    rows: Sequence[Mapping[str, object]] = []
    notice, problem = None, None
    try:
        rows = desk.trends(since, community, senses) if change else []
        notice = why_empty(change, since or None, community or None, senses) if change and not rows else None
    except InputError as error:
        problem = str(error)
    rows, paged = [row for row in rows if names or not row.get("name")], None
    if only:
        rows = [row for row in rows if (row["against" if senses else "status"] or "undated") == only]
        paged = Paged.of(rows, number, _TRENDS)
    values = {"rows": rows, "paged": paged, "senses": senses, "since": since, "community": community, **_corpus(desk)}
    return page(request, "trends.html", 422 if problem else 200, names=names, notice=notice, problem=problem, **values)


def _corpus(desk: Desk) -> dict[str, Any]:
    names = desk.model.change.community_names if desk.model.change else []
    dated = bool(desk.model.change and desk.model.change.dated)
    suggested = names[:_SUGGESTED_COMMUNITIES] if len(names) > 1 else []
    return {"model": desk.model, "dated": dated, "communities": suggested}


@router.get("/normalize")
def linked_text(request: Request, desk: Turn) -> Response:
    return _normalized(request, desk, Fields(request.query_params))


@router.post("/normalize")
def pasted_text(request: Request, form: Form, desk: Turn) -> Response:
    """Posted, so that what people paste stays out of the browser's history."""
    return _normalized(request, desk, form)


def _normalized(request: Request, desk: Desk, form: Fields) -> Response:
    text, keep = form.get("text", "").replace("\r\n", "\n"), form.get("keep", "")
    if len(text) > LONGEST_PASTE:
        raise InputError(f"the text is longer than {LONGEST_PASTE:,} characters; use `neolex normalize` for it")
    options: dict[str, Any] = {"paraphrase": "paraphrase" in form, "gloss": "gloss" in form}
    result = desk.model.normalize(text, keep=[keep] if keep else [], **options)
    made = {edit.start for edit in result.edits}
    possible = desk.model.normalize(text, paraphrase=True, min_confidence=0).edits
    withheld = [edit for edit in possible if not any(e.start < edit.end and edit.start < e.end for e in result.edits)]
    edits = sorted([*result.edits, *withheld], key=lambda edit: edit.start)
    values = {"text": text, "keep": keep, "edits": edits, "made": made, "pieces": list(_pieces(text, edits))}
    return page(request, "normalize.html", model=desk.model, longest=LONGEST_PASTE, **values, **options)


def _pieces(text: str, edits: Sequence[Edit]) -> Iterator[tuple[str, Edit | None]]:
    """Each edit with the text before it. The text is cut here because JavaScript doesn't count in code points."""
    at = 0
    for edit in edits:
        yield text[at : edit.start], edit
        at = edit.end
    yield text[at:], None


@router.get("/docs")
def api_reference(request: Request) -> Response:
    return page(request, "api.html", schema=request.app.openapi())
