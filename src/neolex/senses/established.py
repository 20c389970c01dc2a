"""Telling the abbreviations and compounds that edited prose uses too. They are explained, but not replaced."""

from neolex.english.function_words import function_words
from neolex.english.wordlists import wordlists
from neolex.meanings.meaning import Meaning

_KNOWN_COMPOUND = 2.5  # Zipf frequency in general English
_KNOWN_ABBREVIATION = 2.8
_SHORTEST_ACRONYM = 3
_LARGE_DICTIONARY = 70  # SCOWL size


def is_established(word: str, meaning: Meaning) -> bool:
    """By the word lists. A form made of function words (*alot*, *tbh*) is common in posts, but not in print.

    >>> is_established("badass", Meaning("bad ass", 1, "compound"))
    True
    """
    if meaning.kind not in ("compound", "initialism", "clipping"):
        return False
    lists = wordlists()
    if not _is_noun_phrase(meaning.text):
        return False
    if meaning.kind == "compound":
        return lists.level(word) > 0 or lists.zipf(word) >= _KNOWN_COMPOUND
    if lists.zipf(word) < _KNOWN_ABBREVIATION:
        return False
    return meaning.kind == "initialism" or 0 < lists.level(word) <= _LARGE_DICTIONARY


def is_noun_in_capitals(written: str, meaning: Meaning) -> bool:
    """Whether the writer used an acronym just as edited prose would (*RTS games*). *OP* and *GF* are chat shorthand."""
    letters = written.removesuffix("s")
    if meaning.kind != "initialism" or meaning.source not in ("glossary", "inferred"):
        return False
    is_noun = meaning.pos == "noun" if meaning.pos else _is_noun_phrase(meaning.text)
    return is_noun and letters.isupper() and len(letters) >= _SHORTEST_ACRONYM


def _is_noun_phrase(text: str) -> bool:
    return text.partition(" ")[0].lower() not in function_words("empty")
