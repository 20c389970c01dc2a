"""Plain reasoning for words without vectors, in cases that the classifier's training words hardly cover."""

from __future__ import annotations

import numpy as np

from neolex.detect.signals import Signals
from neolex.labels import CATEGORIES, LISTED

_DISCOUNT = 0.15  # what is left of a category that the reasoning speaks against; each has its exceptions
_ENOUGH_USES = 10  # mid-sentence
_CONSISTENT = 0.8
_MOSTLY = 0.5
_SURE = 0.9  # any short new word is one letter from some old one
_PLAUSIBLE = 0.2
_COMMON_IN_ENGLISH = 3.0  # Zipf: once in a million words
_LISTS = ("level", "name_level", "abbreviation_level")
_RESPELT = ("unstretched_zipf", "unspoken_zipf", "stretched", "echoes", "interjection")


def corrected(probabilities: np.ndarray, signals: Signals) -> np.ndarray:
    adjusted = probabilities.copy()
    for words, unlikely, instead in _novelty(signals) + _language(signals):
        rows = np.flatnonzero(words & (signals["embedded"] == 0))
        for column in map(CATEGORIES.index, unlikely):
            if instead:
                adjusted[rows, CATEGORIES.index(instead)] += adjusted[rows, column] * (1 - _DISCOUNT)
            adjusted[rows, column] *= _DISCOUNT
    return adjusted / adjusted.sum(axis=1, keepdims=True)


Correction = tuple[np.ndarray, tuple[str, ...], str | None]
"""Which words, the categories that they are unlikely to be, and the one that gains (None: all the others)."""


def _novelty(signals: Signals) -> list[Correction]:
    """Words that no list or frequency table has heard of, yet that a corpus uses again and again.

    They are what neolex is for, but the tables already know most of the slang that it was trained on. Kept capitalized,
    such a word is seldom slang; kept in lower case, it is seldom a name, or a respelling of nothing.
    """
    known = sum(signals[name] for name in (*_LISTS, "zipf", "foreign_zipf", "digits", "hashtag"))
    novel = (known == 0) & (signals["cased"] >= _ENOUGH_USES)
    lower = novel & (signals["lower"] >= _CONSISTENT)
    respelt = (sum(signals[name] for name in _RESPELT) > 0) | (signals["means_respelling"] >= _SURE)
    return [
        (novel & (signals["title"] >= _CONSISTENT), LISTED, None),
        (lower, ("name",), None),
        (lower & ~respelt, ("variant", "typo"), "coinage"),
    ]


def _language(signals: Signals) -> list[Correction]:
    """The posts say what language a word is in, whatever it looks like. Dialect is neither foreign nor an error."""
    plain = ~(signals["title"] >= _MOSTLY)
    repeated = plain & (signals["uses"] > 1)
    common = signals["zipf"] >= _COMMON_IN_ENGLISH
    abroad = repeated & ~common & (signals["foreign_post"] >= _CONSISTENT)
    at_home = repeated & common & (signals["foreign_post"] == 0)
    spoken = plain & signals["dropped_g"].astype(bool) & (sum(signals[name] for name in _LISTS) == 0)
    return [
        (spoken, ("typo", "name", "standard"), "variant"),
        (at_home & (signals["means_respelling"] >= _PLAUSIBLE), ("foreign",), "variant"),
        (abroad, (*LISTED, "typo"), "foreign"),
    ]
