"""What the pages that show a model have in common: filters, parts that fill in and concordance lines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from fastapi import Query, Request, Response

from neolex.corpus.search import Use, Uses
from neolex.model import Model
from neolex.web.pages.layout import page, url

_SUGGESTED_COMMUNITIES = 300

PageNumber = Annotated[int, Query(alias="page")]


def corpus_of(model: Model) -> dict[str, Any]:
    """What the filters by community and date need."""
    names = model.change.community_names if model.change else []
    suggested = names[:_SUGGESTED_COMMUNITIES] if len(names) > 1 else []
    return {"model": model, "dated": bool(model.change and model.change.dated), "communities": suggested}


def part(request: Request, template: str, of: str, /, **values: Any) -> Response:
    """A slow part of the page at the path `of`, which has already answered and fetches this with its own query."""
    query = dict(request.query_params)
    return page(request, template, path=of, here=lambda **new: url(of, **query | new), **values)


@dataclass(frozen=True)
class Line:
    """A line of a concordance, with the number by which a reviewer moves its post to another sense."""

    use: Use
    post: int


def lines_of(uses: Uses, numbers: np.ndarray) -> list[Line]:
    return list(map(Line, uses.take(numbers), uses.posts[numbers].tolist()))
