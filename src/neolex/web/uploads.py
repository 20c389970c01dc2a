"""Sheets that wait between their preview and their import."""

from __future__ import annotations

import secrets
from dataclasses import dataclass

from neolex.errors import InputError
from neolex.export.sheet_import import Sheet

_KEPT = 20


@dataclass
class Upload:
    sheet: Sheet | None  # None once it is imported, so that a second click imports nothing
    batch: str = ""  # the time of its import, if that saved anything


class Uploads:
    def __init__(self) -> None:
        self._uploads: dict[str, Upload] = {}

    def add(self, sheet: Sheet) -> str:
        key = secrets.token_urlsafe(12)
        self._uploads = dict([*self._uploads.items(), (key, Upload(sheet))][-_KEPT:])
        return key

    def __getitem__(self, key: str) -> Upload:
        if key not in self._uploads:
            raise InputError("the server no longer holds that sheet; choose the file again")
        return self._uploads[key]
