"""What the words around a rising term say about it: a bot's formula, a name, or part of a longer expression."""

from __future__ import annotations

import numpy as np

from neolex.change.terms import LONGEST, Run
from neolex.change.uses import REACH, Uses
from neolex.corpus.vocabulary import END

SAMPLE = 48
"""Uses of a term that are enough to judge it."""
FIXED = 0.6
"""The share of uses in which a neighbour must be the same for it to belong to the expression."""

_FORMULA_WORDS = 5  # of the ten tokens around two uses: people hardly ever agree on so many by chance
_FORMULA_WORDS_AT_ONE_LENGTH = 3  # a word near the edge of a post has fewer around it
_LONG = 12  # tokens; shorter posts are often of one length by chance
_ONE_COMMUNITY = 0.9  # of the uses; a ritual is quoted elsewhere now and then
_NAME = 0.4  # of mid-sentence uses; many writers never capitalize a name


def is_formula(uses: Uses, length: int, counted: np.ndarray, compare_communities: bool) -> bool:
    """Whether most uses repeat another's wording, as a bot's do when it varies only a name or a number.

    Many people type the same few words ("ok boomer"), so a short post counts only if one community has them all.
    """
    if not len(uses.terms):
        return False
    around = np.delete(uses.windows, np.s_[REACH : REACH + length], axis=1)
    words = counted[around]
    around = around * words
    same = around[:, None] == around
    usual_length, share = _mode(uses.lengths)
    one_length = usual_length >= _LONG and share > 0.5
    copies = (same & words).sum(axis=2) >= (_FORMULA_WORDS_AT_ONE_LENGTH if one_length else _FORMULA_WORDS)
    if compare_communities and uses.communities.min() >= 0 and _mode(uses.communities)[1] >= _ONE_COMMUNITY:
        copies |= same.all(axis=2)
    np.fill_diagonal(copies, False)
    return bool(2 * copies.any(axis=1).sum() > len(around))


def is_heading(uses: Uses, length: int, counted: np.ndarray, colon: int) -> bool:
    """Whether most uses label a field ("Desktop link:") or follow the very same words, as in a form or an advert."""
    before, repeats = np.unique(uses.windows[:, :REACH], axis=0, return_counts=True)
    labels = np.count_nonzero(uses.windows[:, REACH + length] == colon)
    return bool(2 * max(labels, repeats[counted[before].any(axis=1)].max(initial=0)) > len(uses.terms))


def is_name(uses: Uses, length: int) -> bool:
    """Whether any of its words is often capitalized where it doesn't open a sentence."""
    for offset in range(length):
        inside = uses.windows[:, REACH + offset - 1] != END
        if uses.capitalized(offset).sum() > max(_NAME * inside.sum(), len(inside) / 4, 2):
            return True
    return False


def completed(run: Run, uses: Uses, counted: np.ndarray) -> Run:
    """The run with the words that nearly always stand beside it: "him cook" becomes "let him cook"."""
    first = REACH
    while len(run) < LONGEST and len(uses.terms):
        (left, left_share), (right, right_share) = (_mode(uses.windows[:, at]) for at in (first - 1, first + len(run)))
        if counted[right] and right_share >= FIXED:
            run = (*run, right)
        elif counted[left] and left_share >= FIXED:
            run, first = (left, *run), first - 1
        else:
            break
    return run


def _mode(values: np.ndarray) -> tuple[int, float]:
    """The commonest value and its share."""
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()]), counts.max() / len(values)
