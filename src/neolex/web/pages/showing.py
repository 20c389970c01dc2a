"""What the pages that show a model have in common: filters, parts that fill in, concordance lines and downloads."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any

import numpy as np
from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse

from neolex.corpus.search import Use, Uses
from neolex.model import Model
from neolex.tables import write_csv
from neolex.web.pages.layout import page, url

_SUGGESTED_COMMUNITIES = 300
_CHUNK = 1 << 20  # bytes

PageNumber = Annotated[int, Query(alias="page")]


def corpus_of(model: Model) -> dict[str, Any]:
    """What the filters by community and date need."""
    names = model.change.community_names if model.change else []
    suggested = names[:_SUGGESTED_COMMUNITIES] if len(names) > 1 else []
    return {"model": model, "dated": bool(model.change and model.change.dated), "communities": suggested}


def part(request: Request, template: str, of: str, /, **values: Any) -> Response:
    """A slow part of the page at the path `of`, which has already answered and fetches this with its own query."""
    query = dict(request.query_params)
    return page(request, template, path=of, here=lambda **new: url(of, **query | new), **values)


@dataclass(frozen=True)
class Line:
    """A line of a concordance, with the number by which a reviewer moves its post to another sense."""

    use: Use
    post: int


def lines_of(uses: Uses, numbers: np.ndarray) -> list[Line]:
    return list(map(Line, uses.take(numbers), uses.posts[numbers].tolist()))


def csv_download(name: str, rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> Response:
    """With the mark by which Excel knows UTF-8. A long table waits on the disk."""
    file = SpooledTemporaryFile(_CHUNK)  # noqa: SIM115 (_chunks closes it)
    text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
    write_csv(rows, text, columns)
    text.detach()
    return StreamingResponse(_chunks(file), media_type="text/csv", headers=attachment(name))


def attachment(name: str) -> dict[str, str]:
    """`name` is ours, and never a user's text."""
    return {"content-disposition": f'attachment; filename="{name}"'}


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK):
            yield chunk
