"""The search of a model's posts: a concordance, counts by period and community, and both as files."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Depends, Request, Response

from neolex.corpus.concordance import ORDERS, in_order, in_period
from neolex.corpus.search import GROUPINGS, Uses
from neolex.errors import InputError, ModelError
from neolex.lexicon.regrouping import can_regroup
from neolex.model import Model
from neolex.research.compare_sides import choose_sides
from neolex.web.downloads import csv_download
from neolex.web.pages.layout import Paged, page
from neolex.web.pages.showing import PageNumber, corpus_of, lines_of, part
from neolex.web.served import Server, Turn

_LINES = 50
_USES_AT_ONCE = 1000
_USE_COLUMNS = ("before", "use", "after", "date", "community", "id", "verbatim")
_COUNT_COLUMNS = ("uses", "posts", "authors", "words", "rate")

router = APIRouter()


@dataclass
class Question:
    """`q` is what was typed. A count on another page links here with `term`, in which a star is a star."""

    q: str = ""
    term: str = ""
    forms: bool = False  # the term's other forms too
    sense: str = ""
    charted: bool = False  # only the uses that the term's trend is drawn from
    community: str = ""
    since: str = ""
    until: str = ""
    period: str = ""
    by: str = "period"
    a: str = ""  # a comparison's sides, and which of them
    b: str = ""
    side: str = ""
    sort: str = "earliest"

    def uses(self, model: Model) -> Uses:
        store = model.posts
        among = store.within(self.community, self.since, self.until)
        if self.period:
            among &= in_period(store, self.by, self.period)
        if self.side:
            among &= choose_sides(store, self.a, self.b or None)[self.side == "b"].mask
        if self.sense or self.forms or self.charted:
            return model.explain(self.term).search(self.sense, self.forms, self.charted).within(among)
        return (Uses.of(store, self.term) if self.term else model.search(self.q)).within(among)


Asked = Annotated[Question, Depends()]


def lack_of_posts(model: Model) -> str | None:
    """Why the model can't be searched, if it can't."""
    try:
        _ = model.posts
    except ModelError as error:
        return str(error).removeprefix(f"{model.path}: ")
    return None


@router.get("/search")
def search(request: Request, desk: Turn, asked: Asked) -> Response:
    values = {"asked": asked, "lack": lack_of_posts(desk.model), "orders": ORDERS, "units": GROUPINGS[1:]}
    return page(request, "search.html", **values, **corpus_of(desk.model))


@router.get("/search/lines")
def lines(request: Request, server: Server, asked: Asked, number: PageNumber = 1) -> Response:
    model = server.load()
    uses = asked.uses(model)
    paged = Paged.of(range(len(uses)), number, _LINES)
    shown = lines_of(uses, in_order(uses, asked.sort)[list(paged.items)])
    # Citations can be moved from here, since an entry shows only a few.
    can_move = asked.term and not asked.forms and can_regroup(model.parts, asked.term)
    entry = model.explain(asked.term) if can_move else None
    values = {"model": model, "asked": asked, "uses": uses, "paged": paged, "lines": shown, "entry": entry}
    return part(request, "search_lines.html", "/search", orders=ORDERS, **values)


@router.get("/search/counts")
def counts(request: Request, server: Server, asked: Asked) -> Response:
    model = server.load()
    uses, store = asked.uses(model), model.posts
    periods = uses.by(_unit(asked)) if uses and len(store.calendar) else []
    communities = uses.by("community") if uses and store.named.names else []
    return part(request, "search_counts.html", "/search", asked=asked, periods=periods, communities=communities)


@router.get("/search/uses.csv")
def download_uses(server: Server, asked: Asked) -> Response:
    uses = asked.uses(server.load())
    order = in_order(uses, asked.sort)
    found = (use for some in np.array_split(order, len(order) // _USES_AT_ONCE + 1) for use in uses.take(some))
    rows = (dict(zip(_USE_COLUMNS, use.line(len(use.text)), strict=False)) | vars(use) for use in found)
    return csv_download("uses.csv", rows, _USE_COLUMNS)


@router.get("/search/periods.csv")
def download_periods(server: Server, asked: Asked) -> Response:
    return csv_download("periods.csv", asked.uses(server.load()).by(_unit(asked)), ("period", *_COUNT_COLUMNS))


@router.get("/search/communities.csv")
def download_communities(server: Server, asked: Asked) -> Response:
    return csv_download("communities.csv", asked.uses(server.load()).by("community"), ("community", *_COUNT_COLUMNS))


def _unit(asked: Question) -> str:
    if asked.by not in GROUPINGS[1:]:
        raise InputError(f"can't count by {asked.by[:40]!r}; choose one of {', '.join(GROUPINGS[1:])}")
    return asked.by
