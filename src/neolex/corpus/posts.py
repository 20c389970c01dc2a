"""The store: a model's posts, held once, and where every token stands in them.

docs/reference/models.md has the format.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np

from neolex.corpus.blocks import Strings, mapped
from neolex.corpus.index import Segment
from neolex.corpus.periods import UNDATED, Calendar, day_of
from neolex.corpus.query import Query, Slot, every_token
from neolex.corpus.store import NO_DATE
from neolex.corpus.words import Words
from neolex.errors import InputError
from neolex.posts.communities import Communities

POSTS = "posts"
"""The store's folder among a model's parts."""

NONE = -1
"""Stands for no community, author or time of day."""

ODD_LENGTH, FOREIGN, REPEATS, REBUILT = 1, 2, 4, 8
"""A post's flaws as an example, the worst highest. REPEATS covers quotations and code too.

A REBUILT post was put together again from the tokens that a format 1 model kept, so it isn't what was written.
"""

BLANKS = {"days": NO_DATE, "seconds": NONE, "communities": NONE, "authors": NONE, "digests": 0}
"""A column in which no post has a value isn't stored."""

_REMEMBERED_QUERIES = 2048
_REMEMBERED_USES = 4096  # of one query, so that all of them fit in 64 MB

When = date | str | int | None


@dataclass(frozen=True)
class Tokens:
    """The token ids of some posts in a row. Post `first_post + n` is ids[starts[n] : starts[n + 1]], and ends in 0."""

    first_post: int
    ids: np.ndarray
    starts: np.ndarray


