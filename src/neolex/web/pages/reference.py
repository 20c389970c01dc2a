"""The API's reference, as a page."""

from fastapi import APIRouter, Request, Response

from neolex.web.pages.layout import page

router = APIRouter()


@router.get("/docs")
def api_reference(request: Request) -> Response:
    return page(request, "api.html", schema=request.app.openapi())
