"""Undoing the habits of informal and dialect spelling."""

import re
from functools import cache
from pathlib import Path

from neolex.english.wordlists import read_rows

HABITS = Path(__file__).parent / "data" / "habits.tsv"

_BEFORE_CLITIC = re.compile(r"(?=(?:t|s|m|d|ll|re|ve|all)$)")
_SPOKEN_ENDINGS = (("in", "ing"), ("n", "ing"), ("a", "er"), ("as", "ers"), ("ah", "er"), ("z", "s"))


@cache
def _rules() -> list[tuple[re.Pattern[str], list[str]]]:
    return [(re.compile(pattern), standard.split("|")) for pattern, standard in read_rows(HABITS)]


def rewritten(word: str) -> list[str]:
    """Every form, a word or not, that undoing one habit gives."""
    return [
        word[: match.start()] + standard + word[match.end() :]
        for pattern, standards in _rules()
        if pattern.search(word)
        for match in pattern.finditer(word)
        for standard in standards
    ]


def with_apostrophe(word: str) -> list[str]:
    """
    >>> with_apostrophe("didnt")
    ["didn't"]
    """
    return [f"{word[: place.start()]}'{word[place.start() :]}" for place in _BEFORE_CLITIC.finditer(word, 1)]


def with_written_ending(word: str) -> list[str]:
    """The forms with the ending as it is written rather than said: goin as going, playa as player."""
    return [word.removesuffix(said) + written for said, written in _SPOKEN_ENDINGS if word.endswith(said)]
