"""The posts that a model keeps, to show words in use."""

from __future__ import annotations

import datetime
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from neolex.corpus.store import NO_DATE, Corpus
from neolex.storage.database import ReadOnly
from neolex.text.tokens import find_keys, without_handles

_EPOCH = datetime.date(1970, 1, 1)
_REACH = 200  # characters shown on each side of a word

_SCHEMA = """
CREATE TABLE posts (id INTEGER PRIMARY KEY, text TEXT NOT NULL, day INTEGER, community TEXT, random INTEGER NOT NULL);
CREATE TABLE uses (word TEXT PRIMARY KEY, posts TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX random_posts ON posts (random) WHERE random > 0;
"""


class Example(str):
    """A post, or the part of a long one around a word, which is example[example.start : example.end]."""

    start: int
    end: int
    date: datetime.date | None
    community: str | None

    def __new__(
        cls, text: str, start: int = 0, end: int = 0, date: datetime.date | None = None, community: str | None = None
    ) -> Example:
        example = super().__new__(cls, text)
        example.start, example.end, example.date, example.community = start, end, date, community
        return example

    @property
    def text(self) -> str:
        return str(self)

    def as_dict(self) -> dict[str, object]:
        date = self.date and self.date.isoformat()
        return {"text": self.text, "start": self.start, "end": self.end, "date": date, "community": self.community}


class Examples:
    """Empty in a model built without examples."""

    def __init__(self, folder: Path) -> None:
        self._database = ReadOnly(folder / "examples.sqlite")

    def of(self, word: str, limit: int | None = None) -> list[Example]:
        """Uses of a word or phrase, the most telling first."""
        found = self._database.rows("SELECT posts FROM uses WHERE word = ?", word)
        return self.at(map(int, found[0][0].split()[:limit]), word) if found else []

    def at(self, posts: Iterable[int], word: str) -> list[Example]:
        """The word's use in each of these posts that the model keeps."""
        query = "SELECT text, day, community FROM posts WHERE id = ?"
        found = (_example(word, *row) for post in posts for row in self._database.rows(query, int(post)))
        return [example for example in found if example]

    def random(self) -> dict[int, Example]:
        """A uniform sample of whole posts by number, in shuffled order, for estimating recall."""
        rows = self._database.rows("SELECT id, text, day, community FROM posts WHERE random > 0 ORDER BY random")
        return {post: Example(text, 0, 0, _date(day), community) for post, text, day, community in rows}


def save_examples(
    corpus: Corpus, uses: Mapping[str, Sequence[int]], random: Sequence[int], others: Iterable[int], folder: Path
) -> None:
    """Keep the posts that show each word, a random sample, and others that later stages point to."""
    place = {post: rank for rank, post in enumerate(random, 1)}
    wanted = [*random, *others, *(post for posts in uses.values() for post in posts)]
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "examples.sqlite")) as database, database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO uses VALUES (?, ?)", ((w, " ".join(map(str, p))) for w, p in uses.items()))
        names = [*corpus.communities, None]
        for shard, local in corpus.locate(wanted):
            local = local[shard.show[local]]
            columns = (local + shard.first_post, shard.days[local], shard.communities[local])
            rows = zip(shard.texts().take(local).to_pylist(), *(column.tolist() for column in columns), strict=True)
            database.executemany(
                "INSERT INTO posts VALUES (?, ?, ?, ?, ?)",
                (
                    (post, without_handles(text), None if day == NO_DATE else day, names[where], place.get(post, 0))
                    for text, post, day, where in rows
                ),
            )


def _date(day: int | None) -> datetime.date | None:
    return None if day is None else _EPOCH + datetime.timedelta(day)


def _example(word: str, text: str, day: int | None, community: str | None) -> Example | None:
    if not (span := find_keys(text, word.split(" "))):
        return None
    start, end = span
    left = text.find(" ", start - _REACH, start) + 1 or start if start > _REACH else 0
    right = max(text.rfind(" ", end, end + _REACH), end) if len(text) > end + _REACH else len(text)
    before = "… " * (left > 0) + text[left:start]
    shown = before + text[start:right] + " …" * (right < len(text))
    return Example(shown, len(before), len(before) + end - start, _date(day), community)
