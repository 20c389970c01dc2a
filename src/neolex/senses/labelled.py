"""What the labelled uses say of each word: how often each meaning was right, and how often it wasn't.

The labels are model-written, like the glossary, and are off when it is.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from neolex.senses.candidates import Candidate, Term
from neolex.senses.description import Signals

LABELLED = Path(__file__).parent / "data" / "labelled.json"

SIGNALS = ("lower_for", "lower_against", "capital_for", "capital_against")
"""For uses in lower case, and for those with a capital."""

Tally = Sequence[Mapping[str, int]]
"""For a word's uses in lower case, then for the others: how many had each answer. "" counts all of them."""


@cache
def _tallies() -> dict[str, Tally]:
    return msgspec.json.decode(LABELLED.read_bytes())


def answer_for(candidate: Candidate) -> str:
    """How a label names this sense: by its text or, for a rival, by its category."""
    return f"<{candidate.category}>" if candidate.is_rival else candidate.meaning.text.lower()


def tally(labels: Iterable[tuple[bool, Iterable[str]]]) -> Tally:
    """Each label says whether its use is in lower case, and gives its right answers."""
    lower, capital = Counter[str](), Counter[str]()
    for is_lower, answers in labels:
        (lower if is_lower else capital).update(["", *answers])
    return lower, capital


def tally_row(counts: Tally, candidate: Candidate) -> list[int]:
    row = []
    for its in counts:
        right = its.get(answer_for(candidate), 0)
        row += [right, its.get("", 0) - right]
    return row


def labelled_signals(terms: Sequence[Term], tallies: Mapping[str, Tally] | None = None) -> Signals:
    tallies = _tallies() if tallies is None else tallies
    rows = [tally_row(tallies.get(term.word, ({}, {})), candidate) for term in terms for candidate in term.candidates]
    return dict(zip(SIGNALS, np.array(rows).T, strict=True))
