"""Adding to JSON by editing its text, so that long numbers, spacing and the order of keys can't change."""

from __future__ import annotations

import json
import json.scanner
import re
from collections.abc import Callable
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")


class _String(str):
    """Equal strings may be one object, but each of these has an identity of its own."""


class Splicer:
    """One JSON value. Pass `value`, or with `nested` any object, list or string inside it, to the methods."""

    def __init__(self, raw: str, value: Any, nested: bool) -> None:
        self.raw, self.value = raw, value
        self._edits: list[tuple[int, int, str]] = []
        self._is_ascii = raw.isascii()
        start = len(raw) - len(raw.lstrip("\ufeff \t\r\n"))
        self._spans = {id(value): (start, len(raw.rstrip()))}
        if nested:  # only Python's slow parser can say where each part is
            decoder: Any = json.JSONDecoder(strict=False)
            decoder.parse_object = self._noting(decoder.parse_object)
            decoder.parse_array = self._noting(decoder.parse_array)
            decoder.parse_string = self._noting(decoder.parse_string)
            decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
            self.value = decoder.raw_decode(raw, start)[0]

    def add(self, holder: dict[Any, Any] | list[Any], value: Any, name: str | None = None) -> None:
        """Add a last item to a list, or a last field to an object."""
        end = self._spans[id(holder)][1] - 1
        while self.raw[end - 1].isspace():
            end -= 1
        field = f"{self._dumps(name)}: " if isinstance(holder, dict) else ""
        self._edits.append((end, end, (", " if holder else "") + field + self._dumps(value)))

    def replace(self, old: str, new: str) -> None:
        if new != old:
            self._edits.append((*self._spans[id(old)], self._dumps(new)))

    def text(self) -> str:
        parts, done = [], 0
        for start, end, text in sorted(self._edits):
            parts += [self.raw[done:start], text]
            done = end
        return "".join(parts) + self.raw[done:]

    def _dumps(self, value: Any) -> str:
        text = json.dumps(value, ensure_ascii=self._is_ascii)
        return json.dumps(value) if _SURROGATE.search(text) else text

    def _noting(self, parse: Callable[..., tuple[Any, int]]) -> Callable[..., tuple[Any, int]]:
        def parse_and_note(*arguments: Any) -> tuple[Any, int]:
            value, end = parse(*arguments)
            is_string = isinstance(value, str)
            value = _String(value) if is_string else value
            after_opening = arguments[1] if is_string else arguments[0][1]
            self._spans[id(value)] = (after_opening - 1, end)
            return value, end

        return parse_and_note
