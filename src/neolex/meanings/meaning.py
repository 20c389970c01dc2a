"""What neolex says about a word's meaning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Meaning:
    """One reading of a word.

    `confidence` is the chance that it is right. `source` is "inferred", "glossary", "tuned" or "reviewed".
    `stated` counts the posts in which a writer says that this is what the word means.
    """

    text: str
    confidence: float
    kind: str
    evidence: tuple[str, ...] = ()
    source: str = "inferred"
    stated: int = 0
