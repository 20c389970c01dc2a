"""A definition, and what one is composed from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from neolex.english.articles import indefinite_article
from neolex.english.offensive import is_obscene, is_slur
from neolex.english.wordlists import wordlists

if TYPE_CHECKING:
    import numpy as np

SURE, LIKELY, POSSIBLE = 0.85, 0.5, 0.3
"""The three grades of a composed definition. docs/quality.md says how often a sure one was right."""

_ORIGINS = {
    "glossary": "from the glossary (model-written)",
    "terms": "from your own terms",
    "llm": "drafted by a language model",
    "reviewed": "from a reviewer",
    "wordnet": "composed from WordNet",
    "full form": "composed from its full form",
    "inflection": "composed from the word that it inflects",
    "affix": "composed from its affix and base",
    "blend": "composed from the words that it blends",
    "head": "composed from its parts",
    "writers": "as a writer explains it in these posts",
    "context": "as the given sentence explains it",
    "referent": "composed from whom it refers to",
    "emote": "from its use in chat",
    "usage": "from the words that are used like it",
}


@dataclass(frozen=True)
class Definition:
    """What a term or one of its senses means.

    Attributes:
        text: One sentence, or empty if nothing is known.
        basis: Where it comes from. A source that wrote it is `glossary`, `terms`, `llm` or `reviewed`. One that was
            composed rests on `wordnet`, `full form`, `inflection`, `affix`, `blend`, `head`, `writers`, `context`,
            `referent` or `emote`. `usage` only names words that are used like the term.
        sure: Whether it is likely enough to be stated as a fact. One from `usage` never is.
        pos: The part of speech.
        labels: Usage labels, such as a field, a dialect or `insult`.
        formation: How the term was formed, in words.
    """

    text: str = ""
    basis: str = ""
    sure: bool = False
    pos: str | None = None
    labels: tuple[str, ...] = ()
    formation: str = ""

    @property
    def hedged(self) -> str:
        """Its text, after "maybe:" if it is unsure. One from `usage` claims nothing, so it needs no hedge."""
        return self.text if self.sure or not self.text or self.basis == "usage" else f"maybe: {self.text}"

    @property
    def origin(self) -> str:
        """Its basis in words, and whether it is unsure."""
        origin = _ORIGINS.get(self.basis, "")
        return origin if self.sure or not origin else f"unsure: {origin}"


class Guess(NamedTuple):
    """A composed definition. `short` and `kind` are those of the meaning that it would make."""

    text: str
    basis: str
    confidence: float
    pos: str | None = None
    short: str = ""
    kind: str = "novel"
    formation: str = ""
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Subject:
    """The term that is being defined."""

    word: str
    category: str
    vector: np.ndarray | None  # learnt from its own uses
    topic: np.ndarray | None  # what chooses among a dictionary's senses: its sentence, its cues or its vector
    sentence: str = ""  # a post that the user gave
    is_whole: bool = True  # false for one of several senses, which the word's uses at large don't speak for


def sentence(text: str) -> str:
    """
    >>> sentence("a kind of mask ")
    'A kind of mask.'
    """
    text = text.strip().rstrip(".,;: ")
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('!', '?')) else '.'}" if text else ""


def uncapitalized(text: str) -> str:
    """A sentence as the second half of another."""
    first = text.partition(" ")[0].rstrip(",.").removesuffix("'s")
    return text[0].lower() + text[1:] if first == first.capitalize() and first.lower() in wordlists().standard else text


def with_article(noun: str) -> str:
    return f"{indefinite_article(noun)} {noun}"


def offence_labels(text: str) -> tuple[str, ...]:
    return ("insult",) if is_slur(text) else ("obscene",) if is_obscene(text) else ()
