"""Importing a spreadsheet: the upload, its preview, the import and its undo."""

from __future__ import annotations

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from starlette.concurrency import run_in_threadpool

from neolex.errors import InputError, NeolexError
from neolex.export.sheet_import import Change, Preview
from neolex.reviews.decisions import Conflict
from neolex.reviews.logbook import identity, one_line
from neolex.web.api.work import read_sheet
from neolex.web.guard import SHEET_UPLOAD
from neolex.web.pages.forms import Form
from neolex.web.pages.layout import name_of, page, url
from neolex.web.pages.names import required_signer
from neolex.web.served import Server, Turn

_LONGEST_FILE_NAME = 255

router = APIRouter()


@router.get("/sheets")
def sheets(request: Request, desk: Turn, imported: str = "") -> Response:
    """`imported` is the time of an import that was just made, or "nothing"."""
    return page(request, "sheets.html", model=desk.model, imports=desk.model.reviews.imports()[::-1], imported=imported)


@router.post(SHEET_UPLOAD)
async def upload(request: Request, server: Server, name: str = "sheet.csv") -> Response:
    """For the page's script: the body is the file, and the answer is its preview's address or what is wrong."""
    try:
        name = one_line(name, "file's name", _LONGEST_FILE_NAME)
        sheet = await run_in_threadpool(read_sheet, await request.body(), name)
    except NeolexError as error:
        return PlainTextResponse(str(error), 422)
    async with server.turn():
        return PlainTextResponse(url("/sheets/preview", upload=server.uploads.add(sheet)))


@router.get("/sheets/preview")
def preview(request: Request, server: Server, desk: Turn, upload: str = "", again: bool = False) -> Response:
    """`again` says that the reviews changed after an earlier preview."""
    try:
        waiting = server.uploads[upload]
        if waiting.sheet is None:
            return _imported(waiting.batch)
        found = waiting.sheet.preview(desk.model, name_of(request))
    except InputError as error:
        imports = desk.model.reviews.imports()[::-1]
        return page(request, "sheets.html", 422, model=desk.model, imports=imports, imported="", problem=str(error))
    values = {"sheet": waiting.sheet, "upload": upload, "again": again}
    return page(request, "sheet_preview.html", model=desk.model, preview=found, **values)


@router.post("/sheets/import")
def save(request: Request, form: Form, server: Server, desk: Turn) -> Response:
    """Exactly what the preview showed is saved, or nothing is."""
    waiting = server.uploads[form.get("upload", "")]

    def choose(found: Preview) -> list[Change]:
        if found.digest != form.get("shown"):
            raise Conflict("the reviews have changed since the preview")
        return [change for change in found.changes if not change.conflict or form.get(f"line{change.line}") == "sheet"]

    if waiting.sheet:
        try:
            saved = waiting.sheet.save(desk.model, required_signer(request, form), choose)
        except Conflict:
            return RedirectResponse(url("/sheets/preview", upload=form["upload"], again="true"), 303)
        waiting.sheet, waiting.batch = None, saved[0].batch if saved else ""
    return _imported(waiting.batch)


def _imported(batch: str) -> Response:
    return RedirectResponse(url("/sheets", imported=batch or "nothing"), 303)


@router.post("/sheets/undo")
def undo(request: Request, form: Form, desk: Turn) -> Response:
    name, id = required_signer(request, form), form.whole("id")
    for each in desk.model.reviews.imports():
        if each.id == id and identity(each.reviewer) != identity(name):
            raise InputError(f"that import is {each.reviewer}'s, and you can undo only your own")
    desk.model.reviews.undo_import(id, name)
    return form.onward()
