"""How errors reach the client: as a line of JSON for programs, and as a page in plain words for people."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from neolex.errors import InputError
from neolex.reviews.decisions import Conflict
from neolex.web.guard import is_for_programs
from neolex.web.pages.layout import page

_WANTED = {
    "int_parsing": "a whole number",
    "int_parsing_size": "a smaller number",
    "float_parsing": "a number",
    "finite_number": "a number",
    "bool_parsing": "true or false",
    "greater_than": "more than {gt}",
    "greater_than_equal": "at least {ge}",
    "less_than": "less than {lt}",
    "less_than_equal": "at most {le}",
    "literal_error": "{expected}",
    "enum": "{expected}",
    "string_too_long": "at most {max_length} characters long",
}


def explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, cause = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        status, cause = 422, f"{field}: {first['msg']}" if is_for_programs(request) else _in_plain_words(first)
    else:
        status, cause = (
            409 if isinstance(error, Conflict) else 422 if isinstance(error, InputError) else 503,
            str(error),
        )
    if is_for_programs(request):
        return JSONResponse({"detail": cause.encode("utf-8", "replace").decode()}, status)
    return page(request, "problem.html", status, cause=cause, code=status)


def _in_plain_words(fault: Mapping[str, Any]) -> str:
    place, *_ = fault["loc"] or ("",)
    name = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "value")
    holder, remedy = ("address", "correct the address") if place == "query" else ("form", "load the page again")
    if fault["type"] == "missing":
        return f"the {holder} has no “{name}”; {remedy}"
    wanted = _WANTED.get(fault["type"], "").format_map(fault.get("ctx", {}))
    given = f"“{name}” in the {holder} is “{str(fault.get('input'))[:40]}”"
    return f"{given}, but it must be {wanted}; {remedy}" if wanted else f"{given}, which can't be used; {remedy}"
