"""What tells a sense from the word's others without any post: its case, and the words that it keeps company with."""

from __future__ import annotations

import numpy as np

from neolex.corpus.vocabulary import Vocabulary
from neolex.english.function_words import function_words
from neolex.english.offensive import is_obscene, is_slur
from neolex.senses.uses import NO_CASE, Uses
from neolex.text.case import LOWER, TITLE, UPPER
from neolex.text.tokens import WORD

MOST_CUES = 8

_FEWEST_POSTS = 3  # so that no cue quotes a single post
_LEAST_LIFT = 5.0  # times its rate in the corpus
_LEAST_LEAD = 2.0  # times its rate beside the word's other senses
_MOSTLY = 0.7
_CASES = {"lower": LOWER, "title": TITLE, "upper": UPPER}


def usual_case(uses: Uses) -> str:
    cases = uses.case[uses.case != NO_CASE]
    return next((name for name, case in _CASES.items() if (cases == case).sum() > _MOSTLY * len(cases)), "any")


def cues_of(uses: Uses, members: np.ndarray, vocabulary: Vocabulary, tokens: int) -> tuple[str, ...]:
    """The words that stand near these uses most tellingly: often, and far more often than by chance."""
    windows = np.sort(uses.windows[members], axis=1)
    ids, posts = np.unique(windows[np.diff(windows, prepend=-1) != 0], return_counts=True)
    usable = (posts >= _FEWEST_POSTS) & (vocabulary.types[ids] == WORD) & (ids != uses.words[0])
    ids, posts = ids[usable], posts[usable]
    lifts = posts / windows.size / (vocabulary.counts[ids] / tokens)
    others = np.sort(uses.windows[~members], axis=None)
    elsewhere = (others.searchsorted(ids, "right") - others.searchsorted(ids)) / max(len(others), 1)
    telling = np.flatnonzero((lifts >= _LEAST_LIFT) & (posts / windows.size >= _LEAST_LEAD * elsewhere))
    ranked = telling[np.argsort(-posts[telling] * np.log(lifts[telling]), kind="stable")][: 2 * MOST_CUES]
    words = [vocabulary.words[i] for i in ids[ranked].tolist()]
    shown = [
        word for word in words if word not in function_words("empty") and not is_slur(word) and not is_obscene(word)
    ]
    return tuple(shown[:MOST_CUES])
