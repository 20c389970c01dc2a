"""The glossary of common slang, chat and African American English terms.

It is model-written, and takes nothing from the data that neolex is scored on.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

GLOSSARY = Path(__file__).parent / "data" / "glossary.tsv"


@dataclass(frozen=True)
class Term:
    """A word or expression, in lower case, and what it means."""

    word: str
    meanings: tuple[str, ...]
    """Best first. Paraphrases for blends, affixed and novel words; for other kinds they can replace the word."""
    kind: str
    category: str
    ambiguous: bool
    """Also an ordinary word, letter, number, name or unit, so context must decide."""
    stay: bool
    """Laughter or an interjection: explained, never replaced."""
    aae: bool
    """Belongs to African American English or comes from it. This describes the word, never its writer."""


@cache
def glossary() -> dict[str, Term]:
    """Every term, by its word."""
    terms = {}
    for line in GLOSSARY.read_text("utf-8").splitlines()[1:]:
        word, meanings, kind, category, flags = line.split("\t")
        marked = flags.split(",")
        terms[word] = Term(
            word, tuple(meanings.split("|")), kind, category, "ambiguous" in marked, "stay" in marked, "aae" in marked
        )
    return terms
