"""Posts from any source, as Arrow batches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from neolex.posts import records
from neolex.posts.dates import DayOrder, Either, moment_of
from neolex.posts.fields import Layouts, header_score
from neolex.posts.layout import SURROGATE, UNKNOWN, Layout, as_text, fault_in
from neolex.posts.platforms import DELETED, NOTICES, html_text, unescape
from neolex.posts.report import Input, ReadReport, Tally
from neolex.posts.selection import PRIVATE, Selection
from neolex.posts.sources import Source, paths_of, sources_of
from neolex.settings import Settings
from neolex.tables import limits
from neolex.tables.documents import Chunk
from neolex.tables.files import open_input

__all__ = ["SCHEMA", "ReadReport", "Selection", "read_posts", "read_source"]

SCHEMA = pa.schema(
    [
        ("text", pa.string()),
        ("day", pa.date32()),
        ("community", pa.string()),
        ("show", pa.bool_()),
        ("second", pa.int32()),  # of the day in UTC; null if the source has only a day
        ("id", pa.string()),  # the post's id or link, never one that names its writer
        ("author", pa.string()),  # as the source has it
    ]
)
BATCH_BYTES = 8_000_000
_UNSETTLED_POSTS = 500_000  # held back while waiting for a date that shows the order of day and month


def read_posts(source: Any, settings: Settings, report: ReadReport) -> Iterator[pa.RecordBatch]:
    """Stream paths, "-", an iterable of strings or dicts, or a data frame. `report` is complete at the end."""
    selection = Selection(settings, report)
    paths, items = paths_of(source)
    if paths is None:
        entry = Input("the posts given", "data frame" if hasattr(items, "columns") else "")
        yield from _Reader(entry, entry.name, selection).batches(records.memory_chunks(items, settings))
    sources = sources_of(paths or [], report)
    for item in sources:
        yield from read_source(item, selection, alone=len(sources) == 1)
    selection.finish()


def read_source(item: Source, selection: Selection, alone: bool) -> Iterator[pa.RecordBatch]:
    """One file's posts. `alone` says that it is the only input."""
    settings = selection.settings
    with open_input(item.path) as file:
        text_field = settings.text_field if alone or file.suffix != ".txt" else None
        entry = Input(item.name, records.format_of(file, header_score(settings), text_field))
        reader = _Reader(entry, file.name, selection, item.community, alone)
        yield from reader.batches(records.file_chunks(file, entry.format, settings, reader.skip, reader.note))
        if file.encoding == "cp1252":  # said, since damaged UTF-8 can pass for it
            entry.format += " in Windows-1252"


@dataclass
class _Posts:
    texts: list[str]
    days: list[Any]
    communities: list[str | None]
    ids: list[Any]
    authors: list[Any]
    private: list[bool]


