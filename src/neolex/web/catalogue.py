"""Searching the lexicon quickly enough for a page, however often reviews change it."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Callable, Set

from neolex.change.store import Change
from neolex.errors import InputError
from neolex.labels import CATEGORIES, LISTED
from neolex.lexicon.entry import Entry
from neolex.lexicon.listing import ORDERS, check_choice, select
from neolex.model import Model
from neolex.text.tokens import key_of

STATUSES: dict[str, Callable[[Entry], bool]] = {
    "sure": lambda entry: entry.sure,
    "unsure": lambda entry: not entry.sure,
    "reviewed": lambda entry: entry.reviewed,
    "unreviewed": lambda entry: not entry.reviewed,
}
_EVER = "1900"
_CATEGORIES = {"": LISTED, "all": CATEGORIES} | {name: (name,) for name in CATEGORIES}


class Catalogue:
    """The entries in each order. A review moves its word, which is far quicker than sorting again."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._stamp = model.lexicon.stamp()
        self._entries = {entry.word: entry for entry in model.lexicon.entries()}
        self._orders = {name: sorted(self._entries.values(), key=key) for name, key in ORDERS.items()}
        self._dated: Set[str] = frozenset()
        self._arrivals: list[tuple[str, int]] = []
        if model.change and model.change.dated:
            self._since(model.change, _EVER)

    def find(
        self, q: str = "", category: str = "", status: str = "", community: str = "", since: str = "", sort: str = ""
    ) -> list[Entry]:
        """`q` is looked for in words and their best meanings. The rest are as for `Model.words`; empty is unset."""
        check_choice("category", category, (*CATEGORIES, "all"))
        check_choice("status", status, STATUSES)
        check_choice("order", sort, ORDERS)
        categories = _CATEGORIES[category]
        self._follow_reviews()
        found: list[Entry]
        if (change := self._model.change) and (community or since):
            within = [[usage.word for usage in change.characteristic(community)]] if community else []
            within += [self._since(change, since)] if since else []
            found = select(self._entries.values(), False, categories, within, sort)
        elif community or since:
            raise InputError("the built-in model has no dates or communities; build a model from your own posts")
        else:
            found = [entry for entry in self._orders[sort or "particular"] if entry.category in categories]
        if query := " ".join(key_of(q).split()):
            found = [e for e in found if query in e.word or e.proposed and query in e.proposed[0].text.lower()]
            if not sort:
                found.sort(key=lambda e: (e.word != query, not e.word.startswith(query), query not in e.word))
        return list(filter(STATUSES[status], found)) if status else found

    def _since(self, change: Change, when: str) -> list[str]:
        """`Change.since` for the entries alone. For all of a large corpus's terms it takes too long for a page."""
        day = change.day_in_corpus(when)
        if not self._entries.keys() <= self._dated:
            days = change.takeoff_days().clip(min=change.tables["terms"]["first_day"])
            self._arrivals = [(w, int(days[change.number(w)])) for w in change.since(_EVER) if w in self._entries]
            self._dated = set(self._entries)
        return [word for word, arrival in self._arrivals if arrival >= day]

    def _follow_reviews(self) -> None:
        stamp = self._model.lexicon.stamp()
        if stamp == self._stamp:
            return
        entries = {entry.word: entry for entry in self._model.lexicon.entries()}
        for word in entries.keys() | self._entries.keys():
            before, after = self._entries.get(word), entries.get(word)
            if before is after:
                continue
            for name, key in ORDERS.items():
                order = self._orders[name]
                if before:
                    del order[bisect_left(order, key(before), key=key)]
                if after:
                    insort(order, after, key=key)
        self._stamp, self._entries = stamp, entries
