"""The uses of a term: as concordance lines, as arrays, and counted by community or period."""

from __future__ import annotations

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NotRequired, overload

import numpy as np
from typing_extensions import TypedDict  # pydantic, in the HTTP API, refuses typing's before Python 3.12

from neolex.corpus.periods import HOUR, UNDATED, UNITS, Calendar, date_of, first_days, hours_of, label, ordinals
from neolex.corpus.posts import NONE, REBUILT, Posts, When
from neolex.corpus.query import Query
from neolex.corpus.store import NO_DATE
from neolex.errors import InputError
from neolex.posts.communities import NO_COMMUNITIES
from neolex.text import display

GROUPINGS = ("community", "period", HOUR, *UNITS)

_USES_AT_ONCE = 1000
_SHUFFLE = np.uint32(0x9E3779B1)  # odd, so multiplying by it gives each post a place of its own
_SHOWN_REACH = 80  # characters on each side of a use in a notebook


@dataclass(frozen=True)
class Use:
    """One use of a term.

    Attributes:
        text: The whole post, as it was stored after scrubbing.
        start: Where the term starts in `text`.
        end: Where it ends.
        date: The day of the post, in UTC, if the source gave one.
        community: Where it was posted, if the source says.
        id: The id or link that the source gave the post.
        verbatim: False for a post that was put together again from the tokens that neolex 0.1 kept.
    """

    text: str
    start: int
    end: int
    date: datetime.date | None
    community: str | None
    id: str | None
    verbatim: bool = True

    def line(self, reach: int) -> tuple[str, str, str]:
        """What comes before the use, the use, and what follows, each side cut to so many characters."""
        before, after = self.text[: self.start], self.text[self.end :]
        if len(before) > reach:
            before = "…" + before[1 - reach :]
        if len(after) > reach:
            after = after[: reach - 1] + "…"
        return before, self.text[self.start : self.end], after


class Count(TypedDict):
    """The uses in one community or period.

    Attributes:
        community: The community, when counting by community. None for the posts that have none.
        period: The period, when counting by time. None for the undated posts.
        uses: The uses there.
        posts: The posts that hold one.
        authors: The different writers of those posts. None if the source doesn't say who wrote what.
        words: All the words that were written there.
        rate: Uses per million of those words.
    """

    community: NotRequired[str | None]
    period: NotRequired[str | None]
    uses: int
    posts: int
    authors: int | None
    words: int
    rate: float


def search(
    store: Posts, query: str, community: str | Sequence[str] | None = None, since: When = None, until: When = None
) -> Uses:
    store.within(community, since, until, posts=slice(0))  # so that a bad filter fails here, and not on first use
    return Uses(store, Query.parse(query), community, since, until)


