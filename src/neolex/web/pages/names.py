"""The name that a person's work is saved under. It is a label, kept in a cookie, and not a login."""

from __future__ import annotations

from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from neolex.errors import InputError
from neolex.reviews.logbook import person
from neolex.web.pages.forms import Fields, Form
from neolex.web.pages.layout import NAME_COOKIE, name_of, page

_YEAR = 365 * 24 * 3600

router = APIRouter()


@router.get("/name")
def ask_name(request: Request, next: str = "/review") -> Response:
    return page(request, "name.html", next=next)


@router.post("/name")
def set_name(form: Form) -> Response:
    return keep_name(form.onward(), form.get("name", ""))


def keep_name(response: Response, name: str) -> Response:
    kept = name.strip() and quote(person(name), safe="")
    response.set_cookie(NAME_COOKIE, kept, _YEAR, httponly=True, samesite="lax")
    return response


def signer(request: Request, form: Fields) -> str:
    """The name that the form's page showed, or else the browser's. Empty if neither has one."""
    return form.get("reviewer", "").strip() or name_of(request)


def required_signer(request: Request, form: Fields) -> str:
    if name := signer(request, form):
        return name
    raise InputError("work is saved under a name, and this browser has none; load the page again, and give yours")
