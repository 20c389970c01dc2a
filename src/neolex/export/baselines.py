"""What each row of a sheet is compared with.

A review sheet's row carries its revision. A row of the exported lexicon, or of a sheet that has lost that column, is
compared with whatever the model has said about the word. A row that someone wrote is compared with nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import msgspec

from neolex.errors import InputError
from neolex.export.cells import unchanged
from neolex.export.revisions import Revision
from neolex.lexicon.entry import Entry
from neolex.model import Model
from neolex.reviews.decisions import add_up, review_key, standing
from neolex.reviews.reviews import History
from neolex.tables import Row
from neolex.text.tokens import key_of

_COPIED_GUESSES = 5  # nobody's own list repeats this many of the model's unsure guesses, and more than it corrects
_ROUNDING = 0.0051  # a review sheet gives confidences to two places
_DECIMAL = re.compile(r"[01]([.,]\d+)?")
_OTHER_BUILD = "The row is from another build of the model, so it may differ without having been edited."


class Baseline(NamedTuple):
    revision: Revision
    doubt: str = ""  # why a difference from it may be nobody's edit


class Baselines:
    def __init__(self, model: Model, rows: Sequence[Row], has_confidences: bool, history: History) -> None:
        """`history` holds the decisions on whole words."""
        self._model, self._rows, self._has_confidences, self._history = model, rows, has_confidences, history

    def of(self, row: Row) -> Baseline:
        if row["revision"]:
            revision = Revision.unpacked(row["revision"])
            if unchanged(revision.word, key_of(row["word"])):
                return Baseline(revision)
            cause = f"this row was written for {revision.word!r}"
            raise InputError(f"{cause}; to add a word, empty the row's revision cell")
        is_exported = self._has_confidences and bool(row["count"] or row["confidence"])
        word = self._word_of(row) if is_exported else key_of(row["word"])
        if (is_exported or self._repeats_guesses) and (entries := list(self._entries_of(word))):
            return self._closest(row, entries)
        return Baseline(Revision(review_key(row["word"])), _OTHER_BUILD if is_exported else "")

    @cached_property
    def current(self) -> dict[str, Entry]:
        return {entry.word: entry for entry in self._model.lexicon.entries()}

    @cached_property
    def _unreviewed(self) -> dict[str, Entry]:
        return {entry.word: entry for entry in self._model.unreviewed.entries()}

    @cached_property
    def _repeats_guesses(self) -> bool:
        """Whether this is an export of which only a few columns were kept."""
        rows = [row for row in self._rows if not row["revision"]]
        if len(rows) < _COPIED_GUESSES:
            return False
        pairs = ((row, self._unreviewed.get(key_of(row["word"]))) for row in rows)
        same = [row["meaning"] == e.proposed[0].text for row, e in pairs if e and e.proposed and not e.sure]
        return sum(same) >= _COPIED_GUESSES and 2 * sum(same) > len(same)

    @cached_property
    def _rewritable(self) -> list[str]:
        """The words that a spreadsheet might take for a number, a date or a truth value, or fail to encode."""
        return [word for word in self.current if not (word.isascii() and word.isalpha())]

    def _word_of(self, row: Row) -> str:
        key = key_of(row["word"])
        if key in self.current or key.isalpha():
            return key
        same = (word for word in self._rewritable if unchanged(word, key))
        return next((word for word in same if _has_figures(row, self.current[word])), key)

    def _entries_of(self, word: str) -> Iterator[tuple[Entry, int]]:
        """The word as it is now and as it has been, newest first, each with the number of decisions behind it."""
        past = self._history.get(word, ())
        if word in self.current:
            yield self.current[word], len(past)
        if own := self._unreviewed.get(word) or past and self._model.unreviewed.entry(word):
            for made in reversed(range(max(len(past), 1))):
                review = add_up(standing(past[:made]))
                category, meanings = (
                    review.apply(own.category, own.proposed) if review else (own.category, own.proposed)
                )
                yield (replace(own, category=category, proposed=meanings) if review else own), made

    def _closest(self, row: Row, entries: Sequence[tuple[Entry, int]]) -> Baseline:
        """The state that the row was written from: among equals the oldest, so that a newer review is asked about."""
        ranked = []
        for entry, made in entries:
            past = self._history.get(entry.word, ())[:made]
            revision = Revision.of(entry, past[-1].time if past else "", add_up(standing(past)))
            if entry.proposed and row["meaning"] and not revision.meaning:  # an export gives a name's meaning too
                best = entry.proposed[0]
                revision = msgspec.structs.replace(revision, meaning=best.text, kind=best.kind)
            differences = sum(
                not unchanged(getattr(revision, name), row[name]) for name in ("category", "meaning", "kind")
            )
            is_foreign = not _has_figures(row, entry)
            ranked.append(((is_foreign, differences, made), Baseline(revision, _OTHER_BUILD if is_foreign else "")))
        return min(ranked, key=lambda pair: pair[0])[1]


def _has_figures(row: Row, entry: Entry) -> bool:
    """Whether the row's count and confidence, as far as it gives them, are this entry's."""
    digits = re.sub(r"\D", "", row["count"])
    if digits and digits != str(entry.count):
        return False
    if not _DECIMAL.fullmatch(row["confidence"]):
        return True
    given = float(row["confidence"].replace(",", "."))
    return bool(entry.proposed) and abs(given - entry.proposed[0].confidence) <= _ROUNDING
