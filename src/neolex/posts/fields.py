"""Which fields of a file hold the text, the date and the community."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from neolex.errors import InputError
from neolex.posts.dates import moment_of
from neolex.posts.layout import UNKNOWN, FieldPath, Layout, is_empty
from neolex.posts.platforms import ANY_DELETED, ANY_PRIVATE, NOTICES, OTHER, PLATFORMS, Platform, is_record
from neolex.settings import Settings
from neolex.tables.grids import HeaderScore, label

_KINDS_OF_POST = "tweet comment post message review status reply response"
TEXT_NAMES = frozenset(
    f"text fulltext rawtext body selftext content rawcontent sentence utterance caption msg {_KINDS_OF_POST}".split()
    + [kind + part for kind in _KINDS_OF_POST.split() for part in ("s", "text", "body", "content")]
)
DATE_NAMES = ("createdutc", "createdat", "created", "date", "timestamp", "datetime", "publishedat", "published", "time")
COMMUNITY_NAMES = ("community", "subreddit", "channel", "channelname", "forum", "board", "group")
ID_NAMES = ("id", "idstr", "postid", "commentid", "messageid", "tweetid", "statusid", "permalink", "url", "link")
AUTHOR_NAMES = ("author", "authorname", "username", "screenname", "user", "sender", "speaker", "authorid", "userid")
HAS_TEXT = 4
"""The least score of a header that names the text column."""

NO_FIELD = "none"
"""Given as the date or community field, reads the file without one."""

INDEX = "index"
"""The field that holds a data frame's index."""

_PARTS = ("text", "date", "community", "id", "author")
_NEVER_TEXT = re.compile("^(index|from|to|source|bio)$|(name|agent|location|label|author|user|sender|speaker)$")
_DATE_LIKE = re.compile(r"^date|date$|time(stamp)?$|^created|^posted|^published|^sent(at|on)?$|^(day|when|month|year)$")
_ANOTHER_DATE = re.compile("user|author|account|birth|retriev|updat|edit|scrape|collect|export|join|modif|candidate")
_DURATION = re.compile(r"\d{1,7}(\.\d+)?")
_SAMPLE_RECORDS = 300
_MOST_FIELDS = 1000  # with more, the keys are data rather than names
_DEPTH = 10  # of the fields that are looked for; one that the user names may lie deeper
_TURNS = 10_000  # a date as a number is more than this, unless it is only a year
_PROSE_SHARE = 0.3  # of values with a space between two words; ids, names and labels have next to none
PROSE = re.compile(r"[^\W\d]\S*\s+\S*[^\W\d]")


def header_score(settings: Settings) -> HeaderScore:
    """Rates a row as the header of a table of posts. The text column counts for more than the others together."""
    text = {label(settings.text_field)} if settings.text_field else TEXT_NAMES
    dates = {*DATE_NAMES, label(settings.date_field or "date")}
    communities = {*COMMUNITY_NAMES, label(settings.community_field or "community")}

    def score(labels: set[str]) -> int:
        others = sum(not labels.isdisjoint(names) for names in (dates, communities, {"id"}))
        if not labels.isdisjoint(text):
            return HAS_TEXT + others
        return others if others > 1 else 0

    return score


def is_text_name(name: object) -> bool:
    return label(name).rstrip("0123456789") in TEXT_NAMES


def is_field_name(name: object) -> bool:
    return is_text_name(name) or label(name) in (*DATE_NAMES, *COMMUNITY_NAMES, *ID_NAMES, *AUTHOR_NAMES, "title")


class Layouts:
    """A file's layout, looked at again when new fields turn up, since dumps change over the years."""

    def __init__(self, settings: Settings, file: str, alone: bool = True, log: Platform | None = None) -> None:
        self.settings, self.file, self.alone, self.log = settings, file, alone, log
        self.layout, self.keys = UNKNOWN, dict[Any, None]()

    def of(self, records: list[dict[Any, Any]], keys: set[Any]) -> Layout:
        if self.log and self.layout is UNKNOWN:
            unwanted: dict[str, Any] = {
                part: () for part in _PARTS if getattr(self.settings, f"{part}_field") == NO_FIELD
            }
            self.layout = Layout(replace(self.log, **unwanted), {})
        is_settled = self.layout.platform.name or len(self.keys) > _MOST_FIELDS
        if not (is_settled or keys <= self.keys.keys() or keys <= NOTICES):
            self.keys |= dict.fromkeys(key for record in records for key in record)
            self.layout = _layout_of([*records, self.keys], self.settings, self.file, self.alone)
        return self.layout


