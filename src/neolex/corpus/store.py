"""A corpus on disk: token ids in shards, each small enough to work on in memory."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from neolex.corpus.vocabulary import END, Vocabulary
from neolex.text.case import LOWER, MIXED, TITLE, UPPER

if TYPE_CHECKING:
    import pyarrow as pa

__all__ = ["END", "LOWER", "MIXED", "NO_DATE", "TITLE", "UPPER", "Corpus", "Shard"]

NO_DATE = -(2**31)


@dataclass(frozen=True)
class Shard:
    """Each array is mapped anew when asked for, so a pass over the corpus holds one shard's pages at a time."""

    folder: Path
    first_post: int

    def _array(self, name: str) -> np.ndarray:
        return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))

    def save(self, **arrays: np.ndarray) -> None:
        for name, array in arrays.items():
            (self.folder / f"{name}.npy").unlink(missing_ok=True)  # a map of the old file stays valid
            np.save(self.folder / f"{name}.npy", array)

    @property
    def ids(self) -> np.ndarray:
        return self._array("ids")

    @property
    def case(self) -> np.ndarray:
        return self._array("case")

    @property
    def starts(self) -> np.ndarray:
        """Post p is ids[starts[p] : starts[p + 1]], which is empty if all of it was repeated text."""
        return self._array("starts")

    @property
    def days(self) -> np.ndarray:
        return self._array("days")

    @property
    def communities(self) -> np.ndarray:
        return self._array("communities")

    @property
    def foreign(self) -> np.ndarray:
        return self._array("foreign")

    @property
    def show(self) -> np.ndarray:
        """Whether each post may be shown as an example."""
        return self._array("show")

    @property
    def digests(self) -> np.ndarray:
        """A hash of each post's text and day."""
        return self._array("digests")

    def save_texts(self, texts: pa.Array) -> None:
        import pyarrow as pa

        self.folder.mkdir(exist_ok=True)
        batch = pa.record_batch({"text": texts})
        with pa.ipc.new_file(str(self.folder / "texts.arrow"), batch.schema) as file:
            file.write_batch(batch)

    def texts(self) -> pa.Array:
        """After an update, the earlier posts that weren't kept as examples are null."""
        import pyarrow as pa

        with pa.ipc.open_file(pa.memory_map(str(self.folder / "texts.arrow"))) as file:
            return file.get_batch(0).column(0)


@dataclass(frozen=True, eq=False)
class Corpus:
    folder: Path
    vocabulary: Vocabulary
    communities: list[str]
    shards: list[Shard]
    posts: int
    tokens: int  # without END
    repeated_tokens: int
    foreign_posts: int
    hidden_posts: int = 0  # private ones, which are counted and never shown
    textless_posts: int = 0

    @classmethod
    def load(cls, folder: Path) -> Corpus:
        folder = Path(folder).absolute()
        summary = json.loads((folder / "corpus.json").read_text())
        shards = [Shard(folder / f"{number:05}", first) for number, first in enumerate(summary.pop("first_posts"))]
        return cls(folder, Vocabulary.load(folder / "vocabulary"), shards=shards, **summary)

    def locate(self, posts: Sequence[int] | np.ndarray) -> Iterator[tuple[Shard, np.ndarray]]:
        """The shards that hold these posts, each with the posts' rising numbers within it."""
        wanted = np.unique(np.asarray(posts, np.int64))
        cuts = wanted.searchsorted([shard.first_post for shard in self.shards[1:]])
        for shard, found in zip(self.shards, np.split(wanted, cuts), strict=False):
            if len(found):
                yield shard, found - shard.first_post

    def text(self, post: int) -> str:
        [(shard, local)] = self.locate([post])
        return shard.texts()[int(local[0])].as_py()
