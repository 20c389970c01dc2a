"""Choosing and ordering entries for a listing."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from neolex.errors import InputError
from neolex.labels import CATEGORIES
from neolex.lexicon.entry import Entry, entry_rows
from neolex.lexicon.frames import column_types, frame
from neolex.lexicon.notebook import entries_html
from neolex.lexicon.rows import Cells
from neolex.text.display import SHOWN


class Entries(list[Entry]):
    """A list of `Entry` that shows as a table in a notebook, and converts to a data frame."""

    def __getitem__(self, at: Any) -> Any:
        found = super().__getitem__(at)
        return Entries(found) if isinstance(at, slice) else found

    def to_pandas(self) -> Any:
        """A pandas frame with a row for each entry, and the columns of `Cells`."""
        return self._frame("pandas")

    def to_polars(self) -> Any:
        """The same frame in Polars."""
        return self._frame("polars")

    def _frame(self, library: str) -> Any:
        return frame([row.cells() for row in entry_rows(self, examples=1)], column_types(Cells), library)

    def _repr_html_(self) -> str:
        return entries_html(entry_rows(self[:SHOWN], examples=0), len(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython saves this beside the HTML, and would otherwise spell out a thousand entries."""
        words = [entry.word for entry in self[:SHOWN]]
        if len(self) > SHOWN:
            words.append("…")
        printer.text(f"<{len(self):,} entries: {', '.join(words)}>")


def _particular(entry: Entry) -> float:
    """Keyness, held back steeply by doubt that it is a new word at all."""
    return -(max(entry.keyness, 0) + 1 + min(entry.keyness, 0) / 100) * entry.probability**3


def _confidence(entry: Entry) -> float:
    return entry.proposed[0].confidence if entry.proposed else 0.0


ORDERS: dict[str, Callable[[Entry], Any]] = {
    "particular": lambda entry: (
        not entry.listed,
        _particular(entry) if entry.listed else 0,
        -(entry.count or 0),
        entry.word,
    ),
    "count": lambda entry: (-(entry.count or 0), entry.word),
    "confidence": lambda entry: (-_confidence(entry), -(entry.count or 0), entry.word),
    "word": lambda entry: entry.word,
}


def select(
    entries: Iterable[Entry], all: bool, categories: Sequence[str], within: Sequence[Sequence[str]], sort: str | None
) -> list[Entry]:
    """Each of `within` is a ranking of words that an entry must be in. The first is the default order."""
    for category in categories:
        check_choice("category", category, CATEGORIES)
    check_choice("sort order", sort, ORDERS)
    ranks = [{word: rank for rank, word in enumerate(words)} for words in within]
    chosen = [e for e in entries if (e.category in categories if categories else all or e.listed)]
    for rank in ranks:
        chosen = [entry for entry in chosen if entry.word in rank]
    if ranks and not sort:
        return sorted(chosen, key=lambda entry: ranks[0][entry.word])
    return sorted(chosen, key=ORDERS[sort or "particular"])


def check_choice(name: str, given: str | None, known: Collection[str]) -> None:
    if given and str(given) not in known:
        raise InputError(f"there is no {name} {str(given)[:40]!r}; choose one of {', '.join(known)}")


def folded(entries: Sequence[Entry]) -> list[Entry]:
    """Each headword takes the place of its first form, and stands for them all.

    A form stays if its headword isn't among the listed entries.
    """
    headwords = {entry.word: entry for entry in entries if entry.word == entry.headword and entry.listed}
    shown: dict[str, Entry] = {}
    for entry in entries:
        head = headwords.get(entry.headword, entry) if entry.listed else entry
        shown.setdefault(head.word, head)
    return list(shown.values())
