"""The SQLite file that holds people's work, beside the parts that a rebuild replaces.

It keeps SQLite's rollback journal rather than a write-ahead log, so that at rest it is one file, which can be copied
and can be read on a read-only disk. Each use has its own connection, so threads and forked processes share nothing.
"""

from __future__ import annotations

import datetime
import os
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from neolex.errors import InputError, ModelError

FORMAT_VERSION = 2
_APPLICATION = 0x6E6C7872  # "nlxr"
_PATIENCE = 30  # seconds to wait for another writer
_LONGEST_NAME = 80
_UNDOES = 8  # the place of that column among those after a decision's id
_NAME_COLUMNS = {
    "audited_entries": "reviewer",
    "audited_posts": "reviewer",
    "annotations": "annotator",
    "skips": "reviewer",
}
_TABLES = ("decisions", "imports", "withdrawals", *_NAME_COLUMNS)
_NEW_COLUMNS = ("sense", "batch", "definition", "pos", "labels", "uses")  # of decisions, since format 1
_EMPTY_COLUMNS = ", ".join(f"'' AS {column}" for column in _NEW_COLUMNS)
_AS_FORMAT_2 = (
    f"CREATE TEMP VIEW decisions AS SELECT *, {_EMPTY_COLUMNS} FROM main.decisions",
    "CREATE TEMP VIEW imports (id, sheet, edition, reviewer, time) AS SELECT 0, '', '', '', '' LIMIT 0",
    "CREATE TEMP VIEW skips (id, word, reviewer, time) AS SELECT 0, '', '', '' LIMIT 0",
    "CREATE TEMP VIEW withdrawals (id, task, answered, time) AS SELECT 0, '', '', '' LIMIT 0",
)
_STANDING = "time NOT IN (SELECT answered FROM withdrawals WHERE task = ?)"


class Step(NamedTuple):
    """An answer that its giver can take back by its `id`."""

    id: int
    word: str  # empty if it isn't about one word
    summary: str
    time: str


