"""Words that no list or frequency table has heard of, yet that a corpus uses again and again.

They are what neolex is for, but few of the classifier's training words are like them, since the tables already know
most of the slang in its corpora. Without vectors to go on, plain reasoning makes some categories far less likely.
"""

import numpy as np

from neolex.detect.signals import Signals
from neolex.settings import CATEGORIES, LISTED

_ENOUGH_USES = 10  # mid-sentence
_CONSISTENT = 0.8
_LIKELY = 0.5
_DISCOUNT = 0.15  # not 0: of such words in lower case, one in fourteen of the labelled ones is still a name
_KNOWN = ("zipf", "foreign_zipf", "level", "name_level", "abbreviation_level", "embedded", "digits", "hashtag")
_RESPELT = ("unstretched_zipf", "unspoken_zipf", "stretched", "echoes", "interjection")
_COINAGE, _VARIANT, _TYPO, _NAME = map(CATEGORIES.index, ("coinage", "variant", "typo", "name"))


def with_novelty(probabilities: np.ndarray, signals: Signals) -> np.ndarray:
    """Kept capitalized, such a word is seldom slang; in lower case, seldom a name or a respelling of nothing."""
    novel = (sum(signals[name] for name in _KNOWN) == 0) & (signals["cased"] >= _ENOUGH_USES)
    lower = novel & (signals["lower"] >= _CONSISTENT)
    original = lower & (sum(signals[name] for name in _RESPELT) == 0) & ~(signals["means_respelling"] >= _LIKELY)
    adjusted = probabilities.copy()
    adjusted[novel & (signals["title"] >= _CONSISTENT), : len(LISTED)] *= _DISCOUNT
    adjusted[lower, _NAME] *= _DISCOUNT
    for category in _VARIANT, _TYPO:
        adjusted[original, _COINAGE] += adjusted[original, category] * (1 - _DISCOUNT)
        adjusted[original, category] *= _DISCOUNT
    return adjusted / adjusted.sum(axis=1, keepdims=True)
