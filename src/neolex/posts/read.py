"""Posts from any source, as Arrow batches."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from neolex.posts import logs, origins, plain, records
from neolex.posts.dates import DayOrder, Either, moment_of, second_of
from neolex.posts.fields import NO_FIELD, Layouts, header_score
from neolex.posts.identities import authors_of, ids_of
from neolex.posts.layout import SURROGATE, as_text, fault_in
from neolex.posts.platforms import REMOVED, Platform
from neolex.posts.report import GIVEN_NAME, ReadReport, Tally
from neolex.posts.selection import PERSONAL, PRIVATE, Selection
from neolex.posts.sources import Source, paths_of, sources_of
from neolex.settings import Settings
from neolex.storage.manifest import Input
from neolex.tables import limits
from neolex.tables.documents import Chunk
from neolex.tables.files import open_input
from neolex.text.scrubbing import holds_contact

__all__ = ["SCHEMA", "ReadReport", "Selection", "read_posts", "read_source"]

SCHEMA = pa.schema(
    [
        ("text", pa.string()),
        ("day", pa.date32()),
        ("community", pa.string()),
        ("second", pa.int32()),  # of the day in UTC; null if the source has only a day
        ("id", pa.string()),  # the post's id or link, never one that names its writer; some are unique only in a chat
        ("author", pa.string()),  # as the source has it
    ]
)
BATCH_BYTES = 8_000_000

_UNSETTLED_POSTS = 500_000  # held back while waiting for a date that shows the order of day and month
_DIALOGUE_WRITERS = 2  # with more, a file that shares a word with one of their names does so by chance


def read_posts(source: Any, settings: Settings, report: ReadReport) -> Iterator[pa.RecordBatch]:
    """Stream paths, "-", an iterable of strings or dicts, or a data frame. `report` is complete at the end."""
    selection = Selection(settings, report)
    paths, items = paths_of(source)
    if paths is None:
        given = Source(None, GIVEN_NAME, Path())
        reader = _Reader(given, "data frame" if hasattr(items, "columns") else "", selection)
        yield from reader.batches(records.memory_chunks(items, settings))
    sources = sources_of(paths or [], report)
    for item in sources:
        yield from read_source(item, selection, alone=len(sources) == 1)
    selection.finish()


def read_source(item: Source, selection: Selection, alone: bool) -> Iterator[pa.RecordBatch]:
    """One file's posts. `alone` says that it is the only input."""
    settings = selection.settings
    with open_input(item.path) as file:
        text_field = settings.text_field if alone or file.suffix not in (".txt", ".log") else None
        if item.is_member and file.suffix == ".log" and not settings.plain and not records.log_in(file):
            selection.report.skip(item.name, None, "not a chat log in a layout that neolex knows")
            return
        format = records.TEXT if settings.plain else records.format_of(file, header_score(settings), text_field)
        log = records.log_in(file) if format == records.LOG else None
        reader = _Reader(item, format, selection, alone, log.platform if log else None)
        yield from reader.batches(records.file_chunks(file, format, settings, reader.skip, reader.note))
        if file.encoding == "cp1252":
            reader.entry.format += " in Windows-1252"


@dataclass
class _Posts:
    texts: list[str]
    moments: list[Any]
    times: list[Any] | None  # a log's times of day, where its days come from elsewhere
    communities: list[str | None]
    ids: list[Any]
    authors: list[Any]
    private: list[bool]