class Logbook:
    def __init__(self, path: Path | None) -> None:
        """None stands for the built-in model's, which is empty and stays so."""
        self.path = path

    def stamp(self) -> tuple[int, ...] | None:
        """Changes when the file does, as finely as the disk keeps time. None if there is no file."""
        try:
            found = os.stat(self.path) if self.path else None
        except FileNotFoundError:
            return None
        return found and (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)

    def rows(self, query: str, *values: object) -> list[Any]:
        if self.stamp() is None:
            return []
        with self._connected("rw") as database:  # a reader rolls back a crashed write, where the disk lets it
            database.execute("BEGIN")
            version = self._version(database)
            if version == 1:  # it is read as it is, since its disk may be read-only
                for statement in _AS_FORMAT_2:
                    database.execute(statement)
            return database.execute(query, values).fetchall() if version else []

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that no other writer overlaps. It is on the disk when the block ends, or not at all."""
        if self.path is None:
            raise InputError("the built-in model can't hold reviews; build a model from your posts, and review that")
        with self._connected("rwc") as database:
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("BEGIN IMMEDIATE")
            version = self._version(database)
            if version == 1:
                for column in _NEW_COLUMNS:
                    database.execute(f"ALTER TABLE decisions ADD COLUMN {column} TEXT NOT NULL DEFAULT ''")
            if version != FORMAT_VERSION:
                for statement in (Path(__file__).parent / "reviews.sql").read_text("utf-8").split(";"):
                    database.execute(statement)
                database.execute(f"PRAGMA application_id = {_APPLICATION}")
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            yield database
            database.execute("COMMIT")

    def add(self, table: str, *values: object) -> None:
        with self.writing() as database:
            add_row(database, table, *values)

    def answers(self, table: str, columns: str) -> list[Any]:
        """These columns of the rows that weren't taken back, oldest first."""
        return self.rows(f"SELECT {columns} FROM {table} WHERE {_STANDING} ORDER BY time, id", table)

    def answers_by(self, name: str, table: str, columns: str) -> list[Any]:
        """Those of one person, newest first."""
        rows = self.answers(table, f"{_NAME_COLUMNS[table]}, {columns}")
        return [row[1:] for row in reversed(rows) if identity(row[0]) == identity(name)]

    def withdraw(self, table: str, name: str, id: int | None = None) -> None:
        """Take back one of a person's own answers, by default the latest."""
        times = [time for number, time in self.answers_by(name, table, "id, time") if id in (None, number)]
        if not times:
            which = "no answer" if id is None else f"no answer numbered {id}"
            raise InputError(f"{person(name)} has {which} to undo; it may be undone already")
        self.add("withdrawals", table, times[0])

    def adopt(self, other: Logbook) -> None:
        """Add the other's rows that this one lacks. An undo goes on pointing at its decision."""
        theirs = {table: other.rows(f"SELECT * FROM {table} ORDER BY id") for table in _TABLES}
        if not any(theirs.values()):
            return
        with self.writing() as database:
            for table, rows in theirs.items():
                known = {row[1:]: row[0] for row in database.execute(f"SELECT * FROM {table}")}
                numbers: dict[int | None, int | None] = {None: None}
                for number, *values in rows:
                    if table == "decisions":
                        values[_UNDOES] = numbers[values[_UNDOES]]
                    adding = f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})"
                    numbers[number] = known.get(tuple(values)) or database.execute(adding, values).lastrowid

    def _version(self, database: sqlite3.Connection) -> int:
        """The file's format, or 0 if it is still empty."""
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        application, version, tables = database.execute(query).fetchone()
        if tables and application != _APPLICATION:
            raise ModelError(f"{self.path}: this file doesn't hold neolex's reviews; move it out of the model")
        if version > FORMAT_VERSION:
            cause = f"a newer neolex wrote these reviews (format {version}; this one reads {FORMAT_VERSION})"
            raise ModelError(f"{self.path}: {cause}; upgrade neolex")
        return version if tables else 0

    @contextmanager
    def _connected(self, mode: str) -> Iterator[sqlite3.Connection]:
        assert self.path is not None
        address = f"{self.path.absolute().as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(address, _PATIENCE, isolation_level=None, uri=True)) as database:
                yield database
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                cause = "another program has the reviews locked; close it and try again"
            elif name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM", "SQLITE_FULL", "SQLITE_IOERR")):
                doing = "saved" if mode == "rwc" else "read"
                cause = f"the reviews can't be {doing} ({error}); the model's folder must be writable and have room"
            else:
                cause = f"the reviews are damaged ({error}); restore this file from a copy, or move it aside"
            raise ModelError(f"{self.path}: {cause}") from None


def add_row(database: sqlite3.Connection, table: str, *values: object) -> str:
    """Append a row and return its time, which is later than any other in the table."""
    (latest,) = database.execute(f"SELECT max(time) FROM {table}").fetchone()
    time = max(now(), _just_after(latest)) if latest else now()
    database.execute(f"INSERT INTO {table} VALUES (NULL, {'?, ' * len(values)}?)", (*values, time))
    return time


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds")


def not_before(latest: str | None, time: str) -> str:
    """This time, or just after the latest one, so that a slow clock can't put a new row behind an old one."""
    return time if latest is None or time >= latest else _just_after(latest)


def _just_after(time: str) -> str:
    return (datetime.datetime.fromisoformat(time) + datetime.timedelta.resolution).isoformat(timespec="microseconds")


def one_line(text: str, what: str, longest: int) -> str:
    """Something that a person typed, with its spacing tidied."""
    tidy = unicodedata.normalize("NFC", " ".join(text.split()))
    if any(unicodedata.category(character) in ("Cc", "Cs") or character in "\ufffe\uffff" for character in tidy):
        raise InputError(f"the {what} {text[:40]!r} holds a control character; remove it")
    if len(tidy) > longest:
        raise InputError(f"the {what} has {len(tidy):,} characters; shorten it to {longest:,}")
    return tidy


def person(name: str) -> str:
    """The name that work is saved under."""
    return one_line(name, "name", _LONGEST_NAME) or "anonymous"


def identity(name: str) -> str:
    """Equal for two ways of typing one person's name, such as "Zoë" and " zoë"."""
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold() or "anonymous"
