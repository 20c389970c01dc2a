"""A term that belongs in the lexicon, and the samples of its uses that show it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from neolex.corpus.posts import NONE
from neolex.corpus.search import Use, Uses
from neolex.meanings.meaning import Meaning

SAMPLE = 60
"""The posts that are read for each term. They give a share to within about a tenth."""


@dataclass(frozen=True)
class Finding:
    """A coinage, whatever the detector made of it."""

    term: str
    chance: float
    reason: str
    meaning: Meaning | None = None


def sample(uses: Uses) -> list[Use]:
    """One use from each of some posts, spread evenly over all that have the term."""
    return uses.take(uses.firsts[:: -(-len(uses.firsts) // SAMPLE) or 1])


def writers(uses: Uses) -> int:
    """How many people use the term. A post without an author counts as one more."""
    authors = uses.authors[uses.firsts]
    return len(np.unique(authors[authors != NONE])) + int(np.count_nonzero(authors == NONE))
