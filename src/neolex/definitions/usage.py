"""What a term's neighbours say of it, when nothing else does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from neolex.definitions.dictionary import Glossary, slang_senses
from neolex.english.offensive import allowed
from neolex.english.wordlists import wordlists

if TYPE_CHECKING:
    from neolex.vectors.space import Space

_NAMED = 3
_VOTERS, _AGREEING = 5, 4
_NEAR = 0.5  # the cosine from which a word has a vote
_NOT_SHARED = frozenset(("established", "noise", "nickname", "emote", "aae", "dialect", "british", "australian"))
"""Who says a word, and how it was made, can't be told from the words that are used like it."""


def used_like(word: str, related: Sequence[str]) -> str:
    """
    >>> used_like("batshit", ["batshits", "insane", "crazy", "deranged", "nuts"])
    'Used like “insane”, “crazy” and “deranged”.'
    """
    named = {_start(word): word}
    for other in related:
        if allowed(word, other) and "/" not in other:
            named.setdefault(_start(other), other)
    others = [f"“{other}”" for other in named.values()][1 : _NAMED + 1]
    return f"Used like {', '.join(others[:-1])} and {others[-1]}." if len(others) > 1 else ""


def _start(word: str) -> str:
    """The same for a word's inflections and spellings."""
    return "".join(filter(str.isalnum, word))[:4]


class SharedLabels:
    """The labels, such as a field or "insult", that most of a term's nearest glossary words have."""

    def __init__(self, glossary: Glossary, space: Space) -> None:
        self._glossary = glossary
        self._words = [word for word in glossary if word in space.index and word not in wordlists().standard]
        self._rows = space.rows(space.ids(self._words))

    def of(self, vector: np.ndarray) -> tuple[str, ...]:
        cosines = self._rows @ vector
        near = np.flatnonzero(cosines >= _NEAR)
        nearest = [self._words[i] for i in near[np.argsort(-cosines[near], kind="stable")][:_VOTERS]]
        senses = [sense for word in nearest for sense in slang_senses(word, self._glossary)[:1]]
        votes = Counter(label for sense in senses for label in sense.labels)
        return tuple(label for label, count in votes.items() if count >= _AGREEING and label not in _NOT_SHARED)
