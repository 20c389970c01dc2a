"""What normalizing returns: the new text, and the edits that made it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Edit:
    """One change to a text. Offsets count code points in the text as it was given.

    Attributes:
        start: Where the replaced span starts.
        end: Where it ends.
        original: What stood there.
        replacement: What stands there now.
        confidence: The chance that the edit is right.
        kind: How the original was formed from the replacement, such as `respelling` or `initialism`.
        evidence: The reasons for it, in words.
        source: Where its meaning comes from, as in `Meaning`.
    """

    start: int
    end: int
    original: str
    replacement: str
    confidence: float
    kind: str
    evidence: tuple[str, ...] = ()
    source: str = "inferred"


@dataclass(frozen=True)
class Result:
    """A normalized text.

    Attributes:
        text: The text with the edits made.
        edits: The edits, in order. They never overlap.
    """

    text: str
    edits: tuple[Edit, ...] = ()

    @classmethod
    def of(cls, text: str, edits: Sequence[Edit]) -> Result:
        """Splice the edits into `text`. Everything outside their spans stays as it is."""
        pieces, at = list[str](), 0
        for edit in edits:
            pieces += text[at : edit.start], edit.replacement
            at = edit.end
        return cls("".join(pieces) + text[at:], tuple(edits))

    def undo(self) -> str:
        """The text as it was given.

        >>> Result.of("c u", [Edit(0, 1, "c", "see", 0.9, "respelling")]).undo()
        'c u'
        """
        inverse, growth = [], 0
        for edit in self.edits:
            start = edit.start + growth
            inverse.append(Edit(start, start + len(edit.replacement), edit.replacement, edit.original, 1, edit.kind))
            growth += len(edit.replacement) - len(edit.original)
        return Result.of(self.text, inverse).text

    def _repr_html_(self) -> str:
        from neolex.text.display import block, marked

        spans = ((e.start, e.end, e.replacement, f"{e.kind}, {e.source}, {e.confidence:.2f}") for e in self.edits)
        return block(marked(self.undo(), spans))
