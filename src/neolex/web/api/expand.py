"""The API's growing of seed lists, and flagging of new posts with them."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from neolex.research.expand import Expansion, Suggestion
from neolex.research.expand_flags import Flag
from neolex.web.api.reading import MOST_ITEMS
from neolex.web.api.schemas import MOST_TEXTS, Answer, Listing, Question, Text
from neolex.web.served import Served, Server

_MOST_TERMS = 200

Terms = Annotated[list[Text], Field(max_length=_MOST_TERMS)]

router = APIRouter()


class Seeds(Question):
    seeds: Terms
    accept: Terms = []
    reject: Terms = []
    limit: int = Field(50, ge=0, le=MOST_ITEMS, description="The most related terms. Every spelling is given.")


class SeedsAndTexts(Seeds):
    texts: list[Text] = Field(max_length=MOST_TEXTS)


class Suggestions(Listing):
    items: list[Suggestion]
    unknown: list[str] = Field(description="The seeds that the model knows nothing of.")


class Flags(Answer):
    flags: list[list[Flag]] = Field(description="For each text, in order.")


@router.post("/expand")
def expand(server: Server, asked: Seeds) -> Suggestions:
    """The disguised spellings of the seeds in the model's posts, and the terms that are used like them."""
    found = _expansion(server, asked)
    return Suggestions(total=len(found), items=found, unknown=found.unknown)


@router.post("/expand/flag")
def flag(server: Server, asked: SeedsAndTexts) -> Flags:
    """Where each text uses or disguises a seed, or a term that /expand gives for the same question."""
    return Flags(flags=list(_expansion(server, asked).flag(asked.texts)))


def _expansion(server: Served, asked: Seeds) -> Expansion:
    return server.load().expand(asked.seeds, asked.accept, asked.reject, asked.limit)