def _layout_of(records: list[dict[Any, Any]], settings: Settings, file: str, alone: bool) -> Layout:
    """Recognize the platform, or else choose by the fields' names and values. Doubt is an error."""
    sample, keys = records[:_SAMPLE_RECORDS], set[Any]()
    for record in records:
        if len(sample) < 2 * _SAMPLE_RECORDS and not keys.issuperset(record):
            keys.update(record)
            sample.append(record)
    paths = {label(".".join(map(str, path))): path for path in _paths(sample)}
    chooser = _Chooser(replace(UNKNOWN, paths=paths), sample, file)
    platform = chooser.platform()
    known = bool(platform.name)
    # Among several inputs, a named field is meant for those that need it.
    given = {
        part: chooser.named(name, part)
        for part in _PARTS
        if (name := getattr(settings, f"{part}_field")) and (alone or chooser.find(name) or name == NO_FIELD)
    }
    if "text" in given:
        is_own = label(given["text"][0]) in map(label, platform.text)
        platform = replace(platform, title=(), clean=platform.clean if is_own else OTHER.clean)
    text = given.get("text") or (platform.text if known else chooser.text())
    date = given["date"] if "date" in given else chooser.own_date(platform.date, text)
    communities = [name for name in COMMUNITY_NAMES if name not in platform.author]
    platform = replace(
        platform,
        text=text,
        date=date,
        community=given.get("community", chooser.own(platform.community) or chooser.first_of(communities)),
        id=given.get("id", chooser.own(platform.id) or chooser.first_of(ID_NAMES)),
        author=given.get("author", chooser.own(platform.author) or chooser.first_of(AUTHOR_NAMES)),
        private=platform.private + ANY_PRIVATE,
        deleted=platform.deleted + ANY_DELETED,
    )
    return Layout(platform, paths)


def _paths(values: list[Any], depth: int = _DEPTH) -> Iterator[FieldPath]:
    """Every field that any of the values has. A list's first item stands for them all."""
    members = defaultdict[Any, list[Any]](list)
    for value in values:
        if isinstance(value, dict):
            for key, member in value.items():
                members[key].append(member)
        elif isinstance(value, list) and value:
            members["0"].append(value[0])
    for key, inner in members.items():
        yield (key,)
        if depth > 1:
            yield from ((key, *path) for path in _paths(inner, depth - 1))


