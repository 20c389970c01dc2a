"""Any one file, frame or iterable as chunks of records: dicts of fields, or bare strings."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice
from typing import Any

from neolex.errors import InputError
from neolex.posts import fields, logs
from neolex.posts.envelopes import unwrapped
from neolex.posts.platforms import TWITTER_AAE
from neolex.settings import Settings
from neolex.tables import documents, grids
from neolex.tables.delimited import read_delimited
from neolex.tables.documents import Chunk, Skip
from neolex.tables.files import InputFile
from neolex.tables.limits import CHUNK_RECORDS
from neolex.tables.workbooks import open_sheets

TEXT, DELIMITED, JSON, XLSX, PARQUET, ARROW = "text", "CSV", "JSON", "xlsx", "Parquet", "Arrow"
LOG, AAE = "log", "TwitterAAE"
_PACKED = {"zip": XLSX, "parquet": PARQUET, "arrow": ARROW}
_ARROW_FILE = b"ARROW1\0\0"
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
FORMAT_OF_SUFFIX = {
    **dict.fromkeys(TABLE_SUFFIXES, DELIMITED),
    **dict.fromkeys(documents.SUFFIXES, JSON),
    ".xlsx": XLSX,
    ".parquet": PARQUET,
    ".arrow": ARROW,
}


def format_of(file: InputFile, score: grids.HeaderScore, text_field: str | None = None) -> str:
    """By content where that is certain, else by the file's ending, else by whether it opens with a header."""
    if file.packing == "zip" and file.suffix == ".zip":
        raise InputError("this is a zip of other files; unpack it first", file.name)
    if file.packing in _PACKED:
        return _PACKED[file.packing]
    if file.suffix in (".xlsx", ".parquet", ".arrow", ".zip") and (file.head or file.suffix != ".zip"):
        raise InputError(f"this isn't a whole {file.suffix[1:]} file; save or download it again", file.name)
    lines = file.split(file.head[:100_000])[:20]
    if lines and TWITTER_AAE.fullmatch(lines[0]) and (lines[0].count("\t") > 5 or file.suffix not in TABLE_SUFFIXES):
        return AAE
    if file.suffix in TABLE_SUFFIXES:
        return DELIMITED
    if documents.is_json(file):
        return JSON
    if not lines:
        return TEXT
    if not text_field:
        return DELIMITED if _opens_with_header(lines, score) else _format_of_lines(file)
    if text_field.isdigit() or any(score(set(map(grids.label, re.split("[,;\t|]", line)))) for line in lines):
        return DELIMITED
    raise InputError(f"--text-field is {text_field!r}, but no header has that name", file.name)


def log_in(file: InputFile) -> logs.Log | None:
    return logs.log_of(_sample(file))


def _sample(file: InputFile) -> list[str]:
    return file.split(file.head[:100_000])[: logs.SAMPLE_LINES]


def _format_of_lines(file: InputFile) -> str:
    """Read as prose, a log would make words of its senders' names."""
    if log_in(file):
        return LOG
    if what := logs.unknown_layout(_sample(file)):
        raise InputError(f"this looks like {what}, or add --plain to read each whole line as a post", file.name)
    return TEXT


def _opens_with_header(lines: list[str], score: grids.HeaderScore) -> bool:
    """A post may well say "ok, text", so a header has no space after a separator, and a row under it."""
    for delimiter in "\t,;|":
        cells = lines[0].rstrip().split(delimiter)
        is_labels = all(re.fullmatch(r'"?([\w.:-]+( [\w.:-]+){0,2})?"?', cell) for cell in cells)
        if is_labels and len(cells) > 1 and any(delimiter in line for line in lines[1:]):
            return score(set(map(grids.label, cells))) >= fields.HAS_TEXT
    return False


def file_chunks(file: InputFile, format: str, settings: Settings, skip: Skip, note: Skip) -> Iterator[Chunk]:
    """`skip` hears of unreadable rows, and `note` of what is passed over without being at fault."""
    score = fields.header_score(settings)
    if format == TEXT:
        yield from file.numbered_blocks()
    elif format == JSON:
        for number, (lines, values) in enumerate(chunk for chunk in documents.chunks(file, skip) if chunk[1]):
            yield unwrapped(lines, values, settings.text_field, alone=number == 0 and len(values) == 1)
    elif format == LOG and (log := log_in(file)):
        yield from _chunked(logs.messages_of(logs.lines_of(log, enumerate(file, 1)), skip))
    elif format == AAE:
        for numbers, block in file.numbered_blocks():
            yield from _chunked(twitter_aae(zip(numbers, block, strict=True), skip))
    elif format in (PARQUET, ARROW):
        yield from _numbered(record for batch in arrow_batches(file) for record in arrow_records(batch))
    elif format == DELIMITED:
        yield from _grid_chunks(read_delimited(file, score), skip, note)
    else:
        with open_sheets(file, score) as sheets:
            chosen = sheets_of_posts(sheets, file.name)
            for sheet in sheets:
                if any(sheet is other for other in chosen):
                    yield from _grid_chunks(sheet, skip, note)
                else:
                    note(1, f"the sheet {sheet.sheet!r} has no column of posts")


