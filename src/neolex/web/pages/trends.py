"""Rising and fading words, a community's words, and dictionary words in new senses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import APIRouter, Request, Response

from neolex.change.rows import in_tables, why_empty
from neolex.errors import InputError
from neolex.web.pages.layout import Paged, page
from neolex.web.pages.showing import PageNumber, corpus_of
from neolex.web.served import Turn

_ROWS = 100

router = APIRouter()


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
    rows: Sequence[Mapping[str, Any]] = []
    notice, problem = None, None
    try:
        rows = desk.trends(since, community, senses) if change else []
        notice = why_empty(change, since or None, community or None, senses) if change and not rows else None
    except InputError as error:
        problem = str(error)
    tables = in_tables([row for row in rows if names or not row.get("name")])
    tables = [table for table in tables if only in ("", table.key)]
    paged = Paged.of(tables[0].rows, number, _ROWS) if only and tables else None
    values = {"tables": tables, "paged": paged, "senses": senses, "since": since, "community": community}
    values |= corpus_of(desk.model)
    return page(request, "trends.html", 422 if problem else 200, names=names, notice=notice, problem=problem, **values)
