"""The review queue, and the history of everyone's decisions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from fastapi import APIRouter, Request, Response

from neolex.errors import InputError, ModelError
from neolex.lexicon.entry import Entry
from neolex.reviews.decisions import REMOVED, Conflict, Decision, standing
from neolex.reviews.logbook import Step, identity
from neolex.web.api import schemas
from neolex.web.api import work as api
from neolex.web.pages.forms import Fields, Form
from neolex.web.pages.layout import Paged, name_of, page
from neolex.web.pages.names import keep_name, required_signer, signer
from neolex.web.pages.showing import PageNumber
from neolex.web.served import Desk, Server, Turn

_LISTED = 8  # of the words to come, and of past decisions
_PAGE = 50

router = APIRouter()


@router.get("/review")
def review(request: Request, server: Server, desk: Turn, w: str = "") -> Response:
    """`w` shows one word out of turn, as after an undo."""
    name, reviews = name_of(request), desk.model.reviews
    if not (name and reviews.writable):
        return page(request, "review.html", model=desk.model)
    seen, queue, skips = reviews.latest, desk.queue(), reviews.skips(name)
    held = server.holds.others("review", name)
    free = (entry for entry in _skipped_last(queue, skips) if entry.word not in held)
    entry = desk.model.explain(w) if w else next(free, None)
    if entry and entry.word not in held:
        server.holds.hold("review", name, entry.word)
    made = standing(reviews.log())[::-1]
    steps: list[Decision | Step] = [*reviews.own(name)[:_LISTED], *skips[:_LISTED]]
    return page(
        request,
        "review.html",
        model=desk.model,
        seen=seen,
        entry=entry,
        holder=entry and held.get(entry.word),
        was_skipped=entry and not w and any(step.word == entry.word for step in skips),
        on_entry=[decision for decision in made if entry and decision.word == entry.word],
        left=len(queue),
        coming=list(islice((other for other in free if entry and other.word != entry.word), _LISTED)),
        steps=sorted(steps, key=attrgetter("time"), reverse=True)[:_LISTED],
        colleagues=list(islice((d for d in made if identity(d.reviewer) != identity(name)), _LISTED)),
    )


def _skipped_last(queue: Sequence[Entry], skips: Sequence[Step]) -> Iterator[Entry]:
    """The skipped words come round again after all others, the longest skipped first."""
    times = {step.word: step.time for step in reversed(skips)}
    yield from (entry for entry in queue if entry.word not in times)
    yield from sorted((entry for entry in queue if entry.word in times), key=lambda entry: times[entry.word])


@router.post("/review")
def decide(request: Request, form: Form, desk: Turn) -> Response:
    """A decision that can't be saved yet is kept, on a page that asks for what it lacks."""
    emptied = {field: REMOVED for field in ("definition", "labels") if f"had_{field}" in form and field not in form}
    form = Fields({**form, **emptied})
    name = signer(request, form)
    decision = form.read(schemas.NewDecision, reviewer=name)
    if not name:
        return _unsaved(request, desk, form, 422)
    try:
        api.decide(desk, decision)
    except Conflict as conflict:
        response = _unsaved(request, desk, form, 409, unseen=conflict.unseen)
    except (InputError, ModelError) as error:
        response = _unsaved(request, desk, form, 422 if isinstance(error, InputError) else 503, problem=str(error))
    else:
        response = form.onward()
    return response if name_of(request) else keep_name(response, name)


def _unsaved(
    request: Request, desk: Desk, form: Fields, status: int, unseen: Sequence[Decision] = (), problem: str = ""
) -> Response:
    asked = form.read(schemas.NewDecision)
    kind = asked.kind or asked.meaning and desk.model.reviews.kind_of(asked.word, asked.meaning, asked.sense)
    return page(
        request,
        "unsaved.html",
        status,
        name=signer(request, form),
        entry=desk.model.explain(asked.word),
        asked=asked,
        summary=Decision(**asked.model_dump(exclude={"seen", "kind"}), kind=kind).summary,
        next=form.onward().headers["location"],
        seen=max(decision.id for decision in unseen) if unseen else asked.seen,
        unseen=unseen,
        problem=problem,
    )


@router.post("/review/skip")
def skip(request: Request, form: Form, desk: Turn) -> Response:
    desk.model.reviews.skip(form.get("word", ""), required_signer(request, form))
    return form.onward()


@router.post("/review/undo")
def undo(request: Request, form: Form, desk: Turn) -> Response:
    """Only one's own. A colleague's decision is changed by deciding again, so that the history shows both."""
    asked = form.read(schemas.Undo, reviewer=required_signer(request, form))
    for decision in desk.model.reviews.log():
        if decision.id == asked.id and identity(decision.reviewer) != identity(asked.reviewer):
            raise InputError(f"that decision is {decision.reviewer}'s, and you can undo only your own; decide again")
    api.undo(desk, asked)
    return form.onward()


@router.get("/history")
def history(request: Request, desk: Turn, by: str = "", number: PageNumber = 1) -> Response:
    made = standing(desk.model.reviews.log())[::-1]
    people = {identity(decision.reviewer): decision.reviewer for decision in made}
    chosen = [decision for decision in made if not by or identity(decision.reviewer) == identity(by)]
    values = {"people": sorted(people.values(), key=identity), "by": people.get(identity(by), by) if by else ""}
    return page(request, "history.html", model=desk.model, paged=Paged.of(chosen, number, _PAGE), **values)