def sheets_of_posts(sheets: list[grids.Grid], file: str) -> list[grids.Grid]:
    best = max((sheet.score for sheet in sheets), default=0)
    if best < fields.HAS_TEXT and len(sheets) > 1:
        names = ", ".join(repr(sheet.sheet) for sheet in sheets)
        raise InputError(f"none of the sheets {names} has a known text column; name it with --text-field", file)
    return [sheet for sheet in sheets if sheet.score == best]


def memory_chunks(source: Any, settings: Settings) -> Iterator[Chunk]:
    """Rows of a data frame or items of an iterable, numbered from 1."""
    if hasattr(source, "iloc") and hasattr(source, "columns"):  # pandas, whose columns may mix types
        frame = source.reset_index() if source.index.name not in (None, *source.columns) else source
        parts = (
            frame.iloc[start : start + CHUNK_RECORDS].astype(object) for start in range(0, len(frame), CHUNK_RECORDS)
        )
        source = (record for part in parts for record in part.where(part.notna(), None).to_dict("records"))
    elif hasattr(source, "__arrow_c_stream__") and hasattr(source, "schema"):
        import pyarrow as pa

        source = (record for batch in pa.RecordBatchReader.from_stream(source) for record in arrow_records(batch))
    elif isinstance(source, Mapping):
        source = [source]
    for lines, items in _numbered(source):
        yield unwrapped(lines, [_as_record(item) for item in items], settings.text_field, alone=lines == [1])


def _as_record(item: Any) -> Any:
    if isinstance(item, Mapping):
        return dict(item)
    return item._asdict() if hasattr(item, "_asdict") else item


def is_arrow_file(file: InputFile) -> bool:
    """Arrow's file format, also called Feather, is its stream format between a signature and an index."""
    file.seekable.seek(0)
    return file.seekable.read(len(_ARROW_FILE)) == _ARROW_FILE


def arrow_batches(file: InputFile) -> Iterator[Any]:
    """The rows of a Parquet or Arrow file. The first batch is empty, so that a file with no rows has columns too."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        if file.packing == "parquet":
            table = pq.ParquetFile(file.seekable)
            schema, batches = table.schema_arrow, table.iter_batches(CHUNK_RECORDS)
        else:
            file.seekable.seek(len(_ARROW_FILE) if is_arrow_file(file) else 0)
            batches = pa.ipc.open_stream(file.seekable)
            schema = batches.schema
        yield pa.RecordBatch.from_pylist([], schema=schema)
        for batch in batches:
            yield from (batch[start : start + CHUNK_RECORDS] for start in range(0, len(batch), CHUNK_RECORDS))
    except (pa.ArrowException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"this isn't a whole {_PACKED[file.packing or '']} file ({cause})", file.name) from None


def arrow_records(batch: Any) -> list[dict[str, Any]]:
    import pyarrow as pa

    for position, column in enumerate(batch.schema):
        if pa.types.is_timestamp(column.type):  # Python's datetime has no nanoseconds
            batch = batch.set_column(position, column.name, batch[position].cast(pa.timestamp("us"), safe=False))
    try:
        return batch.to_pylist()
    except UnicodeDecodeError:  # a damaged byte, which leaves its own row with no fields
        if len(batch) == 1:
            return [{}]
        return [record for row in range(len(batch)) for record in arrow_records(batch[row : row + 1])]


def _grid_chunks(grid: grids.Grid, skip: Skip, note: Skip) -> Iterator[Chunk]:
    for row in grid.above:
        if not row.blank:
            note(row.line, "it is above the header")
    for rows in grids.batched(grid.rows):
        yield from _chunked(grid_records(grid, rows, skip))


def grid_records(grid: grids.Grid, rows: Iterable[grids.Row], skip: Skip) -> Iterator[tuple[int, Any]]:
    for row in rows:
        if row.fault:
            skip(row.line, row.fault)
        elif not row.blank and not (grid.header and row.cells == grid.header.cells):
            yield row.line, dict(zip(grid.names, row.cells, strict=False))


def twitter_aae(lines: Iterable[tuple[int, str]], skip: Skip) -> Iterator[tuple[int, Any]]:
    for number, line in lines:
        try:
            if line.strip():
                date, text = TWITTER_AAE.fullmatch(line).groups()  # type: ignore[union-attr]
                yield number, {"created_at": date, "full_text": json.loads(text, strict=False)}
        except (AttributeError, ValueError):
            skip(number, "the sixth column isn't a JSON string")


def _numbered(items: Iterable[Any]) -> Iterator[Chunk]:
    return _chunked(zip(count(1), items))


def _chunked(numbered: Iterator[tuple[int, Any]]) -> Iterator[Chunk]:
    while pairs := list(islice(numbered, CHUNK_RECORDS)):
        yield [line for line, _ in pairs], [record for _, record in pairs]
