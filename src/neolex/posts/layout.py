"""Taking the text, date and community out of records, once it is known which fields hold them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import NoneType
from typing import Any

from neolex.posts.plain import joined
from neolex.posts.platforms import NOTICES, OTHER, REMOVED, Platform, Test
from neolex.tables import limits
from neolex.tables.files import UNDECODED
from neolex.tables.grids import label

SURROGATE = re.compile("[\ud800-\udfff]")
_REMOVED = re.compile(REMOVED)
_NO_TITLE = "Comment"  # what Kaggle's Reddit tables have in a comment's row

FieldPath = tuple[Any, ...]
Check = Callable[[object], bool]


def is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value) or isinstance(value, float) and value != value


@dataclass(frozen=True)
class Layout:
    """A platform's description, tied to the way that one file spells its fields."""

    platform: Platform
    paths: dict[str, FieldPath]

    def column(self, records: list[dict[Any, Any]], names: Sequence[str], is_missing: Check = is_empty) -> list[Any]:
        """For each record, the first of the named fields that it fills."""
        found: list[Any] | None = None
        for name in names:
            first, *rest = self._path(name)
            values = [record.get(first) for record in records]
            for key in rest:
                values = [None if value is None else _member(value, key) for value in values]
            if found is not None:
                values = [
                    new if new is not None and is_missing(old) else old for old, new in zip(found, values, strict=True)
                ]
            found = values
        return [None] * len(records) if found is None else found

    def texts(self, records: list[dict[Any, Any]]) -> list[Any]:
        """Each record's text, under its title if it has one."""
        texts = self.column(records, self.platform.text)
        if self.platform.runs:
            texts = [joined(text) if isinstance(text, list) else text for text in texts]
        for position, title in enumerate(self.column(records, self.platform.title) if self.platform.title else ()):
            if title and isinstance(title, str) and title != _NO_TITLE and not _REMOVED.match(title):
                text = texts[position]
                has_text = isinstance(text, str) and text and not _REMOVED.match(text)
                texts[position] = f"{title}\n\n{text}" if has_text else title
        return texts

    def dates(self, records: list[dict[Any, Any]]) -> list[Any]:
        """A program whose clock was never set writes the first moment of 1970, and the server's date is better."""
        return self.column(
            records, self.platform.date, lambda date: is_empty(date) or str(date).startswith("1970-01-01")
        )

    def why_no_text(self, record: dict[Any, Any]) -> str | None:
        """Why a record rightly has no text; None if it should have some."""
        if self.platform.events or (record and record.keys() <= NOTICES):
            return "not a post"
        return "empty" if any(self._path(name)[0] in record for name in self.platform.text) else None

    def fields(self) -> dict[str, str]:
        platform = self.platform
        used = {part: self.used(getattr(platform, part))[:1] for part in ("date", "community", "id", "author")}
        used = {"text": self.used(platform.title + platform.text)} | used
        return {part: " and ".join(names) for part, names in used.items() if names}

    def _path(self, name: str) -> FieldPath:
        return self.paths.get(label(name)) or tuple(name.split("."))

    def where(self, records: list[dict[Any, Any]], tests: Sequence[Test]) -> set[int]:
        """The positions of the records that pass any of the tests."""
        columns = ((self.column(records, [name]), test) for name, test in tests)
        return {
            position
            for values, test in columns
            if set(map(type, values)) != {NoneType}
            for position, value in enumerate(values)
            if value is not None and test(value)
        }

    def used(self, names: Sequence[str]) -> list[str]:
        """Those of the fields that the file has, as it spells them."""
        return [".".join(map(str, self.paths[label(name)])) for name in names if label(name) in self.paths]


def _member(value: Any, key: Any) -> Any:
    if isinstance(value, list) and str(key).isdecimal():
        return value[int(key)] if int(key) < len(value) else None
    return value.get(key) if isinstance(value, dict) else None


UNKNOWN = Layout(OTHER, {})


def as_text(value: object) -> str | None:
    """A spreadsheet turns the post "100" into a number, and a data frame a missing one into NaN."""
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return None if value is None or isinstance(value, dict | list | tuple) else str(value)


def fault_in(value: object, text: str | None) -> str | None:
    if text is None:
        return "the row has no text field" if value is None else f"the text is a {type(value).__name__}, not a string"
    if len(text) > limits.POST_CHARACTERS:
        return f"the post is longer than the limit of {limits.POST_CHARACTERS:,} characters"
    return "the text has bytes that don't fit the file's encoding" if UNDECODED.search(text) else None
