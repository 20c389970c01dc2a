"""The order in which words are most worth a reviewer's time."""

from __future__ import annotations

from math import log

from neolex.lexicon.entry import Entry
from neolex.lexicon.lexicon import Lexicon
from neolex.senses.store import GENERAL

_BORDERLINE = 0.3
"""A word left out of the lexicon with this chance of belonging is queued too, so that review can also add words."""


def review_queue(lexicon: Lexicon) -> list[Entry]:
    """The words that nobody has settled, least sure and most frequent first.

    A word of which only a meaning was rejected stays, with its next meaning.
    """
    settled = {word for word, review in lexicon.reviews.current().items() if review.settled}
    settled |= {word for word, its in lexicon.reviews.of_senses().items() if GENERAL in its and its[GENERAL].settled}
    waiting = [e for e in lexicon.entries() if (e.listed or e.probability >= _BORDERLINE) and e.word not in settled]
    return sorted(waiting, key=lambda entry: (-doubt(entry) * log(2 + (entry.count or 0)), entry.word))


def doubt(entry: Entry) -> float:
    """The chance that a reviewer would change something: whether it is listed, or its best meaning."""
    if not entry.listed:
        return entry.probability
    return 1 - entry.probability * (entry.proposed[0].confidence if entry.proposed else 0)
