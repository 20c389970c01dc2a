"""Choosing between *a* and *an*."""

import re

_VOWEL_SOUND = re.compile(r"(?!uni(?![mnd])|u[bcfkrstv][aeiou]|eu|ewe|onc?e\b)[aeiou]|hour|honest|hono|heir", re.I)


def indefinite_article(text: str) -> str:
    """The article that goes before these words, by their first sound.

    >>> [indefinite_article(word) for word in ("hour", "union", "urge", "dog")]
    ['an', 'a', 'an', 'a']
    """
    return "an" if _VOWEL_SOUND.match(text) else "a"
