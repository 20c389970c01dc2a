"""Telling the abbreviations and compounds that edited prose uses too. They are explained, but not replaced."""

from neolex.english.function_words import function_words
from neolex.english.wordlists import wordlists
from neolex.meanings.meaning import Meaning

_KNOWN_COMPOUND = 2.5  # Zipf frequency in general English
_KNOWN_ABBREVIATION = 2.8
_LARGE_DICTIONARY = 70  # SCOWL size


def is_established(word: str, meaning: Meaning) -> bool:
    """By the word lists. A form made of function words (*alot*, *tbh*) is common in posts, but not in print.

    >>> is_established("badass", Meaning("bad ass", 1, "compound"))
    True
    """
    if meaning.kind not in ("compound", "initialism", "clipping"):
        return False
    lists = wordlists()
    if meaning.text.partition(" ")[0] in function_words("empty"):
        return False
    if meaning.kind == "compound":
        return lists.level(word) > 0 or lists.zipf(word) >= _KNOWN_COMPOUND
    if lists.zipf(word) < _KNOWN_ABBREVIATION:
        return False
    return meaning.kind == "initialism" or 0 < lists.level(word) <= _LARGE_DICTIONARY
