"""The two sides of a comparison: which posts are on each, and their tokens."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from neolex.corpus.posts import NONE, Posts, day_of
from neolex.corpus.store import NO_DATE
from neolex.errors import InputError
from neolex.posts.communities import community_key

REST = "the rest"

MOST_WORDS = 3_000_000
"""A larger side is tested on a random sample of its posts with this many words. Its counts are still of them all."""

_FEWEST_AUTHORS = 5  # a side with fewer is about those very people, so each of their posts is a voice
_DATE = r"\d{4}(?:[-/]\d\d?){0,2}"
_PERIOD = re.compile(rf"(?P<one>{_DATE})|(?P<since>{_DATE})?\s*\.\.\s*(?P<until>{_DATE})?")
_FORMS = "give communities (nba,nfl), a period (2020..2021, 2019-02-22..) or both (nba:2020..)"


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    mask: np.ndarray  # whether each of the store's posts is on this side
    posts: int
    words: int
    authors: int | None  # None if the source doesn't say who wrote what

    @classmethod
    def of(cls, store: Posts, name: str, mask: np.ndarray) -> Side:
        words = int(store.sizes[mask].sum())
        if not words:
            raise InputError(f"there are no posts in {name}, so there is nothing to compare")
        authors = np.unique(store.authors[mask]) if store.has_authors else np.zeros(0)
        return cls(name, mask, int(mask.sum()), words, int((authors != NONE).sum()) or None)

    def sample(self, seed: int) -> np.ndarray:
        if self.words <= MOST_WORDS:
            return self.mask
        return self.mask & (np.random.default_rng(seed).random(len(self.mask)) < MOST_WORDS / self.words)

    def voices(self, store: Posts, posts: np.ndarray) -> np.ndarray:
        """A number for each post's author, or for the post itself if its author is unknown or one of very few."""
        if (self.authors or 0) < _FEWEST_AUTHORS:
            return posts
        authors = store.authors[posts]
        return np.where(authors == NONE, posts, len(store) + authors)


@dataclass(frozen=True, eq=False)
class Text:
    """Some posts' tokens, with the post that each is from. Every line ends in word 0."""

    ids: np.ndarray
    posts: np.ndarray

    def __getitem__(self, which: np.ndarray) -> Text:
        return Text(self.ids[which], self.posts[which])

    @classmethod
    def joined(cls, texts: Sequence[Text]) -> Text:
        return cls(np.concatenate([text.ids for text in texts]), np.concatenate([text.posts for text in texts]))


def texts_of(store: Posts, mask: np.ndarray) -> Iterator[Text]:
    """The tokens of these posts, some millions at a time."""
    return (Text(ids, posts) for ids, posts in store.tokens_of(mask))


def choose_sides(store: Posts, a: str | Sequence[str], b: str | Sequence[str] | None) -> tuple[Side, Side]:
    """Posts that fit both sides go to the smaller, so that nba:2020 against nba is against nba's other years."""
    name_a, in_a, is_dated = _select(store, a)
    if b is None:
        name_b, in_b = REST, ~in_a & (store.days != NO_DATE) if is_dated else ~in_a
    else:
        name_b, in_b, _ = _select(store, b)
    if (in_a & in_b).any():
        if (in_a == in_b).all():
            raise InputError(f"{name_a} and {name_b} are the same posts; give two different sides")
        if in_a.sum() <= in_b.sum():
            name_b, in_b = f"{name_b} without {name_a}", in_b & ~in_a
        else:
            name_a, in_a = f"{name_a} without {name_b}", in_a & ~in_b
    if b is None and not in_b.any():
        raise InputError(f"{name_a} holds all the posts, so there is no rest to compare it with")
    return Side.of(store, name_a, in_a), Side.of(store, name_b, in_b)


def _select(store: Posts, side: str | Sequence[str]) -> tuple[str, np.ndarray, bool]:
    """The side's name, its posts, and whether it names a period."""
    if isinstance(side, list | tuple) and side and all(isinstance(name, str) for name in side):
        return ",".join(side), store.within(side), False
    if isinstance(side, int):
        side = str(side)
    if not isinstance(side, str) or side.strip() in ("", ".."):
        raise InputError(f"{side!r} is not a side to compare; {_FORMS}")
    side = side.strip()
    if community_key(side) in map(community_key, store.named.names):
        return side, store.within(side), False
    communities, _, when = side.rpartition(":")
    period = _PERIOD.fullmatch(when.strip())
    if period:
        since, until = period["one"] or period["since"], period["one"] or period["until"]
        if since and until and day_of(since) > day_of(until, last=True):
            raise InputError(f"{side!r} ends before it starts; write the earlier date first, as in {until}..{since}")
        return side, store.within(communities, since, until), True
    if ".." in side:
        raise InputError(f"{side!r} is not a period; {_FORMS}")
    return side, store.within(side), False


def mix_difference(store: Posts, a: Side, b: Side) -> float | None:
    """The share of one side's words that would have to change community for both to have the same mix.

    None if the sides share no community, since the communities are then what is being compared.
    """
    size = len(store.named.names) + 1
    mix_a, mix_b = (np.bincount(store.communities[s.mask] + 1, store.sizes[s.mask], size) / s.words for s in (a, b))
    shared = float(np.minimum(mix_a, mix_b).sum())
    return 1 - shared if shared else None
