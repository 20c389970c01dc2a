"""Keys and measures under which different spellings of a word look alike."""

from jellyfish import metaphone
from rapidfuzz.distance import LCSseq

_VOWELS = str.maketrans("", "", "aeiouy")
_JOINERS = str.maketrans("", "", " '-.#")


def letters(text: str) -> str:
    """The text run together, without apostrophes, hyphens or a hashtag's mark."""
    return text if text.isalnum() else text.translate(_JOINERS)


def skeleton(word: str) -> str:
    """The first letter and the later consonants."""
    return word[:1] + word[1:].translate(_VOWELS)


def sound(word: str) -> str:
    """The Metaphone code (Philips 1990)."""
    return metaphone(word)


def overlap(first: str, second: str) -> float:
    """The longest common subsequence over the longer length: Zalmout et al., equation 3."""
    return LCSseq.normalized_similarity(first, second)
