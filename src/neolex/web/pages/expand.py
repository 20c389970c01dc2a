"""Growing a list of seeds, by accepting and rejecting what the model suggests. The address holds the whole list."""

from __future__ import annotations

import re
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import PlainTextResponse

from neolex.text.tokens import key_of
from neolex.web.downloads import attachment, csv_download
from neolex.web.pages.layout import page
from neolex.web.pages.search import lack_of_posts
from neolex.web.pages.showing import part
from neolex.web.served import Server, Turn

Terms = Annotated[list[str] | None, Query()]

router = APIRouter()


class Lists:
    """A term that is typed as a seed is one, whatever was decided about it before."""

    def __init__(self, seeds: str = "", accept: Terms = None, reject: Terms = None) -> None:
        self.typed = seeds
        self.seeds = list(dict.fromkeys(key_of(seed.strip()) for seed in re.split(r"[,\n]", seeds) if seed.strip()))
        self.rejected = [term for term in dict.fromkeys(reject or ()) if term and term not in self.seeds]
        self.accepted = [term for term in dict.fromkeys(accept or ()) if term not in ("", *self.seeds, *self.rejected)]


Listed = Annotated[Lists, Depends()]


@router.get("/expand")
def expand(request: Request, desk: Turn, lists: Listed) -> Response:
    return page(request, "expand.html", lists=lists, lack=lack_of_posts(desk.model), whole_query=request.url.query)


@router.get("/expand/suggestions")
def suggestions(request: Request, server: Server, lists: Listed) -> Response:
    model = server.load()
    found = model.expand(lists.seeds, lists.accepted, lists.rejected)
    return part(request, "expand_suggestions.html", "/expand", model=model, found=found)


@router.get("/expand/terms.txt")
def download_list(lists: Listed) -> Response:
    """A term to a line, as `neolex expand --seeds` reads them."""
    lines = (" ".join(term.split()) + "\n" for term in lists.seeds + lists.accepted)
    return PlainTextResponse("".join(lines), headers=attachment("terms.txt"))


@router.get("/expand/terms.csv")
def download_decisions(lists: Listed) -> Response:
    groups = {"seed": lists.seeds, "accepted": lists.accepted, "rejected": lists.rejected}
    rows = ({"word": term, "decision": decision} for decision, terms in groups.items() for term in terms)
    return csv_download("terms.csv", rows, ("word", "decision"))
