"""A file written again with each post changed: one row out for each row in, and all else as it was.

Text formats are never rebuilt from parsed values. The new column is spliced into each row's own text, so long ids,
leading zeros, quoting and key order can't change.
"""

from __future__ import annotations

import json
import json.scanner
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count
from typing import IO, Any

from neolex.errors import InputError
from neolex.posts import fields, records
from neolex.posts.envelopes import posts_in
from neolex.posts.layout import SURROGATE, as_text, fault_in
from neolex.posts.platforms import html_text
from neolex.posts.report import Input, ReadReport, Tally
from neolex.settings import Settings
from neolex.tables import documents, grids, limits, spreadsheet_safe
from neolex.tables.delimited import read_delimited
from neolex.tables.documents import Value
from neolex.tables.files import InputFile
from neolex.tables.workbooks import add_columns, open_sheets

COLUMN = "normalized"

Change = Callable[[list[int], list[str]], list[str]]
"""From some posts' line numbers and texts to their new texts."""


class Rewriter:
    """Rows that can't be read are written as they were, and listed in `report`."""

    def __init__(self, file: InputFile, change: Change, text_field: str | None = None, plain: bool = False) -> None:
        self.file, self.change, self.text_field = file, change, text_field
        settings = Settings.of(
            text_field=text_field,
            **{f"{part}_field": fields.NO_FIELD for part in ("date", "community", "id", "author")},
        )
        self.score, self.layouts = fields.header_score(settings), fields.Layouts(settings, file.name)
        self.format = records.TEXT if plain else records.format_of(file, self.score, text_field)
        self.entry = Input(file.name, self.format)
        self.report, self.rows = ReadReport([self.entry]), Tally(file.name, "rows")
        self.column = COLUMN

    def write(self, out: IO[bytes], encode: Callable[[str], bytes] | None = None) -> None:
        """Text is written in the input's own encoding, unless `encode` is given."""
        if self.format == records.XLSX:
            self._workbook(out)
        elif self.format == records.PARQUET:
            self._parquet(out)
        else:
            writers = {
                records.TEXT: self._text,
                records.JSON: self._json,
                records.AAE: self._twitter_aae,
                records.DELIMITED: self._delimited,
            }
            for number, part in enumerate(writers[self.format]()):
                self.rows.judge(finished=False)
                if number == 0 and not encode:
                    out.write(self.file.mark)
                out.write((encode or self.file.encode)(part))
                if self.file.live:
                    out.flush()
        self.rows.judge()
        self.entry.fields = self.layouts.layout.fields()

    def _skip(self, line: int, cause: str) -> None:
        self.report.skip(self.file.name, line, cause)
        self.rows.add_bad(line, cause)

    def _changed(self, lines: Sequence[int], posts: list[Any]) -> list[str | None]:
        """The new text of each string or record; None where there is no text."""
        rows = [post if isinstance(post, dict) else {} for post in posts]
        layout = self.layouts.of(rows, set().union(*rows))
        texts: dict[int, str] = {}
        for at, (post, value) in enumerate(zip(posts, layout.texts(rows), strict=True)):
            value = value if isinstance(post, dict) else post
            text = as_text(value)
            if value is None and (post is None or layout.why_no_text(post)):
                self.rows.good += 1
            elif text is None or len(text) > limits.POST_CHARACTERS:
                self._skip(lines[at], fault_in(value, text) or "")
            else:
                texts[at] = html_text(text) if layout.platform.markup == "html" else text
        self.rows.good += len(texts)
        self.entry.posts += len(texts)
        changed = dict(zip(texts, self.change([lines[at] for at in texts], list(texts.values())), strict=True))
        return [changed.get(at) for at in range(len(posts))]

    def _name(self, taken: Collection[Any]) -> str:
        """An earlier run's column is the user's data like any other."""
        names = (f"{COLUMN}_{number}" if number > 1 else COLUMN for number in count(1))
        self.column = next(name for name in names if name not in taken)
        return self.column

    def _text(self) -> Iterator[str]:
        for numbers, block in self.file.numbered_blocks():
            lines = list(map(_split_end, block))
            changed = self._changed(numbers, [text for text, _ in lines])
            yield "".join((text if new is None else new) + end for (text, end), new in zip(lines, changed, strict=True))
        yield ""

    def _twitter_aae(self) -> Iterator[str]:
        for numbers, block in self.file.numbered_blocks():
            lines = dict(zip(numbers, block, strict=True))
            posts = dict(records.twitter_aae(lines.items(), self._skip))
            for number, new in zip(posts, self._changed(list(posts), list(posts.values())), strict=True):
                text, end = _split_end(lines[number])
                lines[number] = f"{text}\t{json.dumps(new)}{end}"
            yield "".join(lines.values())

    def _cells(self, grid: grids.Grid) -> Iterator[list[tuple[grids.Row, str | None]]]:
        """Each row under the header, with its new cell."""
        name = self._name(grid.names)
        for rows in grids.batched(grid.rows):
            posts = dict(records.grid_records(grid, rows, self._skip))
            new = dict(zip(posts, self._changed(list(posts), list(posts.values())), strict=True))
            yield [(row, name if grid.header and row.cells == grid.header.cells else new.get(row.line)) for row in rows]

    def _delimited(self) -> Iterator[str]:
        grid = read_delimited(self.file, self.score)
        top = "".join(row.raw for row in grid.above)
        top += _with_cell(grid.header, self._name(grid.names), grid) if grid.header else ""
        for rows in self._cells(grid):  # nothing is written until the text column is known
            yield top + "".join(_with_cell(row, cell, grid) for row, cell in rows)
            top = ""
        yield top

    def _workbook(self, out: IO[bytes]) -> None:
        columns: dict[str, dict[int, str]] = {}
        with open_sheets(self.file, self.score) as sheets:
            for sheet in records.sheets_of_posts(sheets, self.file.name):
                cells = {sheet.header.line: self._name(sheet.names)} if sheet.header else {}
                columns[sheet.member] = cells | {
                    row.line: new for rows in self._cells(sheet) for row, new in rows if new
                }
        add_columns(self.file.seekable, columns, out)

    def _parquet(self, out: IO[bytes]) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        writer, number = None, 1
        try:
            for batch in records.parquet_batches(self.file):
                new = self._changed(range(number, number + len(batch)), records.arrow_records(batch))
                batch = batch.append_column(self._name(batch.schema.names), pa.array(new, pa.string()))
                writer = writer or pq.ParquetWriter(out, batch.schema)
                writer.write_batch(batch)
                number += len(batch)
        finally:
            if writer:
                writer.close()

    def _json(self) -> Iterator[str]:
        for group in documents.values(self.file):
            alone = sum(item.value is not None for item in group) == 1
            places = [self._places(item, alone) for item in group]
            lines = [item.line for item, found in zip(group, places, strict=True) for _ in found]
            changed = iter(self._changed(lines, [post for found in places for _, post in found]))
            parts = []
            for item, found in zip(group, places, strict=True):
                done = 0
                for end, post, new in sorted(((*place, next(changed)) for place in found), key=lambda entry: entry[0]):
                    value = json.dumps(new, ensure_ascii=item.raw.isascii() or bool(SURROGATE.search(new or "")))
                    if isinstance(post, dict):
                        parts += [item.raw[done:end], f'{", " * bool(post)}"{self._name(post)}": {value}']
                        done = end
                    elif new is not None:
                        parts.append(value)
                        done = end
                parts.append(item.raw[done:])
            yield "".join(parts)

    def _places(self, item: Value, alone: bool) -> list[tuple[int, Any]]:
        """Each post in a JSON value, with the place in its text where a field can be added."""
        if item.fault:
            self._skip(item.line, item.fault)
        if isinstance(item.value, str):
            return [(len(item.raw.rstrip()), item.value)]
        if not isinstance(item.value, dict | list):
            return []
        if list(posts_in(item.value, self.text_field, alone, inherit=False)) == [item.value]:
            return [(len(item.raw.rstrip()[:-1].rstrip()), item.value)]
        try:
            value, ends = _parse_with_ends(item.raw)
        except RecursionError:
            self._skip(item.line, documents.TOO_DEEP)
            return []
        posts = list(posts_in(value, self.text_field, alone, inherit=False))
        if any(isinstance(post, str | list) for post in posts):
            raise InputError("these posts are bare values in a list, with no room for another field", self.file.name)
        return [(ends[id(post)], post) for post in posts if isinstance(post, dict)]