class _Chooser:
    def __init__(self, layout: Layout, sample: list[dict[Any, Any]], file: str) -> None:
        self.layout, self.sample, self.file = layout, sample, file
        self.top = [name for name, path in layout.paths.items() if len(path) == 1]

    def values(self, name: str) -> list[Any]:
        return [value for value in self.layout.column(self.sample, [name]) if not is_empty(value)]

    def spelled(self, names: Sequence[str], conjunction: str = "and") -> str:
        *first, last = [repr(name[:40]) for name in self.layout.used(names)[:20]] or ["none"]
        return f"{', '.join(first)} {conjunction} {last}" if first else last

    def platform(self) -> Platform:
        for platform in PLATFORMS:
            if any(all(map(self.has_mark, mark.split("+"))) for mark in platform.marks):
                own = set(map(label, platform.text))
                if not any(is_text_name(name) and name not in own and self.is_prose(name) for name in self.top):
                    return platform
        return OTHER

    def has_mark(self, mark: str) -> bool:
        name, _, opening = mark.partition("=")
        return label(name) in self.layout.paths and (
            not opening or any(str(value).startswith(opening) for value in self.values(name))
        )

    def own(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return names if self.layout.used(names) else ()

    def own_date(self, names: tuple[str, ...], text: tuple[str, ...]) -> tuple[str, ...]:
        """Some ConvoKit corpora number the turns of a conversation where others have Unix times."""
        if not self.own(names):
            return self.date(text)
        values = [value for value in self.layout.column(self.sample, names) if value is not None]
        return () if values and all(isinstance(value, int | float) and value < _TURNS for value in values) else names

    def find(self, name: str) -> str | None:
        """The field's path within a post, without the part that leads to the posts, as `items.` does."""
        parts = name.split(".")
        tails = (".".join(parts[start:]) for start in range(len(parts)))
        return next((tail for tail in tails if label(tail) in self.layout.paths or self.values(tail)), None)

    def named(self, name: str, part: str) -> tuple[str, ...]:
        if found := self.find(name):
            return (found,)
        if label(name) == NO_FIELD and part != "text":
            return ()
        raise InputError(f"--{part}-field is {name!r}, but the fields are {self.spelled(self.top)}", self.file)

    def is_prose(self, name: str) -> bool:
        values = self.values(name)
        prose = sum(isinstance(value, str) and bool(PROSE.search(value[:200])) for value in values)
        return prose > _PROSE_SHARE * len(values) and not self.is_dates(name)

    def is_strings(self, name: str) -> bool:
        return any(isinstance(value, str) for value in self.values(name))

    def is_dates(self, name: str) -> bool:
        values, good = self.values(name)[:20], 0
        for value in values:
            with suppress(ValueError, OverflowError, TypeError):
                moment_of(value)
                good += not (name.endswith("time") and _DURATION.fullmatch(str(value)))
        return 2 * good > len(values)

    def text(self) -> tuple[str, ...]:
        named = [name for name in self.top if is_text_name(name) and not any(map(is_record, self.values(name)))]
        prose = [name for name in self.top if not _NEVER_TEXT.search(name) and self.is_prose(name)]
        sure = [name for name in named if name in prose or name == "text"]
        # A column called "comments" or "status" may hold counts or labels, so prose under another name comes first.
        likely = sure or [name for name in named if name in ("body", "content")] or prose or named
        nested = [name for name, path in self.layout.paths.items() if len(path) > 1 and self.is_strings(name)]
        likely = likely or [name for name in nested if is_text_name(name.rpartition(".")[2]) and ".0" not in name]
        columns = [name for name in self.top if name != INDEX]
        likely = likely or (columns if len(columns) == 1 and not nested else [])
        if not likely:
            choices = self.spelled([*filter(self.is_prose, nested)] or self.top, "or")
            cause = f"no field looks like the posts' text; give --text-field with one of {choices}"
            raise InputError(cause, self.file)
        cells = [self.layout.column(self.sample, [name]) for name in likely]
        if any(sum(not is_empty(value) for value in row) > 1 for row in zip(*cells, strict=True)):
            raise InputError(f"the text could be in {self.spelled(likely, 'or')}; choose with --text-field", self.file)
        return tuple(likely)

    def date(self, text: tuple[str, ...]) -> tuple[str, ...]:
        named = [name for name in DATE_NAMES if name in self.top and self.values(name)]
        if readable := [name for name in named if self.is_dates(name)]:
            return (readable[0],)
        likely = [
            name
            for name in self.top
            if (_DATE_LIKE.search(name) and not _ANOTHER_DATE.search(name) or self.is_written_dates(name))
            and name not in (*text, INDEX)
            and self.is_dates(name)
        ]
        if not likely and INDEX in self.top and self.is_written_dates(INDEX) and self.is_dates(INDEX):
            return (INDEX,)
        if len(likely) > 1:
            cause = f"the date could be in {self.spelled(likely, 'or')}; choose with --date-field, or give it 'none'"
            raise InputError(cause, self.file)
        return tuple(likely or [name for name in named if name != "time"][:1])

    def is_written_dates(self, name: str) -> bool:
        """Under an unknown name, only what can't be a count or an id is taken for a date."""
        written = (
            re.search(r"\d[-/.]\d\d?[-/.]\d|\d\d:\d\d.* \d{4}|^1\d{9}000$", str(value)[:80])
            for value in self.values(name)
        )
        return not _ANOTHER_DATE.search(name) and all(written)

    def first_of(self, names: Sequence[str]) -> tuple[str, ...]:
        for name in (name + inner for name in names for inner in (".username", ".screenname", ".name", "")):
            if name in self.layout.paths and any(not isinstance(value, dict | list) for value in self.values(name)):
                return (name,)
        return ()
