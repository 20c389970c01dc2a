"""What all pages have in common: the templates, addresses, the reader's name and paging."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse

from neolex import __version__
from neolex.labels import INFORMAL, PARAPHRASES
from neolex.report.rendering import Templates
from neolex.reviews.logbook import identity

NAME_COOKIE = "neolex-name"


def url(path: str, /, **query: object) -> str:
    """Words go in the query, where any string survives. In a path, browsers would fold away "." and ".."."""
    given = {name: value for name, value in query.items() if value is not None and value != ""}
    return f"{path}?{urlencode(given)}" if given else path


TEMPLATES = Templates(
    Path(__file__).parent.parent / "templates",
    version=__version__,
    INFORMAL=INFORMAL,
    PARAPHRASES=PARAPHRASES,
    identity=identity,
    url=url,
    word_url=lambda word: url("/word", w=word),
    posts_url=lambda term, **limits: url("/search", term=term, **limits),
)


def name_of(request: Request) -> str:
    return unquote(request.cookies.get(NAME_COOKIE, ""))


def page(request: Request, template: str, status_code: int = 200, /, **values: Any) -> HTMLResponse:
    """Templates also get `name`, `path`, `query`, and `here`: this page's address with some of its query changed."""
    path, query = request.scope["path"], dict(request.query_params)
    common = {"name": name_of(request), "path": path, "query": query, "here": lambda **new: url(path, **query | new)}
    return HTMLResponse(TEMPLATES.render(template, **common | values), status_code)


@dataclass(frozen=True)
class Paged:
    items: Sequence[Any]
    number: int
    last: int
    total: int

    @classmethod
    def of(cls, items: Sequence[Any], number: int, size: int) -> Paged:
        last = max(-(-len(items) // size), 1)
        number = min(max(number, 1), last)
        return cls(items[(number - 1) * size : number * size], number, last, len(items))
