"""What a row of a sheet said when it was written, so that importing can tell what a person changed."""

from __future__ import annotations

import base64
import datetime

import msgspec

from neolex.errors import InputError
from neolex.labels import INFORMAL
from neolex.lexicon.entry import Entry
from neolex.reviews.decisions import Review


class Revision(msgspec.Struct, array_like=True, frozen=True):
    word: str
    category: str = ""
    meaning: str = ""
    kind: str = ""
    note: str = ""
    since: str = ""  # the time of the word's latest decision, undone or not
    review: Review | None = None
    edition: str = ""  # when the model's reviews last changed, which tells one export from a later one

    @classmethod
    def of(cls, entry: Entry, since: str = "", review: Review | None = None, edition: str = "") -> Revision:
        best = entry.proposed[0] if entry.proposed and entry.category in INFORMAL else None
        meaning, kind = (best.text, best.kind) if best else ("", "")
        return cls(entry.word, entry.category, meaning, kind, review.note if review else "", since, review, edition)

    def packed(self) -> str:
        return "r1" + base64.b64encode(msgspec.json.encode(self)).decode().rstrip("=")

    @classmethod
    def unpacked(cls, cell: str) -> Revision:
        try:
            if cell.startswith("r1"):
                revision = msgspec.json.decode(base64.b64decode(cell[2:] + "=="), type=cls)
                if not revision.review or datetime.datetime.fromisoformat(revision.review.time).tzinfo:
                    return revision
        except (ValueError, msgspec.DecodeError):
            pass
        raise InputError("the revision cell was changed; restore it, or empty it")
