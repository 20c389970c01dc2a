"""The map of the clusters."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from neolex.text.tokens import key_of
from neolex.web.cluster_map import DEEPEST_ZOOM
from neolex.web.pages.layout import Paged, page
from neolex.web.pages.showing import PageNumber
from neolex.web.served import Turn

_CLUSTERS = 24

Place = Annotated[float, Query(ge=-1, le=2)]

router = APIRouter()


@router.get("/clusters")
def clusters(
    request: Request,
    desk: Turn,
    w: str = "",
    x: Place = 0.5,
    y: Place = 0.5,
    zoom: Annotated[float, Query(ge=1, le=DEEPEST_ZOOM)] = 1,
    number: PageNumber = 1,
) -> Response:
    """A cluster is named by one of its words, which unlike its number outlasts a rebuild."""
    model, chosen, stand_in = desk.model, None, None
    if w and not (chosen := model.clusters.of(w)):
        entry = model.explain(w)
        stand_in = next((key for key in (entry.word, *entry.related) if model.clusters.of(key)), None)
        chosen = model.clusters.of(stand_in) if stand_in else None
        stand_in = None if stand_in == entry.word else stand_in
    is_placed = "zoom" in request.query_params
    label = stand_in or (key_of(w.strip()) if chosen and key_of(w.strip()) in chosen.words else None)
    view = desk.map.around(chosen, label) if chosen and not is_placed else desk.map.view(x, y, zoom, chosen, label)
    paged = Paged.of(view.ids, number, _CLUSTERS)
    values = {"view": view, "chosen": chosen, "stand_in": stand_in, "w": w, "paged": paged, "deepest": DEEPEST_ZOOM}
    return page(request, "clusters.html", model=model, map=desk.map, **values)