class Uses(Sequence[Use]):
    """A sequence of `Use`, in the order in which the posts were read.

    `len(uses)` counts them without reading any text. So do the arrays, each of which has an item for each use.
    """

    def __init__(
        self,
        store: Posts,
        query: Query,
        community: str | Sequence[str] | None = None,
        since: When = None,
        until: When = None,
    ) -> None:
        self.store, self.query, self._filters = store, query, (community, since, until)

    @classmethod
    def of(cls, store: Posts, term: str) -> Uses:
        """The uses of a term as `explain` and the lexicon name it."""
        return cls(store, Query.literal(term) if store.words.id_of(term) is None else Query(term, ((term,),)))

    @classmethod
    def of_any(cls, store: Posts, terms: Sequence[str]) -> Uses:
        """The uses of several forms of one word. A form that is more than one token can't be among them."""
        words = tuple(term for term in terms if store.words.id_of(term) is not None)
        return cls(store, Query(terms[0], (words,))) if len(words) > 1 else cls.of(store, terms[0])

    @cached_property
    def positions(self) -> np.ndarray:
        """Of each use's first token, among all the store's."""
        found = self.store.find(self.query)
        if any(self._filters):
            return found[self.store.within(*self._filters, posts=self.store.posts_at(found))]
        return found

    @cached_property
    def posts(self) -> np.ndarray:
        """The number of each use's post in `model.posts`."""
        return self.store.posts_at(self.positions)

    @property
    def days(self) -> np.ndarray:
        """The day of each use, counted from 1970."""
        return self.store.days[self.posts]

    @property
    def seconds(self) -> np.ndarray:
        """The second of the day, in UTC, or -1 if it isn't known."""
        return self.store.seconds[self.posts]

    @property
    def communities(self) -> np.ndarray:
        """The number of each use's community in `model.posts.named.names`, or -1 for none."""
        return self.store.communities[self.posts]

    @property
    def authors(self) -> np.ndarray:
        """A number that stands for each use's writer, or -1 if that isn't known."""
        return self.store.authors[self.posts]

    @cached_property
    def firsts(self) -> np.ndarray:
        """The numbers of the uses that are first in their post."""
        return np.flatnonzero(np.diff(self.posts, prepend=NONE))

    @cached_property
    def _word(self) -> int | None:
        """The id of the one word whose every use this is, if it is so."""
        if len(self.query.slots) != 1 or any(self._filters):
            return None
        ids = self.store.words.ids(self.query.slots[0])
        return int(ids[0]) if len(ids) == 1 else None

    def __len__(self) -> int:
        return len(self.positions) if self._word is None else int(self.store.words.counts[self._word])

    @overload
    def __getitem__(self, at: int) -> Use: ...
    @overload
    def __getitem__(self, at: slice) -> list[Use]: ...
    def __getitem__(self, at: int | slice) -> Use | list[Use]:
        numbers = range(len(self))[at]
        return self.take([numbers])[0] if isinstance(numbers, int) else self.take(numbers)

    def __iter__(self) -> Iterator[Use]:
        for start in range(0, len(self.posts), _USES_AT_ONCE):
            yield from self[start : start + _USES_AT_ONCE]

    def take(self, numbers: Sequence[int] | np.ndarray) -> list[Use]:
        """The uses with these numbers, with their text."""
        store, numbers = self.store, np.asarray(numbers, np.int64)
        if not len(numbers):
            return []
        if self._word is not None and "posts" not in vars(self) and numbers.max() < _USES_AT_ONCE:
            holders = store.posts_at(store.find_first(self._word, int(numbers.max()) + 1))
        else:
            holders = self.posts
        posts = holders[numbers]
        texts, ids = store.texts(posts), store.ids(posts)
        spans = {text: self.query.spans(text) for text in set(texts)}
        places = (numbers - holders.searchsorted(posts)).tolist()  # among the uses in the same post
        return [
            use_in(store, post, text, id, spans[text][place] if place < len(spans[text]) else (0, 0))
            for post, text, id, place in zip(posts.tolist(), texts, ids, places, strict=True)
        ]

    def only(self, chosen: np.ndarray) -> Uses:
        """Some of these uses, which must be all those of their posts."""
        some = Uses(self.store, self.query, *self._filters)
        some.positions, some._word = self.positions[chosen], None
        return some

    def within(self, posts: np.ndarray) -> Uses:
        """The uses in the posts that are marked. Rates are then of those posts' words."""
        some = self.only(posts[self.posts])
        some._among = self._among & posts
        return some

    @cached_property
    def _among(self) -> np.ndarray:
        """Whether each of the store's posts was searched."""
        return self.store.within(*self._filters)

    def best(self, limit: int) -> np.ndarray:
        """The numbers of up to so many uses, one to a post: the most readable first, and then in a fixed shuffle."""
        posts = self.posts[self.firsts]
        ranks = self.store.flaws[posts].astype(np.int64) << 32 | (posts + 1).astype(np.uint32) * _SHUFFLE
        chosen = np.argpartition(ranks, limit)[:limit] if limit < len(ranks) else np.arange(len(ranks))
        return self.firsts[chosen[np.argsort(ranks[chosen])]]

    def by_time(self) -> np.ndarray:
        """The numbers of the uses, earliest first and undated last."""
        days = self.days
        return np.lexsort((self.seconds, days, days == NO_DATE))

    def by(self, grouping: str) -> list[Count]:
        """Counts by "community", by the model's own "period", or by "hour", "day", "week", "month" and so on.

        Communities without a use are left out. Periods without one are given, unless they have no posts at all.
        """
        if grouping not in GROUPINGS:
            raise InputError(f"can't count by {grouping!r}; choose one of {', '.join(GROUPINGS)}")
        store = self.store
        groups, names = _communities(store) if grouping == "community" else periods_of(store, grouping)[:2]
        groups = np.where(groups == NONE, len(names), groups)
        size, among, posts = len(names) + 1, self._among, self.posts[self.firsts]
        words = np.bincount(groups[among], store.sizes[among], size).astype(np.int64)
        uses, holders = (np.bincount(groups[found], minlength=size) for found in (self.posts, posts))
        signed = posts[store.authors[posts] != NONE]
        writers = np.unique(groups[signed].astype(np.int64) << 32 | store.authors[signed])
        authors = np.bincount(writers >> 32, minlength=size)

        if grouping == "community":
            shown = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
        else:
            shown = np.flatnonzero(uses + np.append(words[:-1], 0))
        rows: list[Count] = []
        for group in shown.tolist():
            name = names[group] if group < len(names) else None
            counts = Count(
                uses=int(uses[group]),
                posts=int(holders[group]),
                authors=int(authors[group]) if store.has_authors and (authors[group] or not uses[group]) else None,
                words=int(words[group]),
                rate=float(f"{1e6 * uses[group] / max(words[group], 1):.4g}"),
            )
            rows.append({"community": name, **counts} if grouping == "community" else {"period": name, **counts})
        return rows

    def __repr__(self) -> str:
        return f"<{len(self):,} uses of {self.query.text!r}>"

    def _repr_html_(self) -> str:
        rows = [(use.date, use.community, *use.line(_SHOWN_REACH)) for use in self[: display.SHOWN]]
        return display.block(display.table(("date", "community", "before", "use", "after"), rows, len(self)))


