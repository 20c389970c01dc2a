"""Letter case: reading the writer's, and carrying it over to a replacement."""

import re

LOWER, TITLE, UPPER, MIXED = range(4)

_PRONOUN = re.compile(r"\bi\b(?![.-])")


def case_of(word: str) -> int:
    """How a word is cased. A lone capital is TITLE, since it may only be opening a sentence."""
    if word == word.lower():
        return LOWER
    word = word.lstrip("#'’")
    if word[1:] == word[1:].lower():
        return TITLE
    return UPPER if word == word.upper() else MIXED


def match_case(original: str, replacement: str) -> str:
    """The replacement as the writer would have cased it.

    >>> match_case("Tmrw", "tomorrow"), match_case("TMRW", "tomorrow"), match_case("idk", "i don't know")
    ('Tomorrow', 'TOMORROW', "I don't know")
    """
    if case_of(original) == UPPER:
        return replacement.upper()
    replacement = _PRONOUN.sub("I", replacement)
    return replacement[:1].upper() + replacement[1:] if original.lstrip("#'’")[:1].isupper() else replacement
