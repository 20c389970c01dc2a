"""JSON, whether one value a line, one array, or a script that assigns an array (the Twitter archive)."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from neolex.errors import InputError
from neolex.tables import limits
from neolex.tables.files import InputFile

Chunk = tuple[Sequence[int], list[Any]]
"""Line numbers, and the record that starts on each."""

Skip = Callable[[int, str], None]
"""Told the line and the cause of each row that can't be read."""

SUFFIXES = (".json", ".jsonl", ".ndjson", ".js")
_ASSIGNMENT = r"(?:window\.|Grailbird\.|(?:var|let|const) )[\w.]+\s*="
_OPENING = re.compile(rf'\s*({_ASSIGNMENT}\s*[\[{{]|(\[\s*)?\{{\s*"[^"\n]*"\s*:)')
_BETWEEN_VALUES = re.compile(rf"(?:[\s,;]+|{_ASSIGNMENT})*+")
TOO_DEEP = "the JSON is nested too deeply"
_decode_at = json.JSONDecoder(strict=False).raw_decode


class Value(NamedTuple):
    """A stretch of the file. Joined, the `raw` of all of them is the whole text."""

    line: int
    raw: str
    value: Any = None
    fault: str | None = None


def is_json(file: InputFile) -> bool:
    return file.suffix in SUFFIXES or bool(_OPENING.match(file.head))


def is_lines(file: InputFile) -> bool:
    """Whether each line stands alone, so that a bad one can be skipped."""
    lines = [line for line in file.head.split(file.newline, 20)[:20] if line.strip()]
    if not lines or re.match(rf"\s*(\[|{_ASSIGNMENT})", lines[0]):
        return False
    return any(not _parse(0, line).fault for line in lines if line[0] == "{" or line is lines[0])


def chunks(file: InputFile, skip: Skip) -> Iterator[Chunk]:
    if is_lines(file):
        import msgspec

        number, decode_lines = 1, msgspec.json.Decoder().decode_lines
        for block in file.blocks():
            numbers = range(number, number + block.count(file.newline) + (block[-1] != file.newline))
            try:
                records = decode_lines(block)
            except (ValueError, RecursionError):
                records = []
            if len(records) == len(numbers):
                yield numbers, records
            else:
                yield _chunk(list(map(_parse, numbers, file.split(block))), skip)
            number = numbers.stop
    else:
        yield from (_chunk(group, skip) for group in values(file))


def values(file: InputFile, by_line: bool = False) -> Iterator[list[Value]]:
    """The file's values with their exact text, a block at a time. An outermost array is opened, not loaded."""
    if not (by_line or is_lines(file)):
        yield from _document(file)
        return
    for numbers, lines in file.numbered_blocks():
        yield list(map(_parse, numbers, lines))


def _chunk(group: list[Value], skip: Skip) -> Chunk:
    for item in group:
        if item.fault:
            skip(item.line, item.fault)
    found = [item for item in group if item.value is not None]
    return [item.line for item in found], [item.value for item in found]


def _parse(line: int, raw: str) -> Value:
    """Python's own parser also takes what Python writes: NaN, and half of a cut emoji."""
    if not raw.strip():
        return Value(line, raw)
    try:
        return Value(line, raw, json.loads(raw.lstrip("\ufeff"), strict=False))
    except (ValueError, RecursionError) as error:
        return Value(line, raw, fault=_cause(error))


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return TOO_DEEP
    return f"not valid JSON ({getattr(error, 'msg', 'a number is too long').removesuffix(' at').lower()})"


def _document(file: InputFile) -> Iterator[list[Value]]:
    blocks, group, size = file.blocks(), list[Value](), 0
    text, at, line, in_array = "", 0, 1, False

    def read_on() -> bool:
        """Doubling what is held keeps the time linear when one value spans many blocks."""
        nonlocal text, at
        held, added = [text[at:]], 0
        if len(held[0]) > limits.LINE_BYTES:
            cause = f"one JSON value is larger than the limit of {limits.LINE_BYTES >> 20} MiB; export it in parts"
            raise InputError(cause, file.name, line)
        while added <= len(held[0]) and (block := next(blocks, "")):
            held.append(block)
            added += len(block)
        text, at = "".join(held), 0
        return added > 0

    while at < len(text) or read_on():
        value, end = None, _BETWEEN_VALUES.match(text, at).end()  # type: ignore[union-attr]
        if end == at and text[at] == ("]" if in_array else "["):
            end, in_array = at + 1, not in_array
        elif end == at:
            try:
                value, end = _decode_at(text, at)
            except (ValueError, RecursionError) as error:
                place = getattr(error, "pos", at)
                cut = not text[place:].strip() or "Unterminated" in str(error)
                where = line + text.count(file.newline, at, place)
                if cut and read_on():
                    continue
                raise InputError("the JSON is cut short" if cut else _cause(error), file.name, where) from None
        group.append(Value(line, text[at:end], value))
        at, line = end, line + text.count(file.newline, at, end)
        size += len(group[-1].raw)
        if len(group) >= limits.CHUNK_RECORDS or size >= limits.CHUNK_CHARACTERS:
            yield group
            group, size = [], 0
    if in_array:
        raise InputError("the JSON is cut short", file.name, line)
    yield group
