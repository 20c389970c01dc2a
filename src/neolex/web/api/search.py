"""The API's search of a model's posts."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from neolex.corpus.search import Count, Use, Uses
from neolex.errors import InputError, ModelError
from neolex.web.api.reading import Ranged
from neolex.web.api.schemas import Listing
from neolex.web.served import Turn

router = APIRouter()


class Concordance(Listing):
    items: list[Use]


class Counts(Listing):
    items: list[Count] = Field(description="Each has either `community` or `period`.")


def _uses(
    desk: Turn,
    q: Annotated[str, Query(description="A word, phrase, hashtag or emoji. * stands for any letters.")],
    community: Annotated[list[str] | None, Query()] = None,
    since: str = "",
    until: str = "",
) -> Uses:
    try:
        return desk.model.search(q, [name for name in community or () if name], since, until)
    except ModelError as error:
        if desk.model.parts.posts is None:  # asking again won't help
            raise InputError(str(error)) from None
        raise


Found = Annotated[Uses, Depends(_uses)]


@router.get("/search")
def search(uses: Found, range: Ranged) -> Concordance:
    """Every use of a term, in the order in which the posts were read. The term is text[start:end]."""
    return Concordance(**range.of(uses))


@router.get("/search/counts")
def search_counts(uses: Found, range: Ranged, by: str = "period") -> Counts:
    """A term's uses, posts, authors and rate per million words, by community, period, day, week, month, quarter or
    year."""
    return Counts(**range.of(uses.by(by)))
