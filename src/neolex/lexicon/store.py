"""The entries that a build found, in SQLite."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import msgspec

from neolex.meanings.meaning import Meaning
from neolex.storage.database import ReadOnly

_FILE = "lexicon.sqlite"
_MEANINGS = msgspec.json.Decoder(tuple[Meaning, ...])
_ROWS_FOR = "SELECT {0}.* FROM json_each(?) CROSS JOIN {0} ON word = value"


class Record(NamedTuple):
    """A row of schema.sql's `entries`."""

    word: str
    uses: int
    category: str
    reason: str
    listed: float
    informal: float
    headword: str
    keyness: float
    packed_meanings: str = "[]"

    @property
    def meanings(self) -> tuple[Meaning, ...]:
        return _MEANINGS.decode(self.packed_meanings)


def pack(meanings: Iterable[Meaning]) -> str:
    return msgspec.json.encode(list(meanings)).decode()


class Store:
    def __init__(self, folder: Path) -> None:
        self._database = ReadOnly(folder / _FILE)

    @classmethod
    def write(cls, folder: Path, records: Iterable[Record], counts: Iterable[tuple[str, int, int]]) -> Store:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(folder / _FILE)) as database:
            database.executescript((Path(__file__).parent / "schema.sql").read_text())
            with database:
                database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", sorted(records))
                database.executemany("INSERT INTO counts VALUES (?, ?, ?)", sorted(counts))
        return cls(folder)

    def all(self) -> list[Record]:
        return list(map(Record._make, self._database.rows("SELECT * FROM entries")))

    def categories(self) -> dict[str, str]:
        return dict(self._database.rows("SELECT word, category FROM entries"))

    def records(self, words: Iterable[str]) -> dict[str, Record]:
        rows = self._database.rows(_ROWS_FOR.format("entries"), json.dumps(list(words)))
        return {row[0]: Record._make(row) for row in rows}

    def counts(self, words: Iterable[str]) -> dict[str, tuple[int, int]]:
        """Each word's uses in all posts and in English ones."""
        rows = self._database.rows(_ROWS_FOR.format("counts"), json.dumps(list(words)))
        return {word: (count, english) for word, count, english in rows}

    def forms(self, headword: str) -> dict[str, int]:
        """The words under a headword with their uses, commonest first."""
        query = "SELECT word, count FROM entries WHERE headword = ? ORDER BY count DESC, word"
        return dict(self._database.rows(query, headword))
