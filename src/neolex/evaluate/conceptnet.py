"""ConceptNet's English RelatedTo edges, from the user's copy of the assertions dump."""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from neolex.errors import InputError
from neolex.storage.atomic import replacing
from neolex.storage.database import ReadOnly
from neolex.tables.files import open_input

# A node may go on with a part of speech and a sense: /c/en/test/n/wikt/en_1.
_EDGE = re.compile(r"\t/r/RelatedTo\t/c/en/([^/\t\n]+)[^\t\n]*\t/c/en/([^/\t\n]+)")


def related_words(dump: Path, words: Iterable[str]) -> dict[str, set[str]]:
    """What each word is related to, in either direction. The dump is indexed when first used."""
    index = index_path(dump)
    if not index.exists():
        _make_index(dump, index)
    edges = ReadOnly(index)
    return {word: {other for (other,) in edges.rows("SELECT other FROM edges WHERE word = ?", word)} for word in words}


def index_path(dump: Path) -> Path:
    """In the user's cache folder, under a name that changes when the dump does."""
    if not dump.is_file():
        raise InputError("there is no such file; give ConceptNet's assertions.csv or assertions.csv.gz", dump)
    status = dump.stat()
    name = sha256(repr((str(dump.resolve()), status.st_size, status.st_mtime_ns)).encode()).hexdigest()[:16]
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "neolex" / f"conceptnet-{name}.sqlite"


def _make_index(dump: Path, index: Path) -> None:
    index.parent.mkdir(parents=True, exist_ok=True)
    with replacing(index, "wb") as draft, closing(sqlite3.connect(draft.name)) as database, database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("CREATE TABLE edges (word TEXT, other TEXT, PRIMARY KEY (word, other)) WITHOUT ROWID")
        if database.executemany("INSERT OR IGNORE INTO edges VALUES (?, ?)", _edges(dump)).rowcount < 1:
            raise InputError("there is no English RelatedTo edge here; give ConceptNet's assertions dump", dump)


def _edges(dump: Path) -> Iterator[tuple[str, str]]:
    with open_input(dump) as file:
        for block in file.blocks():
            for edge in _EDGE.findall(block):
                start, end = (node.replace("_", " ").encode(errors="replace").decode() for node in edge)
                yield from ((start, end), (end, start))