class Posts:
    """A model's posts, numbered in the order in which they were read. Each array has an item for each post.

    Attributes:
        sizes (np.ndarray): Its length in words.
        days (np.ndarray): Its day, counted from 1970.
        seconds (np.ndarray): Its second of the day, in UTC, or -1 if that isn't known.
        communities (np.ndarray): Its community's number in `named.names`, or -1 for none.
        authors (np.ndarray): A number that stands for its writer, or -1 if that isn't known.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        summary = json.loads((folder / "posts.json").read_bytes())
        self.calendar = Calendar.from_summary(summary)
        self.words = Words(folder)
        self.starts = mapped(folder / "starts.npy")  # each post's first token, then the number of tokens
        self.sizes = mapped(folder / "sizes.npy")
        self.flaws = mapped(folder / "flaws.npy")
        self.days = self._column("days")
        self.seconds = self._column("seconds")
        self.communities = self._column("communities")
        self.authors = self._column("authors")
        self.digests = self._column("digests")  # by which a format 1 model knew its posts
        self.has_authors = (folder / "authors.npy").exists()
        self.text_blocks = Strings(folder / "texts")
        self.id_blocks = Strings(folder / "ids") if (folder / "ids.zst").exists() else None
        self._first_posts: list[int] = summary["segments"]
        bounds = self.starts[[*self._first_posts, len(self)]].tolist()
        self._segments = [
            (start, Segment(folder / f"index-{number}", stop - start))
            for number, (start, stop) in enumerate(zip(bounds, bounds[1:], strict=False))
        ]
        self._found: dict[tuple[Slot, ...], np.ndarray] = {}

    def _column(self, name: str) -> np.ndarray:
        path = self.folder / f"{name}.npy"
        return mapped(path) if path.exists() else np.broadcast_to(np.int32(BLANKS[name]), len(self))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def named(self) -> Communities:
        return Communities(json.loads((self.folder / "communities.json").read_bytes()))

    @cached_property
    def community_words(self) -> np.ndarray:
        return np.bincount(self.communities + 1, self.sizes, len(self.named.names) + 1)[1:]

    # Posts

    def texts(self, posts: Sequence[int] | np.ndarray) -> list[str]:
        """The texts of the posts with these numbers."""
        return self.text_blocks.take(np.asarray(posts).tolist())

    def ids(self, posts: Sequence[int] | np.ndarray) -> list[str | None]:
        """The ids or links that the source gave these posts."""
        if self.id_blocks is None:
            return [None] * len(posts)
        return [found or None for found in self.id_blocks.take(np.asarray(posts).tolist())]

    def keys(self, posts: Sequence[int] | np.ndarray) -> list[list[str]]:
        """These posts' tokens. Beyond some thousands of posts, `tokens` is quicker."""
        return [[key for _, _, key, _ in every_token(text)] for text in self.texts(posts)]

    def tokens(self) -> Iterator[Tokens]:
        """A pass over all token ids, some millions at a time. They number `words`."""
        bounds = [*self._first_posts, len(self)]
        for (start, segment), first, stop in zip(self._segments, bounds, bounds[1:], strict=False):
            yield Tokens(first, segment.ids(), self.starts[first : stop + 1] - start)

    def tokens_of(self, chosen: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """A pass over the token ids of the posts that are marked, with each token's post."""
        bounds = [*self._first_posts, len(self)]
        for (_, segment), first, stop in zip(self._segments, bounds, bounds[1:], strict=False):
            own, lengths = chosen[first:stop], np.diff(self.starts[first : stop + 1])
            if own.any():
                posts = (first + np.flatnonzero(own)).astype(np.int32)
                yield segment.ids(np.repeat(own, lengths)), np.repeat(posts, lengths[own])

    def periods(self, posts: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The period of the calendar that each of these dated posts falls in."""
        return self.calendar.period_of(self.calendar.moments(self.days[posts], self.seconds[posts]))

    def within(
        self,
        community: str | Sequence[str] | None = None,
        since: When = None,
        until: When = None,
        posts: np.ndarray | slice = slice(None),
    ) -> np.ndarray:
        """Whether each post, or each of `posts`, is from one of these communities and between these dates."""
        days = self.days[posts]
        kept = np.ones(len(days), bool)
        if community:
            kept = np.isin(self.communities[posts], self.named.numbers(community))
        if not since and not until:
            return kept
        first, last = day_of(since) if since else NO_DATE + 1, day_of(until or date.max, last=True)
        if first > last:
            raise InputError(f"since ({since}) is after until ({until}); give the earlier date as since")
        if not len(self.calendar):
            raise InputError(UNDATED)
        return kept & (days >= first) & (days <= last)

    # Terms

    def count(self, term: str) -> int:
        """The uses of a word, phrase, hashtag or emoji."""
        word = self.words.id_of(term)
        return len(self.find(Query.literal(term))) if word is None else int(self.words.counts[word])

    def find(self, query: Query) -> np.ndarray:
        """Where each use starts among all the tokens, in order.

        Short answers are remembered, since an entry's count, trend, communities and examples each ask for its uses.
        """
        found = self._found.get(query.slots)
        if found is None:
            found = self._find(query)
            found.flags.writeable = False
            if len(self._found) >= _REMEMBERED_QUERIES:
                self._found.clear()
            if len(found) <= _REMEMBERED_USES:
                self._found[query.slots] = found
        return found

    def _find(self, query: Query) -> np.ndarray:
        slots = [self.words.ids(slot) for slot in query.slots]
        if not slots or not all(map(len, slots)):
            return np.zeros(0, np.int64)
        rarest, *others = sorted(range(len(slots)), key=lambda slot: self.words.counts[slots[slot]].sum())
        found = []
        for start, segment in self._segments:
            positions = segment.positions(slots[rarest]) - rarest
            positions = positions[(positions >= 0) & (positions + len(slots) <= segment.tokens)]
            for slot in others:
                if len(positions):
                    positions = positions[self._stand_at(segment, slots[slot], positions + slot)]
            found.append(start + positions)
        return np.concatenate(found)

    def _stand_at(self, segment: Segment, words: np.ndarray, positions: np.ndarray) -> np.ndarray:
        if 2 * self.words.counts[words].sum() <= self.starts[-1]:
            return segment.holds(words, positions)
        return ~segment.holds(np.delete(np.arange(len(self.words)), words), positions)  # as for a lone star

    def find_first(self, word: int, limit: int) -> np.ndarray:
        """The first items of `find` for one word, without reading the rest."""
        found = np.zeros(0, np.int64)
        for start, segment in self._segments:
            if len(found) < limit:
                found = np.append(found, start + segment.first_positions(word, limit - len(found)))
        return found

    def posts_at(self, positions: np.ndarray) -> np.ndarray:
        return self.starts.searchsorted(positions.astype(self.starts.dtype), "right") - 1
