"""Posts that show a term in use."""

from __future__ import annotations

import datetime
from collections.abc import Iterable
from typing import Protocol

import numpy as np

from neolex.corpus.periods import date_of
from neolex.corpus.posts import REBUILT, Posts
from neolex.corpus.query import Query
from neolex.corpus.search import Use, Uses, use_in
from neolex.storage.migrations import KeptPost, KeptPosts
from neolex.text.scrubbing import scrub

MOST_EXAMPLES = 20
RANDOM_POSTS = 1_000

_REACH = 200  # characters shown on each side of a word
_SPARE = 2  # candidates for each example, since some posts are copies of others


class Example(str):
    """A string that holds a post, or the part of a long post that is around a term.

    Attributes:
        start: Where the term starts in the string.
        end: Where it ends.
        date: The day of the post, in UTC, if the source gave one.
        community: Where it was posted, if the source says.
        id: The id or link that the source gave the post.
    """

    start: int
    end: int
    date: datetime.date | None
    community: str | None
    id: str | None

    def __new__(
        cls,
        text: str,
        start: int = 0,
        end: int = 0,
        date: datetime.date | None = None,
        community: str | None = None,
        id: str | None = None,
    ) -> Example:
        example = super().__new__(cls, text)
        example.start, example.end, example.date, example.community, example.id = start, end, date, community, id
        return example

    @classmethod
    def of(cls, use: Use) -> Example:
        """A long post is cut between words."""
        text, start, end = use.text, use.start, use.end
        left = (text.find(" ", start - _REACH, start) + 1 or start) if start > _REACH else 0
        right = max(text.rfind(" ", end, end + _REACH), end) if len(text) > end + _REACH else len(text)
        before = ("… " if left else "") + text[left:start]
        shown = before + text[start:right] + (" …" if right < len(text) else "")
        return cls(shown, len(before), len(before) + end - start, use.date, use.community, use.id)

    @property
    def text(self) -> str:
        return str(self)

    def as_dict(self) -> dict[str, object]:
        date = self.date and self.date.isoformat()
        place = {"date": date, "community": self.community, "id": self.id}
        return {"text": self.text, "start": self.start, "end": self.end, **place}


class Examples(Protocol):
    def of(self, word: str, limit: int | None = None) -> list[Example]:
        """Uses of any term, the most telling first."""

    def at(self, posts: Iterable[int], word: str) -> list[Example]:
        """The term's first use in each of these posts."""

    def random(self) -> dict[int, Example]:
        """A uniform sample of whole posts by number, in shuffled order, for estimating recall."""


class StoredExamples:
    """Only posts as they were written are shown, and each text once."""

    def __init__(self, store: Posts, seed: int) -> None:
        self._store, self._seed = store, seed

    def of(self, word: str, limit: int | None = None) -> list[Example]:
        limit = MOST_EXAMPLES if limit is None else limit
        uses, found = Uses.of(self._store, word), dict[str, Use]()
        waiting = uses.best(_SPARE * limit)
        while len(waiting) and (needed := limit - len(found)):
            for use in uses.take(waiting[:needed]):
                if use.verbatim and use.end:
                    found.setdefault(use.text, use)
            waiting = waiting[needed:]
        return list(map(Example.of, found.values()))

    def at(self, posts: Iterable[int], word: str) -> list[Example]:
        store, query = self._store, Query.literal(word)
        posts = [post for post in map(int, posts) if not store.flaws[post] & REBUILT]
        return [
            Example.of(use_in(store, post, text, id, span))
            for post, text, id in zip(posts, store.texts(posts), store.ids(posts), strict=True)
            for span in query.spans(text)[:1]
        ]

    def random(self) -> dict[int, Example]:
        """A post keeps its lot as more are added, so an audit that has begun stays a uniform sample."""
        store = self._store
        lots = np.random.default_rng(self._seed).random(len(store))
        drawn = np.argpartition(lots, RANDOM_POSTS)[:RANDOM_POSTS] if len(lots) > RANDOM_POSTS else np.arange(len(lots))
        posts = drawn[np.argsort(lots[drawn])].tolist()
        return {
            post: _whole(use_in(store, post, text, id, (0, 0)))
            for post, text, id in zip(posts, store.texts(posts), store.ids(posts), strict=True)
            if not store.flaws[post] & REBUILT
        }


class KeptExamples:
    """The few posts that a format 1 model chose when it was built."""

    def __init__(self, kept: KeptPosts) -> None:
        self._kept = kept

    def of(self, word: str, limit: int | None = None) -> list[Example]:
        return self.at(self._kept.showing(word)[:limit], word)

    def at(self, posts: Iterable[int], word: str) -> list[Example]:
        query, examples = Query.literal(word), []
        for post in self._kept.at(posts):
            text = scrub(post.text)
            examples += [Example.of(_kept_use(post, text, span)) for span in query.spans(text)[:1]]
        return examples

    def random(self) -> dict[int, Example]:
        return {post.number: _whole(_kept_use(post, scrub(post.text), (0, 0))) for post in self._kept.random()}


def _kept_use(post: KeptPost, text: str, span: tuple[int, int]) -> Use:
    return Use(text, *span, None if post.day is None else date_of(post.day), post.community, None)


def _whole(use: Use) -> Example:
    return Example(use.text, 0, 0, use.date, use.community, use.id)