def _parse_with_ends(raw: str) -> tuple[Any, dict[int, int]]:
    """The value, and by each object's id, where its last field ends."""
    decoder: Any = json.JSONDecoder(strict=False)
    parse, ends = decoder.parse_object, {}

    def parse_object(*arguments: Any) -> tuple[Any, int]:
        value, end = parse(*arguments)
        last = end - 1
        while raw[last - 1].isspace():
            last -= 1
        ends[id(value)] = last
        return value, end

    decoder.parse_object = parse_object
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.raw_decode(raw, len(raw) - len(raw.lstrip("\ufeff \t\r\n")))[0], ends


def _split_end(line: str) -> tuple[str, str]:
    text = line.rstrip("\r\n")
    return text, line[len(text) :]


def _with_cell(row: grids.Row, cell: str | None, grid: grids.Grid) -> str:
    delimiter, missing = grid.delimiter, len(grid.names) - len(row.cells)
    if row.fault or (row.blank and missing):
        return row.raw
    (text, end), cell = _split_end(row.raw), cell or ""
    if len(grid.names) == 1 and list(row.cells) == [text] and delimiter in text:
        text = _quoted(text)
    elif missing < 0:  # empty cells beyond the header would push the new one out of its column
        text = text.rsplit(delimiter, -missing)[0]
    # The text's own cell is kept as it is, so a guard on its copy would protect nobody and spoil "@name hello".
    if all(spreadsheet_safe(old) == old for old in row.cells):
        cell = spreadsheet_safe(cell)
    is_bare = text.split(delimiter) == list(row.cells)
    if re.search(f"[{re.escape(delimiter)}\r\n]", cell) or ('"' in cell and not (is_bare and delimiter == "\t")):
        cell = _quoted(cell)
    return text + delimiter * (max(missing, 0) + 1) + cell + end


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
