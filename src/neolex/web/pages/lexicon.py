"""The lexicon as a table."""

from __future__ import annotations

from fastapi import APIRouter, Request, Response

from neolex.errors import InputError
from neolex.lexicon.listing import folded
from neolex.web.catalogue import STATUSES
from neolex.web.pages.layout import Paged, page
from neolex.web.pages.showing import PageNumber, corpus_of
from neolex.web.served import Turn

_WORDS = 50

router = APIRouter()


@router.get("/")
def lexicon(request: Request, desk: Turn, number: PageNumber = 1) -> Response:
    names = ("q", "category", "status", "community", "since", "sort")
    filters, found, problem = {name: request.query_params.get(name, "") for name in names}, [], None
    try:
        found = desk.catalogue.find(**filters)
    except InputError as error:
        problem = str(error)
    # A search or a status speaks of each word, so then forms don't hide under their headword.
    is_apart = filters["q"] or filters["status"]
    paged = Paged.of(found if is_apart else folded(found), number, _WORDS)
    change = desk.model.change
    trends = change.trends([entry.word for entry in paged.items]) if change else [None] * len(paged.items)
    rows = zip(paged.items, trends, strict=True)
    values = {"paged": paged, "rows": rows, "total": len(found), "statuses": STATUSES, **filters}
    return page(request, "lexicon.html", 422 if problem else 200, problem=problem, **values, **corpus_of(desk.model))
