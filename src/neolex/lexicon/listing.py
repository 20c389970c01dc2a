"""Choosing and ordering entries for a listing."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from neolex.errors import InputError
from neolex.labels import CATEGORIES
from neolex.lexicon.entry import Entry


def _particular(entry: Entry) -> float:
    """Keyness, held back steeply by doubt that it is a new word at all."""
    return -(max(entry.keyness, 0) + 1 + min(entry.keyness, 0) / 100) * entry.probability**3


def _confidence(entry: Entry) -> float:
    return entry.meanings[0].confidence if entry.meanings else 0.0


ORDERS: dict[str, Callable[[Entry], Any]] = {
    "particular": lambda entry: (not entry.listed, _particular(entry) if entry.listed else 0, -entry.count, entry.word),
    "count": lambda entry: (-entry.count, entry.word),
    "confidence": lambda entry: (-_confidence(entry), -entry.count, entry.word),
    "word": lambda entry: entry.word,
}


def select(
    entries: Iterable[Entry], all: bool, categories: Sequence[str], within: Sequence[Sequence[str]], sort: str | None
) -> list[Entry]:
    """Each of `within` is a ranking of words that an entry must be in. The first is the default order."""
    for name, given, known in (("category", categories, CATEGORIES), ("sort order", [sort] if sort else [], ORDERS)):
        for value in given:
            if value not in known:
                raise InputError(f"there is no {name} {value!r}; choose one of {', '.join(known)}")
    ranks = [{word: rank for rank, word in enumerate(words)} for words in within]
    chosen = [e for e in entries if (e.category in categories if categories else all or e.listed)]
    for rank in ranks:
        chosen = [entry for entry in chosen if entry.word in rank]
    if ranks and not sort:
        return sorted(chosen, key=lambda entry: ranks[0][entry.word])
    return sorted(chosen, key=ORDERS[sort or "particular"])


def folded(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Groups that share a headword, in the order of their first members. The headword leads its group."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.headword, []).append(entry)
    return [sorted(group, key=lambda e: (e.word != e.headword, -e.count)) for group in groups.values()]
