"""Answers that a browser saves as a file."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from fastapi import Response
from fastapi.responses import StreamingResponse

from neolex.tables import write_csv

_CHUNK = 1 << 20  # bytes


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
