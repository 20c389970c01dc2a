"""The corpus that a build learns from: token ids in shards, each small enough to work on in memory.

It is scaffolding. The model keeps the posts in its store, from which `corpus.build.stored_corpus` makes this again.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from neolex.corpus.blocks import mapped
from neolex.corpus.periods import Calendar, hours_of
from neolex.corpus.totals import Counts, add_up
from neolex.corpus.vocabulary import END, Vocabulary, WholeVocabulary
from neolex.text.case import LOWER, MIXED, TITLE, UPPER

if TYPE_CHECKING:
    import pyarrow as pa

__all__ = ["END", "LOWER", "MIXED", "NO_DATE", "READABLE", "TITLE", "UPPER", "Corpus", "Shard"]

NO_DATE = -(2**31)

READABLE = (8, 60)
"""Tokens. A shorter post shows little of a word's meaning, and a longer one buries it."""


@dataclass(frozen=True)
class Shard:
    """Each array is mapped anew when asked for, so a pass over the corpus holds one shard's pages at a time."""

    folder: Path
    first_post: int
    is_whole: bool = False

    def __len__(self) -> int:
        return len(self.days)

    def _array(self, name: str) -> np.ndarray:
        return mapped(self.folder / f"{name}.npy")

    def save(self, **arrays: np.ndarray) -> None:
        for name, array in arrays.items():
            (self.folder / f"{name}.npy").unlink(missing_ok=True)  # a map of the old file stays valid
            np.save(self.folder / f"{name}.npy", array)

    @property
    def whole(self) -> Shard:
        """The same posts with their repeated text, quotations and code, for counting. END closes each line."""
        return Shard(self.folder, self.first_post, is_whole=True)

    @property
    def ids(self) -> np.ndarray:
        return self._array("whole_ids" if self.is_whole else "ids")

    @property
    def case(self) -> np.ndarray:
        return self._array("case")

    @property
    def starts(self) -> np.ndarray:
        """Post p is ids[starts[p] : starts[p + 1]], which is empty if all of it was repeated text."""
        return self._array("whole_starts" if self.is_whole else "starts")

    @property
    def sizes(self) -> np.ndarray:
        """The words in each whole post."""
        return self._array("sizes")

    @property
    def days(self) -> np.ndarray:
        return self._array("days")

    @property
    def seconds(self) -> np.ndarray:
        return self.posts()["second"].to_numpy().copy()

    @property
    def authors(self) -> np.ndarray:
        return self.posts()["author"].to_numpy().copy()

    @property
    def communities(self) -> np.ndarray:
        return self._array("communities")

    @property
    def foreign(self) -> np.ndarray:
        return self._array("foreign")

    def save_posts(self, posts: pa.RecordBatch) -> None:
        import pyarrow as pa

        self.folder.mkdir(exist_ok=True)
        with open(self.folder / "texts.arrow", "wb") as sink, pa.ipc.new_file(sink, posts.schema) as file:
            file.write_batch(posts)

    def posts(self) -> pa.RecordBatch:
        """As `corpus.intake` admitted them."""
        import pyarrow as pa

        with pa.memory_map(os.fsencode(self.folder / "texts.arrow")) as data, pa.ipc.open_file(data) as file:
            return file.get_batch(0)

    def texts(self) -> pa.Array:
        return self.posts()["text"]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Repeated text counts once here, and quotations and code don't count, but for what is called whole."""

    folder: Path
    vocabulary: Vocabulary
    communities: list[str]
    shards: list[Shard]
    posts: int
    tokens: int  # without END
    repeated_tokens: int
    foreign_posts: int

    @classmethod
    def load(cls, folder: Path) -> Corpus:
        folder = Path(folder).absolute()
        summary = json.loads((folder / "corpus.json").read_text())
        shards = [Shard(folder / f"{number:05}", first) for number, first in enumerate(summary["first_posts"])]
        sizes = (summary[name] for name in ("posts", "tokens", "repeated_tokens", "foreign_posts"))
        return cls(folder, Vocabulary.load(folder / "vocabulary"), summary["communities"], shards, *sizes)

    @cached_property
    def whole(self) -> WholeVocabulary:
        return WholeVocabulary.load(self.folder / "vocabulary", self.vocabulary)

    @cached_property
    def calendar(self) -> Calendar:
        """The periods, with the words of their whole posts."""
        hours, sizes = add_up([(np.zeros(0, np.int64), np.zeros((0, 2))), *map(_hour_sizes, self.shards)])
        return Calendar.of_timed(hours, *sizes.T)

    @cached_property
    def largest_first(self) -> np.ndarray:
        """The numbers of the communities, by the words of their whole posts."""
        words = np.zeros(len(self.communities) + 1)
        for shard in self.shards:
            words += np.bincount(shard.communities + 1, shard.sizes, len(words))
        return np.argsort(-words[1:], kind="stable")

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


def _hour_sizes(shard: Shard) -> Counts:
    """The shard's posts and words in each hour."""
    sizes, days = shard.sizes, shard.days
    dated = (days != NO_DATE) & (sizes > 0)
    hours, hour, posts = np.unique(hours_of(days, shard.seconds)[dated], return_inverse=True, return_counts=True)
    return hours, np.column_stack([posts, np.bincount(hour, sizes[dated])])
