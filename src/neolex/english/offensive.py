"""Slurs and obscenities: finding them, masking them, and keeping them out of meanings."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

DATA = Path(__file__).parent / "data"

REMEMBERED = 1 << 17
"""Words whose verdict is kept. Meanings are drawn from a vocabulary about this large, so most checks are look-ups."""

_WORD = re.compile(r"[^\W_]+(?:\*+[^\W_]+)*")
_LETTERS_FOR_DIGITS = str.maketrans("0134", "oiea")


class _Spellings:
    """A set of entries in the notation that slurs.txt describes."""

    def __init__(self, entries: Iterable[str], innocent: _Spellings | None = None) -> None:
        entries = list(entries)
        whole = [_expression(entry) for entry in entries if not entry.startswith("*")]
        inside = [_expression(entry[1:]) for entry in entries if entry.startswith("*")]
        self._pattern = re.compile("|".join([*whole, f".*?(?:{'|'.join(inside) or '(?!)'})"]))
        self._innocent = innocent

    def __contains__(self, word: str) -> bool:
        return bool(self._pattern.fullmatch(word)) and not (self._innocent and word in self._innocent)


@dataclass(frozen=True)
class _Family:
    """One obscenity: its spellings, and the milder or shortened forms that stand for it."""

    spellings: _Spellings
    stand_ins: _Spellings


def _expression(entry: str) -> str:
    """Elongation takes three of a letter, since two often make another word (woop, Niger)."""
    ends_open = entry.endswith("*") and not entry.endswith("**")
    runs = [(re.escape(letter), len(list(run))) for letter, run in groupby(entry[: len(entry) - ends_open])]
    first = runs[0][0]
    body = "".join(f"{letter}(?:{letter}{{2,}})?" if n == 1 else letter * n + "+" for letter, n in runs)
    plural = "" if entry.endswith("s") else "(?:s|s{3,}|z+)?"
    return f"{first}(?<!{first}{first}){body.removeprefix(first)}{'.*' if ends_open else plural}"


@cache
def _read(name: str) -> tuple[list[str], _Spellings]:
    """A list's lines of entries, and its innocent words."""
    lines = [line for line in (DATA / name).read_text("utf-8").splitlines() if line and not line.startswith("#")]
    innocent = _Spellings(entry[1:] for line in lines if line.startswith("!") for entry in line.split())
    return [line for line in lines if not line.startswith("!")], innocent


@cache
def _listed(name: str) -> _Spellings:
    lines, innocent = _read(name)
    return _Spellings((entry for line in lines for entry in line.partition("|")[0].split()), innocent)


@cache
def _families() -> list[_Family]:
    lines, innocent = _read("obscenities.txt")
    return [_Family(*(_Spellings(side.split(), innocent) for side in line.split("|"))) for line in lines]


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())


def _holds(spellings: _Spellings, text: str) -> bool:
    words = _words(text)
    if not text.isalpha():
        words = [form for word in words for form in (word.translate(_LETTERS_FOR_DIGITS), word.rstrip("0123456789"))]
    return any(map(spellings.__contains__, words))


@lru_cache(REMEMBERED)
def is_slur(word: str) -> bool:
    """Whether this word, or any word of this phrase, is a slur. Reclaimed spellings count."""
    return _holds(_listed("slurs.txt"), word)


@lru_cache(REMEMBERED)
def is_obscene(word: str) -> bool:
    """Whether this word, or any word of this phrase, is an obscenity. Initialisms (wtf) and mild oaths are not."""
    return _holds(_listed("obscenities.txt"), word)


def slur_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each word that is or holds a slur."""
    return [match.span() for match in _WORD.finditer(text) if is_slur(match[0])]


def mask(text: str) -> str:
    """The text with all but the first letter of each slur starred. Its length, and so every offset, is kept."""
    return _WORD.sub(lambda match: match[0][0].ljust(len(match[0]), "*") if is_slur(match[0]) else match[0], text)


def allowed(original: str, meaning: str) -> bool:
    """Whether `meaning` may be offered for `original`.

    It may hold a slur only if the writer typed that slur letter for letter, so one spelling never becomes another.
    It may hold an obscenity only if the original spells or abbreviates it.
    """
    if all(map(_is_clean, meaning.split())):
        return True
    for word in _words(meaning):
        if is_slur(word):
            if not any(word in typed and is_slur(typed) for typed in _words(original)):
                return False
        elif is_obscene(word) and not (_spells(original, word) or _shortens(original, meaning)):
            return False
    return True


@lru_cache(REMEMBERED)
def _is_clean(word: str) -> bool:
    return not (is_slur(word) or is_obscene(word))


def _spells(original: str, obscenity: str) -> bool:
    return all(
        _holds(family.spellings, original) or _holds(family.stand_ins, original)
        for family in _families()
        if _holds(family.spellings, obscenity)
    )


def _shortens(original: str, meaning: str) -> bool:
    """Whether the original is the meaning's words run together, or their initials."""
    words = _words(re.sub("['’]", "", meaning))
    typed = "".join(_words(original))
    if len(words) < 2 or typed in _read("obscenities.txt")[1]:
        return False
    return typed == "".join(words) or _squeeze(typed) == _squeeze(word[0] for word in words)


def _squeeze(letters: Iterable[str]) -> str:
    return "".join(letter for letter, _ in groupby(letters))
