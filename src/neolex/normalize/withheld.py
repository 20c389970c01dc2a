"""The edits that a normalizer could have made, and why it didn't."""

from __future__ import annotations

from collections.abc import Sequence

from neolex.english.wordlists import wordlists
from neolex.labels import PARAPHRASES
from neolex.normalize.edits import Edit
from neolex.normalize.normalizer import Normalizer
from neolex.text.tokens import key_of


def left_as_written(
    normalizer: Normalizer,
    text: str,
    keep: Sequence[str] = (),
    paraphrase: bool = False,
    gloss: bool = False,
    community: str | None = None,
) -> dict[Edit, str]:
    """Each reason is found by asking again with one option changed, so it can't disagree with the normalizer."""

    def edits(keep: Sequence[str], paraphrase: bool, least: float | None = None) -> Sequence[Edit]:
        return normalizer.normalize(text, keep, paraphrase or None, gloss, least, community).edits

    made, unkept, paraphrased = edits(keep, paraphrase), edits((), paraphrase), edits((), True)
    reasons = {}
    for edit in normalizer.normalize(text, (), True, False, 0, community).edits:
        is_ordinary = not _overlaps(edit, paraphrased) and wordlists().is_standard(key_of(edit.original))
        if is_ordinary or _overlaps(edit, made):
            continue
        if _overlaps(edit, unkept):
            reasons[edit] = "You asked to leave it alone."
        elif not _overlaps(edit, paraphrased):
            reasons[edit] = f"The meaning is unsure here: an edit needs a chance of {normalizer.min_confidence:.0%}."
        elif edit.kind in PARAPHRASES:
            reasons[edit] = "It has no standard spelling, so only a paraphrase can replace it."
        else:
            reasons[edit] = "It is established, or its meaning isn't a plain swap, so only paraphrasing replaces it."
    return reasons


def _overlaps(edit: Edit, others: Sequence[Edit]) -> bool:
    return any(other.start < edit.end and edit.start < other.end for other in others)