class _Reader:
    """Turns one input's records into batches, and accounts for every record that doesn't become a post."""

    def __init__(
        self, source: Source, format: str, selection: Selection, alone: bool = True, platform: Platform | None = None
    ) -> None:
        self.source, self.selection = source, selection
        self.settings, self.report = selection.settings, selection.report
        self.entry = Input(source.name, format)
        self.file = str(source.path) if source.path not in (None, "-") else source.name
        self.rows = Tally(self.file, "rows", logs.ADVICE if platform else "")
        self.dates = Tally(self.file, "dates", "; choose another field with --date-field, or give it 'none'")
        self.order = DayOrder(self.file, self.settings.date_order)
        self.layouts = Layouts(self.settings, self.file, alone, platform)
        self.layout = self.layouts.layout
        self.origin = origins.PRIVATE_CHAT if origins.has_private_name(source.name) else origins.Origin()
        is_datable = source.path not in (None, "-") and self.settings.date_field != NO_FIELD
        self.named_day = moment_of(origins.day_in(str(source.place).replace(os.sep, "/"))) if is_datable else None
        self.is_log, self.has_either = platform is not None, False
        self.records = self.sensitive_records = 0
        self.first_note = len(self.report.skipped)
        self.report.inputs.append(self.entry)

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
        is_personal = self.origin.personal or holds_contact(self.source.name)
        if is_personal or self.origin.private or 0 < self.records == self.sensitive_records:
            self.report.hide_name(self.entry, self.first_note)

    def _posts(self, lines: Sequence[int], items: list[Any]) -> _Posts:
        """An item is a record, or else the text itself."""
        all_records = set(map(type, items)) == {dict}
        rows = items if all_records else [item if type(item) is dict else {} for item in items]
        self._look_at(rows)
        layout, platform, everything = self.layout, self.layout.platform, set(range(len(rows)))
        texts = layout.texts(rows)
        if not all_records:
            texts = [text if type(item) is dict else item for text, item in zip(texts, items, strict=True)]
        private = everything if self.origin.private else layout.where(rows, platform.private)
        deleted = layout.where(rows, platform.deleted)
        self.records += len(rows)
        self.sensitive_records += len(private | layout.where(rows, platform.personal))

        left_out = {} if self.settings.private else dict.fromkeys(private, PRIVATE) | dict.fromkeys(deleted, "deleted")
        left_out |= {at: why for why, tests in platform.leave_out.items() for at in layout.where(rows, tests)}
        if self.origin.long_posts:
            left_out |= {
                at: "cut copy of a long post" for at, text in enumerate(texts) if self.origin.is_cut_copy(text)
            }
        self.rows.good += len(rows)
        kept: Sequence[int] = range(len(rows))
        if left_out or not _all_plain(texts):
            kept, texts = self._sift(lines, items, texts, left_out)
            lines, rows = [lines[at] for at in kept], [rows[at] for at in kept]

        if platform.mentions:
            texts = list(map(plain.without_mentions, texts, layout.column(rows, platform.mentions)))
        authors = layout.column(rows, platform.author)
        if platform.clean is plain.meta_text:  # names are garbled like the text
            authors = [plain.meta_text(as_text(name) or "") for name in authors]
        return _Posts(
            texts=list(map(platform.clean, texts)) if platform.text else texts,
            moments=self._moments(lines, layout.dates(rows)),
            times=layout.column(rows, ["time"]) if self.is_log else None,
            communities=self._communities(rows),
            ids=_hashable(layout.column(rows, platform.id)),
            authors=_hashable(authors),
            private=[at in private or at in deleted for at in kept],
        )

    def _look_at(self, rows: list[dict[Any, Any]]) -> None:
        """Settle the layout, and what the file's path means in its light."""
        layout = self.layouts.of(rows, set().union(*rows))
        if layout is self.layout:
            return
        self.layout, platform = layout, layout.platform
        if platform.name and platform.name not in self.entry.format:
            self.entry.format = f"{platform.name} {self.entry.format}".strip()
        self.entry.fields = {} if self.is_log else layout.fields()
        if platform.origin and not self.origin.private:
            self.origin = platform.origin(self.source.place)
        authors = layout.column(rows, platform.author)  # a Mastodon archive's are links that end in the name
        writers = self.origin.owners or {name.rpartition("/")[2] for name in authors if isinstance(name, str)}
        is_dialogue = len(writers) <= _DIALOGUE_WRITERS and not self.origin.community
        name = self.source.name if self.source.is_member else f"{self.source.group.name}/{self.source.name}"
        if is_dialogue and self.source.path and origins.is_named_after(name, writers):
            # An IRC client names a log after a person only when it is of a private query.
            self.origin = replace(self.origin, personal=True, private=self.origin.private or platform.name == "IRC")

    def _communities(self, rows: list[dict[Any, Any]]) -> list[str | None]:
        """A record's own community, or else the file's."""
        platform, is_chosen = self.layout.platform, self.settings.community_field is not None
        names = _hashable(self.layout.column(rows, platform.community))
        has_field = any(names) if self.is_log else platform.community or is_chosen
        if self.settings.community_field == NO_FIELD:
            return [None] * len(rows)
        is_private_chat = self.origin.personal and self.origin.private and not is_chosen
        if is_private_chat or (self.origin.personal and self.source.community and not has_field):
            names = [PERSONAL] * len(rows)
        elif not has_field and (name := self.origin.community or self.source.community):
            self.entry.fields["community"] = "the file's name"
            names = [name] * len(rows)
        for position in self.layout.where(rows, platform.personal):
            names[position] = PERSONAL
        return list(map(self.selection.community, names))

    def _sift(
        self, lines: Sequence[int], items: list[Any], values: list[Any], left_out: dict[int, str]
    ) -> tuple[list[int], list[str]]:
        """The positions and texts of the items that are posts."""
        kept, texts = [], []
        for position, value in enumerate(values):
            item, text = items[position], as_text(value)
            why = left_out.get(position)
            if value is None and why in (None, PRIVATE):
                why = (self.layout.why_no_text(item) if isinstance(item, dict) else "empty") or why
            if why:
                self.report.left_out[why] += 1
            elif cause := fault_in(value, text):
                self.rows.good -= 1
                self.skip(lines[position], cause)
            else:
                kept.append(position)
                texts.append(SURROGATE.sub("\ufffd", text or ""))
        return kept, texts

    def _moments(self, lines: Sequence[int], values: list[Any]) -> list[Any]:
        values = _hashable(values)
        moments: dict[Any, Any] = {}
        bad = set()
        for value in dict.fromkeys(values):
            try:
                moments[value] = moment_of(value)
            except (ValueError, OverflowError, TypeError):
                moments[value] = None
                bad.add(value)
        found = [moments[value] for value in values]
        self.dates.good += len(found) - found.count(None)
        if bad or Either in set(map(type, moments.values())):
            for line, value, moment in zip(lines, values, found, strict=True):
                if isinstance(moment, Either):
                    self.has_either = True
                    self.order.learn(moment, line, value)
                elif value in bad:
                    self.note(line, "only the date, which can't be read; the post is kept")
                    self.dates.add_bad(line, f"{str(value)[:40]!r} isn't a date")
        if self.named_day and None in found:
            self.entry.fields.setdefault("date", "the file's name")
            found = [
                moment or (None if value in bad else self.named_day)
                for moment, value in zip(found, values, strict=True)
            ]
        return found

    def _batches_of(self, posts: _Posts) -> Iterator[pa.RecordBatch]:
        moments = posts.moments
        if self.has_either:
            order = self.order.order or "dmy"
            moments = [getattr(moment, order) if isinstance(moment, Either) else moment for moment in moments]
        if posts.times:
            pairs = zip(moments, posts.times, strict=True)
            moments = [(moment[0], second_of(time)) if moment and time else moment for moment, time in pairs]
        authors = authors_of(posts.authors)
        columns = {
            "text": pc.utf8_trim_whitespace(pa.array(posts.texts, pa.string())),
            "day": pa.array([moment and moment[0] for moment in moments], pa.int32()).view(pa.date32()),
            "community": pa.array(posts.communities, pa.string()),
            "second": pa.array([moment and moment[1] for moment in moments], pa.int32()),
            "id": ids_of(posts.ids, authors),
            "author": authors,
            PRIVATE: pa.array(posts.private, pa.bool_()),
        }
        batch = pa.record_batch(columns)
        batch = self.selection.keep(batch, pc.not_equal(batch["text"], ""), "empty")
        batch = self.selection.keep(batch, pc.invert(pc.match_substring_regex(batch["text"], REMOVED)), "deleted")
        batch = self.selection.apply(batch)
        self.entry.posts += len(batch)
        self.report.private_posts += batch[PRIVATE].true_count
        yield from _bounded(batch.select(SCHEMA.names))


def _bounded(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    if batch["text"].nbytes > BATCH_BYTES and len(batch) > 1:
        yield from _bounded(batch[: len(batch) // 2])
        yield from _bounded(batch[len(batch) // 2 :])
    elif len(batch):
        yield batch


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
