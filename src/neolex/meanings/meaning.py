"""What neolex says about a word's meaning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Meaning:
    """One reading of a word.

    `confidence` is the chance that it is right. `source` is "inferred", "glossary", "tuned" or "reviewed".
    `stated` counts the posts in which a writer says that this is what the word means.
    `text` is short enough to stand in a sentence. `definition` says more, where a source gives one, with the part of
    speech (`pos`) and usage `labels`.
    """

    text: str
    confidence: float
    kind: str
    evidence: tuple[str, ...] = ()
    source: str = "inferred"
    stated: int = 0
    definition: str = ""
    pos: str | None = None
    labels: tuple[str, ...] = ()
