"""The API's questions about a model."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from starlette.concurrency import run_in_threadpool

from neolex import __version__
from neolex.lexicon.entry import Entry, entry_rows
from neolex.lexicon.rows import ClusterRow, FullEntryRow
from neolex.model import Model
from neolex.normalize.edits import Result
from neolex.web.api import schemas
from neolex.web.served import Server, Turn

MOST_ITEMS = 1000
_TURN = 20_000  # characters normalized before other requests get a turn

router = APIRouter()


class Range:
    def __init__(
        self, offset: Annotated[int, Query(ge=0)] = 0, limit: Annotated[int, Query(ge=0, le=MOST_ITEMS)] = 100
    ) -> None:
        self.slice = slice(offset, offset + limit)

    def of(self, items: Sequence[Any]) -> dict[str, Any]:
        return {"total": len(items), "items": items[self.slice]}

    def of_entries(self, entries: Sequence[Entry]) -> schemas.Entries:
        return schemas.Entries(total=len(entries), items=entry_rows(entries[self.slice], examples=0))


Ranged = Annotated[Range, Depends()]


@router.get("/model")
def about(desk: Turn) -> schemas.About:
    """The model that is being served."""
    model = desk.model
    return schemas.About(
        version=__version__,
        builtin=model.path is None,
        posts=model.manifest.posts,
        tokens=model.manifest.tokens,
        words=len(desk.catalogue.find()),
        min_confidence=model.settings.min_confidence,
        dated=bool(model.change and model.change.dated),
        examples=model.parts.examples is not None,
        communities=model.change.community_names[:MOST_ITEMS] if model.change else [],
    )


@router.get("/words")
def words(
    desk: Turn,
    range: Ranged,
    q: str = "",
    category: str = "",
    status: str = "",
    community: str = "",
    since: str = "",
    sort: str = "",
) -> schemas.Entries:
    """The lexicon. `q` searches words and meanings. `category` is one category or all; `status` is sure, unsure,
    reviewed or unreviewed; `sort` is particular, count, confidence or word. Examples are left to /explain."""
    return range.of_entries(desk.catalogue.find(q, category, status, community, since, sort))


@router.get("/explain")
def explain(desk: Turn, word: str, context: str = "", community: str = "") -> FullEntryRow:
    """The entry for any string. `context` is a post that uses it, and `community` where it is used."""
    return desk.model.explain(word, context or None, community or None).row()


@router.post("/normalize")
def normalize(desk: Turn, asked: schemas.OneText) -> Result:
    """One text in standard English, with the edits that made it."""
    return desk.model.normalize(**asked.model_dump())


@router.post("/normalize/batch")
async def normalize_batch(server: Server, asked: schemas.ManyTexts) -> schemas.Results:
    """A result for each of up to 10,000 texts, in order."""
    options = asked.model_dump(exclude={"texts"})
    results: list[Result] = []
    for texts in _turns(asked.texts):
        async with server.turn() as desk:
            results += await run_in_threadpool(_normalized, desk.model, texts, options)
    return schemas.Results(results=results)


def _turns(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text)
        if size >= _TURN or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


def _normalized(model: Model, texts: Sequence[str], options: dict[str, Any]) -> list[Result]:
    return list(model.normalize_many(texts, **options))


@router.get("/clusters")
def clusters(desk: Turn, range: Ranged) -> schemas.Clusters:
    """The clusters, those with the most new words first, each with its place on the map from 0 to 1."""
    items = []
    for id in desk.map.ids[range.slice].tolist():
        x, y = desk.model.clusters.positions[id].tolist()
        items.append(
            schemas.PlacedCluster(**vars(ClusterRow.of(desk.model.clusters[id])), x=round(x, 4), y=round(y, 4))
        )
    return schemas.Clusters(total=len(desk.map.ids), items=items)


@router.get("/trends")
def trends(desk: Turn, range: Ranged, since: str = "", community: str = "") -> schemas.Trends:
    """Rising and fading words, or a community's characteristic words."""
    return schemas.Trends(**range.of(desk.trends(since, community, senses=False)))


@router.get("/senses")
def senses(desk: Turn, range: Ranged, since: str = "", community: str = "") -> schemas.Shifts:
    """Dictionary words that are used in a new sense."""
    return schemas.Shifts(**range.of(desk.trends(since, community, senses=True)))
