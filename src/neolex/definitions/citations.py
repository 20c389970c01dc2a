"""Choosing the uses that an editor would quote: the earliest, and then whole, typical and varied ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from neolex.english.function_words import function_words
from neolex.text.tokens import WORD, tokenize

if TYPE_CHECKING:
    from neolex.corpus.examples import Example
    from neolex.vectors.space import Space

CITATIONS = 5
_TELLING = range(6, 41)  # words; a shorter post shows nothing of a meaning, and a longer one buries it
_CUT, _UNTELLING, _SAME_COMMUNITY, _SAME_YEAR = 0.5, 0.4, 0.15, 0.05  # what each costs, in cosine


def citations(word: str, uses: Sequence[Example], earliest: Example | None, space: Space) -> tuple[Example, ...]:
    """Each next one is the most typical use, less its likeness to those already chosen (maximal marginal relevance)."""
    chosen = [earliest] if earliest else []
    words = {use: [token.key for token in tokenize(use) if token.type == WORD] for use in (*uses, *chosen)}
    content = {use: set(keys) - function_words("empty") - set(word.split()) for use, keys in words.items()}
    vector = space.vector(word)

    def typicality(use: Example) -> float:
        ids = space.ids(content[use])
        cosines = np.sort(space.rows(ids[ids >= 0]) @ vector) if vector is not None else np.zeros(0)
        is_cut = use.startswith("… ") or use.endswith(" …")
        return float(cosines[-3:].sum()) / 3 - _CUT * is_cut - _UNTELLING * (len(words[use]) not in _TELLING)

    def likeness(use: Example, other: Example) -> float:
        shared = len(content[use] & content[other]) / max(len(content[use] | content[other]), 1)
        same_year = bool(use.date and other.date and use.date.year == other.date.year)
        return shared + _SAME_COMMUNITY * (use.community == other.community) + _SAME_YEAR * same_year

    waiting = {use: typicality(use) for use in uses if use not in chosen}
    while waiting and len(chosen) < CITATIONS:
        best = max(waiting, key=lambda use: waiting[use] - max((likeness(use, other) for other in chosen), default=0))
        chosen.append(best)
        del waiting[best]
    return tuple(chosen)
