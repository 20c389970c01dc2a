"""All that the normalizer needs to know of a word."""

from dataclasses import dataclass

from neolex.meanings.meaning import Meaning


@dataclass(frozen=True)
class Reading:
    category: str
    informal: float  # the chance that it is a coinage, variant, initialism or typo
    meanings: tuple[Meaning, ...] = ()  # best first
    ambiguous: bool = False  # also a standard word, letter or number, so context must decide
    stay: bool = False  # laughter or an interjection
    reviewed: bool = False