def use_in(store: Posts, post: int, text: str, id: str | None, span: tuple[int, int]) -> Use:
    day, community = int(store.days[post]), int(store.communities[post])
    date = None if day == NO_DATE else date_of(day)
    name = None if community == NONE else store.named.names[community]
    return Use(text, *span, date, name, id, verbatim=not store.flaws[post] & REBUILT)


def _communities(store: Posts) -> tuple[np.ndarray, Sequence[str]]:
    """Each post's group, and the groups' names."""
    if not store.named.names:
        raise InputError(NO_COMMUNITIES)
    return store.communities, store.named.names


def periods_of(store: Posts, unit: str) -> tuple[np.ndarray, Sequence[str], Sequence[datetime.date]]:
    """Each post's period or NONE, and the periods' names and starts."""
    calendar, dated = store.calendar, store.days != NO_DATE
    if not len(calendar):
        raise InputError(UNDATED)
    if unit == HOUR:
        if (store.seconds == NONE).all():
            raise InputError("the posts have dates but no times of day, so they can't be counted by hour")
        hours = np.unique(hours_of(store.days, store.seconds)[dated])
        calendar = Calendar(unit, hours // 24, np.zeros(len(hours)), hours)
    elif unit != "period":
        starts = first_days(np.unique(ordinals(np.unique(store.days[dated]).astype(np.int64), unit)), unit)
        calendar = Calendar(unit, starts, np.zeros(len(starts)))
    groups = calendar.period_of(calendar.moments(store.days, store.seconds))
    return np.where(dated, groups, NONE), [label(start, calendar.unit) for start in calendar.dates], calendar.dates
