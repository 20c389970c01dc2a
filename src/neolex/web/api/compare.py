"""The API's comparisons of communities and periods, and terms over time."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from neolex.research.compare_rows import Difference, by_side
from neolex.research.compare_senses import SenseDifference
from neolex.research.timeline_rows import Point
from neolex.web.api.reading import MOST_ITEMS, Ranged
from neolex.web.api.schemas import Answer, Listing
from neolex.web.served import Server

_MOST_TERMS = 20

router = APIRouter()


class Side(Answer):
    name: str
    posts: int
    words: int
    authors: int | None


class Comparison(Answer):
    a: Side
    b: Side
    tested: int
    total: int = Field(description="Of both sides, before `limit`.")
    items: list[Difference]


class SenseDifferences(Listing):
    items: list[SenseDifference]


class Points(Listing):
    items: list[Point]


@router.get("/compare")
def compare(
    server: Server,
    a: str,
    b: str = "",
    new: bool = False,
    all: bool = False,
    limit: Annotated[int, Query(ge=0, le=MOST_ITEMS)] = 100,
) -> Comparison:
    """The terms that tell side `a` from side `b`, or from the rest: up to `limit` for each, by falling z. A side is
    communities (nba,nfl), a period (2020..2021) or both (nba:2020..). `new` keeps only the lexicon's entries."""
    found = server.load().compare(a, b or None, new=new, all=all)
    of_a, of_b = (rows[:limit] for rows in by_side(found))
    sides = Side.model_validate(found.a), Side.model_validate(found.b)
    return Comparison(a=sides[0], b=sides[1], tested=found.tested, total=len(found), items=of_a + of_b[::-1])


@router.get("/compare/senses")
def compare_senses(server: Server, range: Ranged, a: str, b: str = "") -> SenseDifferences:
    """The words that both sides use, in different senses."""
    return SenseDifferences(**range.of(server.load().compare(a, b or None).senses))


@router.get("/timelines")
def timelines(
    server: Server,
    range: Ranged,
    term: Annotated[list[str], Query(max_length=_MOST_TERMS)],
    community: str = "",
    since: str = "",
    until: str = "",
    by: str = "period",
) -> Points:
    """Each term's rate in each period, with its interval. `term` is repeatable, and `community` may list several,
    with commas between them."""
    return Points(**range.of(server.load().timelines(term, community, since, until, by)))
