"""A file written again with each post changed: one row out for each row in, and all else as it was.

Text formats are never rebuilt from parsed values. The new column is spliced into each row's own text, so long ids,
leading zeros, quoting and key order can't change.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count, islice
from typing import IO, Any

from neolex.posts import fields, logs, plain, records
from neolex.posts.envelopes import posts_in
from neolex.posts.frames import Frame, as_row, frame_of
from neolex.posts.layout import as_text, fault_in
from neolex.posts.platforms import Platform
from neolex.posts.report import ReadReport, Tally
from neolex.settings import Settings
from neolex.storage.manifest import Input
from neolex.tables import documents, grids, limits, spreadsheet_safe
from neolex.tables.delimited import read_delimited
from neolex.tables.documents import Value
from neolex.tables.files import InputFile
from neolex.tables.splicing import Splicer
from neolex.tables.workbooks import add_columns, open_sheets

COLUMN = "normalized"

Change = Callable[[list[int], list[str], list[str | None]], list[str]]
"""From some posts' line numbers, texts and communities to their new texts."""


class Rewriter:
    """Rows that can't be read are written as they were, and listed in `report`."""

    def __init__(
        self,
        file: InputFile,
        change: Change,
        text_field: str | None = None,
        plain: bool = False,
        community_field: str | None = None,
    ) -> None:
        self.file, self.change, self.text_field = file, change, text_field
        unread: dict[str, Any] = {f"{part}_field": fields.NO_FIELD for part in ("date", "id", "author")}
        settings = Settings(text_field=text_field, community_field=community_field, **unread)
        self.score, self.layouts = fields.header_score(settings), fields.Layouts(settings, file.name)
        self.format = records.TEXT if plain else records.format_of(file, self.score, text_field)
        self.entry = Input(file.name, self.format)
        self.report = ReadReport([self.entry])
        self.rows = Tally(file.name, "rows", logs.ADVICE if self.format == records.LOG else "")
        self.column = COLUMN

    def write(self, out: IO[bytes], encode: Callable[[str], bytes] | None = None) -> None:
        """Text is written in the input's own encoding, unless `encode` is given."""
        if self.format == records.XLSX:
            self._workbook(out)
        elif self.format in (records.PARQUET, records.ARROW):
            self._arrow(out)
        else:
            writers = {
                records.TEXT: self._text,
                records.LOG: self._log,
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
                texts[at] = _without_markup(text, layout.platform) if isinstance(post, dict) else text
        self.rows.good += len(texts)
        self.entry.posts += len(texts)
        communities = layout.column(rows, layout.platform.community)
        new = self.change([lines[at] for at in texts], list(texts.values()), [as_text(communities[at]) for at in texts])
        changed = dict(zip(texts, new, strict=True))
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

    def _log(self) -> Iterator[str]:
        """Only what each writer typed may change. Times, senders and notices stay."""
        log = records.log_in(self.file)
        assert log
        lines = logs.lines_of(log, enumerate(self.file, 1))
        while block := list(islice(lines, 1 if self.file.live else limits.CHUNK_RECORDS)):
            for line in block:
                if line.kind == "unknown":
                    self._skip(line.number, logs.UNKNOWN_LINE)
                self.rows.good += line.kind in ("notice", "other")
            typed = {line.number: line.raw[line.start : line.end] for line in block if line.start < line.end}
            new = dict(zip(typed, self._changed(list(typed), list(typed.values())), strict=True))
            yield "".join(
                line.raw[: line.start] + text + line.raw[line.end :] if (text := new.get(line.number)) else line.raw
                for line in block
            )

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
            if grid.delimiter:  # a workbook's cells have types, and a string never runs
                sources = self.layouts.layout.column(list(posts.values()), self.layouts.layout.platform.text)
                new = {line: _guarded(new[line], source) for line, source in zip(posts, sources, strict=True)}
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

    def _arrow(self, out: IO[bytes]) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        ipc_writer = pa.ipc.new_file if records.is_arrow_file(self.file) else pa.ipc.new_stream
        open_writer = pq.ParquetWriter if self.format == records.PARQUET else ipc_writer
        writer, number = None, 1
        try:
            for batch in records.arrow_batches(self.file):
                new = self._changed(range(number, number + len(batch)), records.arrow_records(batch))
                batch = batch.append_column(self._name(batch.schema.names), pa.array(new, pa.string()))
                writer = writer or open_writer(out, batch.schema)
                if len(batch):
                    writer.write_batch(batch)
                number += len(batch)
        finally:
            if writer:
                writer.close()

    def _json(self) -> Iterator[str]:
        seen = 0
        for group in documents.values(self.file):
            seen += sum(item.value is not None for item in group)
            opened = [self._open(item, alone=seen == 1) for item in group]
            lines = [item.line for item, (_, _, posts) in zip(group, opened, strict=True) for _ in posts]
            changed = iter(self._changed(lines, [as_row(post) for _, _, posts in opened for post in posts]))
            for splicer, frame, posts in opened:
                self._splice(splicer, frame, posts, list(islice(changed, len(posts))))
            yield "".join(splicer.text() for splicer, _, _ in opened)

    def _open(self, item: Value, alone: bool) -> tuple[Splicer, Frame | None, list[Any]]:
        """A JSON value, ready for editing, with the posts in it."""
        if item.fault:
            self._skip(item.line, item.fault)
        splicer, value = Splicer(item.raw, item.value, nested=False), item.value
        if not isinstance(value, dict | list | str):
            return splicer, None, []
        is_frame = alone and frame_of(value, self.text_field)
        if not is_frame and (as_row(value) is not value or self._posts_in(value, alone) == [value]):
            return splicer, None, [value]
        try:
            splicer = Splicer(item.raw, value, nested=True)
        except RecursionError:
            self._skip(item.line, documents.TOO_DEEP)
            return splicer, None, []
        frame = frame_of(splicer.value, self.text_field) if is_frame else None
        return splicer, frame, frame.rows if frame else self._posts_in(splicer.value, alone)

    def _posts_in(self, value: Any, alone: bool) -> list[Any]:
        return list(posts_in(value, self.text_field, alone, inherit=False))

    def _splice(self, splicer: Splicer, frame: Frame | None, posts: list[Any], texts: list[str | None]) -> None:
        table = splicer.value
        if frame and frame.orient == "columns":
            are_lists = isinstance(next(iter(table.values())), list)
            splicer.add(table, texts if are_lists else dict(zip(frame.cells, texts, strict=True)), self._name(table))
            return
        if frame and frame.orient == "split":
            splicer.add(table["columns"], self._name(table["columns"]))
        elif posts and isinstance(columns := _schema_fields(table), list):
            splicer.add(columns, {"name": self._name(posts[0]), "type": "string"})
        for post, text in zip(frame.cells if frame else posts, texts, strict=True):
            if isinstance(post, dict):
                splicer.add(post, text, self._name(post))
            elif isinstance(post, list):
                splicer.add(post, text)
            elif isinstance(post, str) and text is not None:
                splicer.replace(post, text)


def _schema_fields(table: Any) -> Any:
    """In pandas' "table" layout, a column is read back only if it is declared."""
    schema = table.get("schema") if isinstance(table, dict) and "data" in table else None
    return schema.get("fields") if isinstance(schema, dict) else None


def _without_markup(text: str, platform: Platform) -> str:
    """Escapes alone stay, since the normalizer reads through them and the user's other tools may expect them."""
    has_only_escapes = platform.clean is plain.unescape or (
        platform.clean is plain.any_text and not plain.is_html(text)
    )
    return text if has_only_escapes else platform.clean(text)


def _guarded(cell: str | None, source: str | None) -> str | None:
    """The text's own cell stays as it is, so where the copy opens alike, a guard would only spoil "@name hello"."""
    if not cell or (source and spreadsheet_safe(source) != source and source[0] == cell[0]):
        return cell
    return spreadsheet_safe(cell)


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
    is_bare = text.split(delimiter) == list(row.cells)
    if re.search(f"[{re.escape(delimiter)}\r\n]", cell) or ('"' in cell and not (is_bare and delimiter == "\t")):
        cell = _quoted(cell)
    return text + delimiter * (max(missing, 0) + 1) + cell + end


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
