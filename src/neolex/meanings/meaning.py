"""What neolex says about a word's meaning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Meaning:
    """One reading of a word.

    `confidence` is the chance that it is right. `source` is "inferred", "glossary", "tuned" or "reviewed".
    """

    text: str
    confidence: float
    kind: str
    evidence: tuple[str, ...] = ()
    source: str = "inferred"
