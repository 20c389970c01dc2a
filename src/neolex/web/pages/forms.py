"""Reading what a page's form sent."""

from __future__ import annotations

from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qsl

from fastapi import Depends, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from starlette.datastructures import ImmutableMultiDict

from neolex.errors import InputError

Schema = TypeVar("Schema", bound=BaseModel)


class Fields(ImmutableMultiDict[str, str]):
    """Empty fields are left out."""

    def exact(self, name: str) -> Any:
        """A hidden field that holds JSON, because browsers rewrite the line ends in a plain one."""
        try:
            return from_json(self.get(name, ""))
        except ValueError:
            raise InputError(f"the form's {name} is missing or damaged; load the page again") from None

    def whole(self, name: str) -> int:
        """A hidden field that holds a number."""
        if not isinstance(number := self.exact(name), int):
            raise InputError(f"the form's {name} is damaged; load the page again")
        return number

    def read(self, schema: type[Schema], **more: Any) -> Schema:
        """The form as the request that the API takes for the same thing."""
        try:
            return schema(**{name: self[name] for name in schema.model_fields if name in self} | more)
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None

    def onward(self) -> RedirectResponse:
        """To the page that the form names, which must be one of ours."""
        address = self.get("next", "/")
        is_ours = address.startswith("/") and address[1:2] not in ("/", "\\") and address.isprintable()
        return RedirectResponse(address if is_ours else "/", 303)


async def _fields(request: Request) -> Fields:
    return Fields(parse_qsl((await request.body()).decode(errors="replace")))


Form = Annotated[Fields, Depends(_fields)]
