"""Text normalized with a model, with the reason for each edit and for each word that was left."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from fastapi import APIRouter, Request, Response

from neolex.errors import InputError
from neolex.normalize.edits import Edit
from neolex.normalize.withheld import left_as_written
from neolex.web.pages.forms import Fields, Form
from neolex.web.pages.layout import page
from neolex.web.served import Desk, Turn

LONGEST_PASTE = 20_000  # characters; more makes a page that nobody reads

router = APIRouter()


@router.get("/normalize")
def linked_text(request: Request, desk: Turn) -> Response:
    return _normalized(request, desk, Fields(request.query_params))


@router.post("/normalize")
def pasted_text(request: Request, form: Form, desk: Turn) -> Response:
    """Posted, so that what people paste stays out of the browser's history."""
    return _normalized(request, desk, form)


def _normalized(request: Request, desk: Desk, form: Fields) -> Response:
    text, keep = form.get("text", "").replace("\r\n", "\n"), form.get("keep", "")
    if len(text) > LONGEST_PASTE:
        raise InputError(f"the text is longer than {LONGEST_PASTE:,} characters; use `neolex normalize` for it")
    options: dict[str, Any] = {"paraphrase": "paraphrase" in form, "gloss": "gloss" in form}
    options["community"] = form.get("community")
    result = desk.model.normalize(text, [keep], **options)
    reasons = left_as_written(desk.model.normalizer, text, [keep], **options)
    edits = sorted([*result.edits, *reasons], key=lambda edit: edit.start)
    values = {"text": text, "keep": keep, "result": result, "edits": edits, "reasons": reasons}
    values["pieces"] = list(_pieces(text, edits))
    return page(request, "normalize.html", model=desk.model, **values, **options)


def _pieces(text: str, edits: Sequence[Edit]) -> Iterator[tuple[str, Edit | None]]:
    """Each edit with the text before it. The text is cut here because JavaScript doesn't count in code points."""
    at = 0
    for edit in edits:
        yield text[at : edit.start], edit
        at = edit.end
    yield text[at:], None
