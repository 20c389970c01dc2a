"""Keys and measures under which different spellings of a word look alike."""

import re
from itertools import islice, product

from jellyfish import metaphone
from rapidfuzz.distance import LCSseq

_RUN = re.compile(r"(.)\1+")
_WHOLE_RUN = re.compile(r"((.)\2+)")
_STRETCH = re.compile(r"(.)\1\1")
_VOWELS = str.maketrans("", "", "aeiouy")
_JOINERS = str.maketrans("", "", " '-.#")


def letters(text: str) -> str:
    """The text run together, without apostrophes, hyphens or a hashtag's mark."""
    return text if text.isalnum() else text.translate(_JOINERS)


def squeeze(word: str) -> str:
    """Each run of a letter, once: sooo and so, but also good and god."""
    return _RUN.sub(r"\1", word) if _RUN.search(word) else word


def is_stretched(word: str) -> bool:
    """English never has three of a letter in a row."""
    return bool(_STRETCH.search(word))


def unstretched(word: str) -> list[str]:
    """The word with each run of a letter cut to one or two."""
    pieces = _WHOLE_RUN.split(word)
    choices = [(piece[0], piece[:2]) if place % 3 else (piece,) for place, piece in enumerate(pieces) if place % 3 < 2]
    return [form for parts in islice(product(*choices), 32) if (form := "".join(parts)) != word]


def skeleton(word: str) -> str:
    """The first letter and the later consonants."""
    return word[:1] + word[1:].translate(_VOWELS)


def sound(word: str) -> str:
    """The Metaphone code (Philips 1990)."""
    return metaphone(word)


def overlap(first: str, second: str) -> float:
    """The longest common subsequence over the longer length: Zalmout et al., equation 3."""
    return LCSseq.normalized_similarity(first, second)
