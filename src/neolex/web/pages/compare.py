"""Two sets of posts compared: a scatter plot, each side's terms, and a term's uses on each side."""

from __future__ import annotations

from fastapi import APIRouter, Request, Response

from neolex.corpus.search import Uses
from neolex.research.compare_rows import Difference
from neolex.research.compare_sides import choose_sides
from neolex.web.downloads import csv_download
from neolex.web.pages.layout import page
from neolex.web.pages.search import lack_of_posts
from neolex.web.pages.showing import corpus_of, lines_of, part
from neolex.web.scatter import scatter
from neolex.web.served import Server, Turn

_ROWS = 50  # of each side
_LINES = 5

router = APIRouter()


@router.get("/compare")
def compare(request: Request, desk: Turn, a: str = "", b: str = "", new: bool = False) -> Response:
    return page(request, "compare.html", a=a, b=b, new=new, lack=lack_of_posts(desk.model), **corpus_of(desk.model))


@router.get("/compare/terms")
def terms(request: Request, server: Server, a: str, b: str = "", new: bool = False) -> Response:
    found = server.load().compare(a, b or None, new=new)
    sides = found.top()
    values = {"a": a, "b": b, "found": found, "sides": sides, "plot": scatter(*sides), "limit": _ROWS}
    return part(request, "compare_terms.html", "/compare", **values)


@router.get("/compare/senses")
def senses(request: Request, server: Server, a: str, b: str = "", new: bool = False) -> Response:
    return part(
        request, "compare_senses.html", "/compare", a=a, b=b, found=server.load().compare(a, b or None, new=new)
    )


@router.get("/compare/uses")
def uses_on_each_side(request: Request, server: Server, term: str, a: str, b: str = "") -> Response:
    store = server.load().posts
    every, sides = Uses.of(store, term), []
    for side in choose_sides(store, a, b or None):
        uses = every.within(side.mask)
        sides.append((side, len(uses), lines_of(uses, uses.best(_LINES))))
    return part(request, "compare_uses.html", "/compare", term=term, a=a, b=b, sides=sides)


@router.get("/compare/terms.csv")
def download(server: Server, a: str, b: str = "", new: bool = False) -> Response:
    return csv_download(
        "comparison.csv", server.load().compare(a, b or None, new=new), list(Difference.__annotations__)
    )
