"""Everything that is known about format 1, which neolex 0.1 wrote.

Such a model opens as it lies, so it may be read-only. Its parts are those of format 2, but for the store: it has a few
posts as examples, and an archive of token ids without repeated text. An update turns the two into a store.
"""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from neolex.errors import ModelError
from neolex.storage.database import ReadOnly

if TYPE_CHECKING:
    import numpy as np

_NO_DATE = -(2**31)
_TITLE, _UPPER = 1, 2
_STAND_INS = {"<url>": "https://example.org", "<user>": "@user"}
_STOPS = (".", "!", "?")


def migrate_manifest(stored: dict[str, Any]) -> dict[str, Any]:
    """A manifest of any format as one of the newest. Every field of format 1 means what it did."""
    return stored | {"format_version": 2}


class KeptPost(NamedTuple):
    number: int
    text: str
    day: int | None
    community: str | None


class KeptPosts:
    """The posts that were chosen as examples, and for audits."""

    _COLUMNS = "SELECT id, text, day, community FROM posts"

    def __init__(self, file: Path) -> None:
        self._database = ReadOnly(file)

    @classmethod
    def open(cls, parts: Path) -> KeptPosts | None:
        file = parts / "examples" / "examples.sqlite"
        return cls(file) if file.exists() else None

    def showing(self, word: str) -> list[int]:
        rows = self._database.rows("SELECT posts FROM uses WHERE word = ?", word)
        return [int(post) for (posts,) in rows for post in posts.split()]

    def at(self, posts: Iterable[int]) -> list[KeptPost]:
        return [found for post in posts for found in self._select("WHERE id = ?", int(post))]

    def between(self, first: int, stop: int) -> list[KeptPost]:
        return self._select("WHERE id >= ? AND id < ?", first, stop)

    def random(self) -> list[KeptPost]:
        return self._select("WHERE random > 0 ORDER BY random")

    def _select(self, condition: str, *values: int) -> list[KeptPost]:
        return list(map(KeptPost._make, self._database.rows(f"{self._COLUMNS} {condition}", *values)))


class ArchivedPost(NamedTuple):
    text: str
    rebuilt: bool  # from its tokens, because its text wasn't kept
    day: int | None
    community: str | None
    digest: int  # of the text as it was read, and the day
    private: bool


class Archive:
    """All the posts of a model that could be updated."""

    def __init__(self, parts: Path) -> None:
        self._parts = parts

    @classmethod
    def open(cls, parts: Path) -> Archive | None:
        return cls(parts) if (parts / "archive").is_dir() else None

    def __iter__(self) -> Iterator[list[ArchivedPost]]:
        """Some tens of thousands of posts at a time."""
        import numpy as np

        summary = json.loads(self._bytes("corpus.json"))
        keys = ["\n", *self._bytes("keys").decode().split("\n")[:-1]]
        words = [keys[number] for number in self._array("order").tolist()]
        names = [*summary["communities"], None]
        for number, first in enumerate(summary["first_posts"]):
            shard = f"{number:05}"
            ids = np.ascontiguousarray(self._array(f"{shard}.ids").T).view("<i4").ravel()  # stored a byte at a time
            case, starts = self._array(f"{shard}.case"), self._array(f"{shard}.starts").tolist()
            texts, posts = self._texts(shard, first, len(starts) - 1), []
            columns = (self._array(f"{shard}.{name}").tolist() for name in ("days", "communities", "digests", "show"))
            for post, (text, day, community, digest, public) in enumerate(zip(texts, *columns, strict=True)):
                rebuilt = text is None
                if text is None:
                    tokens = slice(starts[post], starts[post + 1])
                    text = _rebuilt([words[word] for word in ids[tokens].tolist()], case[tokens].tolist())
                known_day = None if day == _NO_DATE else day
                posts.append(ArchivedPost(text, rebuilt, known_day, names[community], digest, not public))
            yield posts

    def _texts(self, shard: str, first: int, posts: int) -> list[str | None]:
        """Every post's with --keep-corpus, and otherwise only the examples'."""
        import pyarrow as pa

        if (whole := self._parts / "corpus" / shard / "texts.arrow").exists():
            with pa.OSFile(os.fsencode(whole)) as file:
                return pa.ipc.open_file(file).get_batch(0).column(0).to_pylist()
        examples = KeptPosts.open(self._parts)
        kept = {post.number: post.text for post in examples.between(first, first + posts)} if examples else {}
        return [kept.get(first + post) for post in range(posts)]

    def _array(self, name: str) -> np.ndarray:
        import numpy as np

        return np.load(io.BytesIO(self._bytes(name)))

    def _bytes(self, name: str) -> bytes:
        import zstandard

        try:
            return zstandard.decompress((self._parts / "archive" / f"{name}.zst").read_bytes())
        except (zstandard.ZstdError, FileNotFoundError) as error:
            cause = "the model's archive is damaged; build it again from all its posts, which keeps its reviews"
            raise ModelError(f"{self._parts.parent}: {cause}") from error


def _rebuilt(keys: list[str], cases: list[int]) -> str:
    """A text that has these tokens. A line break follows every sentence among them, and is implied by a stop."""
    pieces: list[str] = []
    for key, case in zip(keys, cases, strict=True):
        if key in _STAND_INS:
            pieces.append(_STAND_INS[key])
        elif key == "\n":
            if pieces and pieces[-1] not in _STOPS:
                pieces.append(key)
        else:
            pieces.append(key.capitalize() if case == _TITLE else key.upper() if case == _UPPER else key)
    return " ".join(pieces).replace(" \n ", "\n").strip()
