"""What a term's neighbours say of it, when nothing else does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from neolex.definitions.dictionary import Glossary, slang_senses
from neolex.english.offensive import allowed

_NAMED = 3
_AGREEING = 3  # neighbours with a label, of the ten nearest, from which the term has it too
_NOT_SHARED = frozenset(("established", "noise", "nickname", "aae", "dialect", "british", "australian"))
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


def shared_labels(related: Sequence[str], glossary: Glossary) -> tuple[str, ...]:
    """The labels, such as a field or "insult", that several of its neighbours have in the glossary."""
    votes = Counter(label for word in related for sense in slang_senses(word, glossary)[:1] for label in sense.labels)
    return tuple(label for label, count in votes.items() if count >= _AGREEING and label not in _NOT_SHARED)