class _Reader:
    """Turns one input's records into batches, and accounts for every record that doesn't become a post."""

    def __init__(
        self, entry: Input, file: str, selection: Selection, community: str | None = None, alone: bool = True
    ) -> None:
        self.entry, self.file, self.selection, self.community = entry, file, selection, community
        self.settings, self.report = selection.settings, selection.report
        self.rows = Tally(file, "rows")
        self.dates = Tally(file, "dates", "; choose another field with --date-field, or give it 'none'")
        self.order = DayOrder(file, self.settings.date_order)
        self.layout = UNKNOWN
        self.layouts = Layouts(self.settings, file, alone)
        self.has_either = False
        self.report.inputs.append(entry)

    def note(self, line: int, cause: str) -> None:
        self.report.skip(self.entry.name, line, cause)

    def skip(self, line: int, cause: str) -> None:
        self.note(line, cause)
        self.rows.add_bad(line, cause)

    def batches(self, chunks: Iterable[Chunk]) -> Iterator[pa.RecordBatch]:
        held: list[_Posts] = []
        for lines, items in chunks:
            held.append(self._posts(lines, items))
            self.rows.judge(finished=False)
            self.dates.judge(finished=False)
            if not self.order.doubt or sum(len(posts.texts) for posts in held) > _UNSETTLED_POSTS:
                self.order.require()
                for posts in held:
                    yield from self._batches_of(posts)
                held.clear()
        self.rows.judge()
        self.dates.judge()
        self.order.require()

    def _posts(self, lines: Sequence[int], items: list[Any]) -> _Posts:
        """An item is a record, or else the text itself."""
        size = len(items)
        posts = _Posts(items, [None] * size, [None] * size, [None] * size, [None] * size, [False] * size)
        left_out: dict[int, str] = {}
        all_records = set(map(type, items)) == {dict}
        rows = items if all_records else [item if type(item) is dict else {} for item in items]
        keys = set().union(*rows)
        if not keys <= NOTICES:
            layout = self._layout(rows, keys)
            posts = self._fields(lines, rows, layout)
            if not all_records:
                posts.texts = [
                    text if type(item) is dict else item for text, item in zip(posts.texts, items, strict=True)
                ]
            left_out = {at: why for why, tests in layout.platform.leave_out.items() for at in layout.where(rows, tests)}
            if not self.settings.private:
                left_out = {at: PRIVATE for at, private in enumerate(posts.private) if private} | left_out
        has_community = self.layout.platform.community or self.settings.community_field
        if self.community and not has_community:
            self.entry.fields["community"] = "the file's name"
            posts.communities = [self.selection.community(self.community)] * size
        self.rows.good += size
        if left_out or not _all_plain(posts.texts):
            posts = self._sift(posts, lines, items, left_out)
        return posts

    def _fields(self, lines: Sequence[int], rows: list[dict[Any, Any]], layout: Layout) -> _Posts:
        platform = layout.platform
        days = self._days(lines, layout.column(rows, platform.date))
        communities = list(map(self.selection.community, _hashable(layout.column(rows, platform.community))))
        for position in layout.where(rows, platform.personal):
            communities[position] = self.selection.community("personal")
        private = [False] * len(rows)
        for position in layout.where(rows, platform.private):
            private[position] = True
        ids, authors = layout.column(rows, platform.id), layout.column(rows, platform.author)
        return _Posts(layout.texts(rows), days, communities, ids, authors, private)

    def _layout(self, rows: list[dict[Any, Any]], keys: set[Any]) -> Layout:
        if (layout := self.layouts.of(rows, keys)) is not self.layout:
            self.layout, platform = layout, layout.platform
            if platform.name and platform.name not in self.entry.format:
                self.entry.format = f"{platform.name} {self.entry.format}".strip()
            self.entry.fields = layout.fields()
        return layout

    def _sift(self, posts: _Posts, lines: Sequence[int], items: list[Any], left_out: dict[int, str]) -> _Posts:
        kept, texts = [], []
        for position, value in enumerate(posts.texts):
            text = as_text(value)
            if position in left_out:
                self.report.left_out[left_out[position]] += 1
            elif value is None and (why := self._absence(items[position])):
                self.report.left_out[why] += 1
            elif cause := fault_in(value, text):
                self.rows.good -= 1
                self.skip(lines[position], cause)
            else:
                kept.append(position)
                texts.append(SURROGATE.sub("\ufffd", text or ""))
        columns: list[Any] = [posts.days, posts.communities, posts.ids, posts.authors, posts.private]
        return _Posts(texts, *([column[at] for at in kept] for column in columns))

    def _absence(self, item: Any) -> str | None:
        return self.layout.why_no_text(item) if isinstance(item, dict) else "empty"

    def _days(self, lines: Sequence[int], values: list[Any]) -> list[Any]:
        values = _hashable(values)
        days: dict[Any, Any] = {}
        bad = set()
        for value in dict.fromkeys(values):
            try:
                days[value] = moment_of(value)
            except (ValueError, OverflowError, TypeError):
                days[value] = None
                bad.add(value)
        found = [days[value] for value in values]
        self.dates.good += len(found) - found.count(None)
        if bad or Either in set(map(type, days.values())):
            for line, value, day in zip(lines, values, found, strict=True):
                if isinstance(day, Either):
                    self.has_either = True
                    self.order.learn(day, line, value)
                elif value in bad:
                    self.note(line, "only the date, which can't be read; the post is kept")
                    self.dates.add_bad(line, f"{str(value)[:40]!r} isn't a date")
        return found

    def _batches_of(self, posts: _Posts) -> Iterator[pa.RecordBatch]:
        if self.has_either:
            order = self.order.order or "dmy"
            posts.days = [getattr(day, order) if isinstance(day, Either) else day for day in posts.days]
        if markup := self.layout.platform.markup:
            posts.texts = list(map(html_text if markup == "html" else unescape, posts.texts))
        days = pa.array([moment and moment[0] for moment in posts.days], pa.int32()).view(pa.date32())
        seconds = [moment and moment[1] for moment in posts.days]
        ids = _strings(posts.ids)
        ids = pc.if_else(pc.match_substring_regex(ids, "[/@]"), None, ids)
        columns = [posts.texts, days, posts.communities, posts.private, seconds, ids, _strings(posts.authors)]
        batch = pa.record_batch(columns, schema=SCHEMA)
        text = pc.utf8_trim_whitespace(batch["text"])
        batch = batch.set_column(0, "text", text)
        batch = self.selection.keep(batch, pc.not_equal(text, ""), "empty")
        is_deleted = pc.is_in(batch["text"], pa.array(DELETED, pa.string()))
        batch = self.selection.keep(batch, pc.invert(is_deleted), "deleted")
        batch = self.selection.apply(batch)
        self.entry.posts += len(batch)
        self.report.private_posts += batch["show"].true_count
        batch = batch.set_column(3, "show", pa.repeat(True, len(batch)))
        yield from _bounded(batch)


def _bounded(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    if batch["text"].nbytes > BATCH_BYTES and len(batch) > 1:
        yield from _bounded(batch[: len(batch) // 2])
        yield from _bounded(batch[len(batch) // 2 :])
    elif len(batch):
        yield batch


def _strings(values: list[Any]) -> pa.Array:
    return pa.array([SURROGATE.sub("", as_text(value) or "").strip() or None for value in values], pa.string())


def _all_plain(texts: list[Any]) -> bool:
    """Whether all are strings of a fit length that UTF-8 can hold, as nearly all chunks are."""
    try:
        "".join(texts).encode()
    except (TypeError, UnicodeEncodeError):
        return False
    return max(map(len, texts), default=0) <= limits.POST_CHARACTERS


def _hashable(values: list[Any]) -> list[Any]:
    """MongoDB exports wrap a value in an object, as {"$date": ...}."""
    if {dict, list}.isdisjoint(map(type, values)):
        return values
    values = [next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else value for value in values]
    return [str(value) if isinstance(value, dict | list) else value for value in values]
