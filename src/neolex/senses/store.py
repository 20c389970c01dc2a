"""The senses that a build found, in SQLite. A word with only one sense has no row."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path

import msgspec

from neolex.labels import LISTED
from neolex.meanings.meaning import Meaning
from neolex.senses.deferred import Deferred
from neolex.storage.database import ReadOnly

SENSES = "senses"
"""The folder among a model's parts."""

GENERAL = "general"
"""The key of the sense that is left when the others are taken out."""

_FILE = "senses.sqlite"
_SCHEMA = """
CREATE TABLE senses (word TEXT PRIMARY KEY, senses BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE listed_histories (word TEXT PRIMARY KEY, history BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE local (word TEXT PRIMARY KEY, meanings BLOB NOT NULL) WITHOUT ROWID;
"""
_ROWS_FOR = "SELECT {0}.* FROM json_each(?) CROSS JOIN {0} ON word = value"
_SHARED_POSTS = 3  # a phrase from fewer of a community's posts doesn't ship
_SHARED_CONFIDENCE = 0.5


class StoredSense(msgspec.Struct, frozen=True, omit_defaults=True):
    key: str  # names it among the word's senses, from one build to the next
    category: str
    probability: float  # that it is a coinage, variant or initialism
    count: int
    meanings: tuple[Meaning, ...] | None = None  # None stands for the word's own
    case: str = "any"  # how it is mostly typed: lower, upper, title or any
    cues: tuple[str, ...] = ()  # words that its posts have far more often than others do
    communities: Mapping[str, float] = {}  # its share of the word's uses, in those where it has most, by key
    first_post: int | None = None
    posts: tuple[int, ...] = ()  # examples, the most typical first
    history: bytes = b""  # its records of time and community, as change.records packs them
    members: bytes = b""  # the posts that have it, as senses.members packs them; empty if the model holds none

    @property
    def listed(self) -> bool:
        return self.category in LISTED


class LocalMeaning(msgspec.Struct, frozen=True, array_like=True):
    """What a word may stand for in one community. There are hundreds of thousands, so they are kept short."""

    text: str
    confidence: float
    kind: str
    posts: int  # of the community, in which it is written out

    def meaning(self, community: str) -> Meaning:
        posts = "1 post" if self.posts == 1 else f"{self.posts:,} posts"
        evidence = (
            f"written out in {posts} of {community}" if self.posts else f"weighed against the topics of {community}"
        )
        return Meaning(self.text, self.confidence, self.kind, (evidence,))


Local = Mapping[str, Sequence[LocalMeaning]]
"""A word's meanings, best first, by community key. None at all says that its general meanings are unlikely there."""

_SENSES = msgspec.msgpack.Decoder(tuple[StoredSense, ...])
_LOCAL = msgspec.msgpack.Decoder(dict[str, tuple[LocalMeaning, ...]])


class Senses:
    def __init__(self, folder: Path) -> None:
        self._database = ReadOnly(folder / _FILE)

    @classmethod
    def write(
        cls,
        folder: Path,
        senses: Mapping[str, Sequence[StoredSense]],
        local: Mapping[str, Local],
        listed_histories: Mapping[str, bytes],
    ) -> Senses:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(folder / _FILE)) as database, database:
            database.executescript(_SCHEMA)
            for table, found in (("senses", senses), ("local", local)):
                rows = ((word, msgspec.msgpack.encode(found[word])) for word in sorted(found))
                database.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)
            database.executemany("INSERT INTO listed_histories VALUES (?, ?)", sorted(listed_histories.items()))
        return cls(folder)

    @cached_property
    def split(self) -> dict[str, tuple[StoredSense, ...]]:
        """The words that have several senses. Those of the lexicon proper come first, and then the commonest."""
        return {word: _SENSES.decode(packed) for word, packed in self._database.rows("SELECT * FROM senses")}

    def listed_histories(self) -> dict[str, bytes]:
        """For each word of the lexicon that is also a name or a foreign word, the history of its other senses."""
        return dict(self._database.rows("SELECT * FROM listed_histories"))

    def local(self, words: Iterable[str]) -> dict[str, Local]:
        rows = self._database.rows(_ROWS_FOR.format("local"), json.dumps(list(words)))
        return {word: Deferred(partial(_LOCAL.decode, packed)) for word, packed in rows}

    def all_local(self) -> dict[str, Local]:
        return {word: _LOCAL.decode(packed) for word, packed in self._database.rows("SELECT * FROM local")}

    def save_compact(self, folder: Path, keep: Collection[str]) -> None:
        """Only these words, told apart by case and by cues among them. No post, date or rare phrase is kept."""

        def ships(text: str) -> bool:
            return all(word in keep for word in text.split(" "))

        senses = {
            word: [_compact(sense, number, keep) for number, sense in enumerate(found, 1)]
            for word, found in self.split.items()
            if word in keep
        }
        local: dict[str, dict[str, Sequence[LocalMeaning]]] = {}
        for word, by_community in self.local(keep).items():
            for community, meanings in by_community.items():
                best = meanings[0] if meanings else None
                if best and best.posts >= _SHARED_POSTS and best.confidence >= _SHARED_CONFIDENCE and ships(best.text):
                    local.setdefault(word, {})[community] = [best]
        Senses.write(folder, senses, local, {})


def _compact(sense: StoredSense, number: int, keep: Collection[str]) -> StoredSense:
    meanings = sense.meanings
    if meanings:
        kept = [meaning for meaning in meanings[:1] if all(word in keep for word in meaning.text.split(" "))]
        meanings = tuple(Meaning(meaning.text, meaning.confidence, meaning.kind) for meaning in kept)
    cues = tuple(cue for cue in sense.cues if cue in keep)
    key = sense.key if sense.key in (GENERAL, sense.category) else f"sense {number}"  # any other quotes the posts
    return StoredSense(key, sense.category, sense.probability, sense.count, meanings, sense.case, cues)
