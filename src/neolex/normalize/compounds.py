"""Whether a shortened word belongs with the word beside it, so that spelling it out alone would harm the pair."""

from __future__ import annotations

import re

from neolex.english.function_words import function_words
from neolex.english.wordlists import wordlists
from neolex.senses.reader import Reading

_NEXT_WORD = re.compile(r" ([a-zA-Z]+)(?![\w'’])")
_SHORTENINGS = ("clipping", "initialism")
_SHORTEST_PART = 4  # letters; a shorter word turns up inside others by chance, as *to* does in *tomorrow*
_LONGEST_ENDING = 2
_REACH = 30


def is_bound(text: str, reading: Reading) -> bool:
    """True in *sci fi*, which is a compound, and in *sub reddit*, where the replacement would say *reddit* again."""
    meaning, word = reading.candidate.meaning, reading.term.word
    if meaning.kind not in _SHORTENINGS and " " not in meaning.text:
        return False
    meant, (before, after) = meaning.text.lower(), _neighbours(text, reading.start, reading.end)
    if meant.startswith(before) and _is_repeated(before, word, meant):
        return True
    if meant.endswith(after) and _is_repeated(after, word, meant):
        return True
    if meaning.kind not in _SHORTENINGS or meant in function_words("empty"):
        return False
    return _is_compound(before, before + word) or _is_compound(after, word + after)


def _neighbours(text: str, start: int, end: int) -> tuple[str, str]:
    """The words that are one space before and after the span, or nothing where there is none."""
    before = text[max(start - _REACH, 0) : start - 1].rpartition(" ")[2] if text.endswith(" ", 0, start) else ""
    after = _NEXT_WORD.match(text, end)
    return before.lstrip('("“*').lower(), after[1].lower() if after else ""


def _is_repeated(neighbour: str, word: str, meant: str) -> bool:
    """Whether the replacement adds the neighbour. If it is the neighbour, or a form of it, the writer said it twice."""
    if neighbour in word or len(meant) - len(neighbour) <= _LONGEST_ENDING:
        return False
    return len(neighbour) >= _SHORTEST_PART or neighbour in meant.split()


def _is_compound(neighbour: str, joined: str) -> bool:
    """Whether English also writes the pair as one word. With a function word that is chance, as in *a vid*."""
    if len(neighbour) < 2 or not neighbour.isalpha() or neighbour in function_words("empty"):
        return False
    return wordlists().zipf(joined) > 0
