"""The application: its routes, its guard, and how errors reach the client."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from neolex import __version__
from neolex.errors import NeolexError
from neolex.report.rendering import STATIC
from neolex.web.api import compare as compare_api
from neolex.web.api import expand as expand_api
from neolex.web.api import reading as reading_api
from neolex.web.api import search as search_api
from neolex.web.api import work as work_api
from neolex.web.api.schemas import Problem
from neolex.web.guard import LARGEST_REQUEST, Guard, check_token
from neolex.web.llm import Llm
from neolex.web.pages import (
    clusters,
    compare,
    expand,
    lexicon,
    names,
    normalize,
    reference,
    review,
    search,
    sheets,
    trends,
    word,
    work,
)
from neolex.web.pages.layout import TEMPLATES
from neolex.web.problems import explain
from neolex.web.served import Served

_ABOUT = (
    f"Requests and responses are JSON, and a request may hold {LARGEST_REQUEST:,} bytes. Offsets count code points. "
    "Slurs are not masked. If the server has a token, send it as Authorization: Bearer TOKEN."
)
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "model": Problem,
        "description": "401: no token. 403: another site. 409: a newer decision. 413: too large. 422: unusable.",
    },
    "503": {"model": Problem, "description": "The model or its reviews can't be read or written."},
}


def create_app(
    model: Path | None = None, token: str | None = None, glossary: bool = True, llm: Llm | None = None
) -> FastAPI:
    """Without a token it answers only requests that are addressed to loopback."""
    if token is not None:
        check_token(token)
    app = FastAPI(
        title="neolex",
        version=__version__,
        description=_ABOUT,
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.served = Served(model, glossary, llm)
    TEMPLATES.compile()
    for routes in (reading_api, search_api, compare_api, expand_api, work_api):
        app.include_router(routes.router, prefix="/api", responses=_PROBLEMS)
    reading = lexicon, word, search, trends, compare, expand, clusters, normalize, reference
    for routes in (*reading, names, review, sheets, work):
        app.include_router(routes.router, include_in_schema=False)
    app.mount("/static/shared", StaticFiles(directory=STATIC))
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in (NeolexError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, explain)
    app.add_middleware(Guard, token=token)
    return app
