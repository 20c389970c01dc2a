"""The fixed vocabularies that describe a word. Each member is its own name as a string, and is stored as one."""

from enum import StrEnum, auto


class Category(StrEnum):
    """What a word is."""

    COINAGE = auto()
    VARIANT = auto()
    INITIALISM = auto()
    TYPO = auto()
    NAME = auto()
    FOREIGN = auto()
    STANDARD = auto()
    JUNK = auto()


class Kind(StrEnum):
    """How a word was formed from its meaning."""

    RESPELLING = auto()
    CLIPPING = auto()
    INITIALISM = auto()
    COMPOUND = auto()
    BLEND = auto()
    AFFIXED = auto()
    NICKNAME = auto()
    NOVEL = auto()


CATEGORIES: tuple[str, ...] = tuple(category.value for category in Category)
KINDS: tuple[str, ...] = tuple(kind.value for kind in Kind)

LISTED: tuple[str, ...] = (Category.COINAGE.value, Category.VARIANT.value, Category.INITIALISM.value)
"""The categories that make up the lexicon proper."""

PARAPHRASES: tuple[str, ...] = (Kind.BLEND.value, Kind.AFFIXED.value, Kind.NOVEL.value)
"""Kinds whose meanings explain a word but can't stand in for it."""

INFORMAL: tuple[str, ...] = (*LISTED, Category.TYPO.value)
"""The categories whose words have meanings. Any other is left as it is written."""

LEAST_SHOWN = 0.005
"""A guess with less confidence would print as 0.00, so it isn't shown to people."""
