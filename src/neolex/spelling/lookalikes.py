"""The characters that people put in a letter's place, or between letters, to disguise a word.

Look-alikes come from the confusables of Unicode Technical Standard 39, through the confusable-homoglyphs package.
"""

from __future__ import annotations

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache
from string import ascii_lowercase


class Trick(StrEnum):
    NONE = ""
    SYMBOL = "digits or symbols for letters"
    LOOKALIKE = "look-alike letters"
    STYLED = "full-width or styled letters"
    RESPELT = "letters swapped for similar ones"
    STAR = "hidden letters"
    STRETCH = "stretched letters"
    SPACE = "spaced letters"
    DOT = "marks between letters"
    INVISIBLE = "invisible characters"


_SYMBOLS = {
    "0": "o", "1": "il", "2": "z", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "t", "8": "b", "9": "g",
    "@": "a", "$": "s", "!": "il", "|": "il", "+": "t", "(": "c", "<": "c", "¡": "i", "§": "s",
    "€": "e", "£": "le", "¢": "c", "¥": "y", "©": "c", "®": "r", "°": "o", "×": "x",
}  # fmt: skip
_RESPELLINGS = {"k": "c", "c": "k", "q": "g", "v": "u", "z": "s", "y": "i", "l": "i", "i": "l"}
# Likenesses that readers see, though they are too loose for Unicode's list.
_LOOSE_LIKENESSES = dict(zip("αβεηικμπτχωвгдиклмнптцчшьяєß", "abenikuntxwbrankamhntuywbreb", strict=True))
_FOR_ANY_LETTER = "*∗✱⁎#%•●■"
_FOR_A_VOWEL = "x-_@&?"
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"
_LETTER_IN_A_NAME = re.compile(r"(?:LATIN|REGIONAL INDICATOR) .*?\b(?:LETTER|CAPITAL) ([A-Z])(?: WITH .*)?$")
_REMEMBERED = 1 << 14

PAIRS = {
    "ph": ("f", Trick.RESPELT), "vv": ("w", Trick.RESPELT), "rn": ("m", Trick.RESPELT),
    "()": ("o", Trick.SYMBOL), "|<": ("k", Trick.SYMBOL), "><": ("x", Trick.SYMBOL), "|)": ("d", Trick.SYMBOL),
}  # fmt: skip
"""Two characters that stand for one letter."""


@lru_cache(_REMEMBERED)
def letters_for(character: str) -> dict[str, Trick]:
    """Each letter that a character may stand for, and by what trick. Case makes no difference."""
    lower = character.lower()[0]
    found = dict.fromkeys(ascii_lowercase if lower in _FOR_ANY_LETTER else "", Trick.STAR)
    found |= dict.fromkeys("aeiou" if lower in _FOR_A_VOWEL else "", Trick.STAR)
    found |= dict.fromkeys(_SYMBOLS.get(lower, ""), Trick.SYMBOL)
    found |= dict.fromkeys(_RESPELLINGS.get(lower, ""), Trick.RESPELT)
    if not lower.isascii() and not found and not is_invisible(character):
        found = _beyond_ascii(lower)
    return found | {lower: Trick.NONE} if lower.isalnum() else found


def _beyond_ascii(lower: str) -> dict[str, Trick]:
    from confusable_homoglyphs.confusables import confusables_data

    plain = unicodedata.normalize("NFKC", lower).lower()
    if len(plain) == 1 and plain.isascii():
        return {letter: trick or Trick.STYLED for letter, trick in letters_for(plain).items() if trick != Trick.RESPELT}
    base = unicodedata.normalize("NFD", plain)[0]
    likes = {base, _LOOSE_LIKENESSES.get(base, "")}
    for form in (lower, lower.upper(), base, base.upper()):
        likes.update(like["c"].lower() for like in confusables_data.get(form, ()))
    if named := _LETTER_IN_A_NAME.search(unicodedata.name(lower, "")):
        likes.add(named[1].lower())
    if "l" in likes and not named:  # Unicode files every upright stroke under l
        likes.add("i")
    return {like: Trick.LOOKALIKE for like in sorted(likes) if len(like) == 1 and like in ascii_lowercase}


@lru_cache(_REMEMBERED)
def is_invisible(character: str) -> bool:
    """It takes no room of its own: zero-width and direction marks, fillers, and accents typed apart."""
    return unicodedata.category(character) in ("Cf", "Mn", "Me") or character in _BLANK_LETTERS


@lru_cache(_REMEMBERED)
def gap_trick(character: str) -> Trick:
    """The trick of putting this character between two letters. NONE for a letter or digit, which can't be skipped."""
    if is_invisible(character):
        return Trick.INVISIBLE
    if character.isspace():
        return Trick.SPACE
    is_letter = character.isalnum() or {Trick.STYLED, Trick.LOOKALIKE} & set(letters_for(character).values())
    return Trick.NONE if is_letter else Trick.DOT
