"""How much more one side uses each term than the other, and how sure that is."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

Z_95 = 1.96

_FREE_USES = 2
_TIMES_THE_OTHERS = 3


@dataclass(frozen=True)
class Tally:
    """One side's uses of each term, as they count towards the test."""

    uses: np.ndarray
    variance: np.ndarray  # of `uses`, as the differences between voices show it
    words: int


@dataclass(frozen=True)
class Odds:
    log_odds: np.ndarray
    error: np.ndarray
    z: np.ndarray
    q: np.ndarray  # the false discovery rate of a list that goes down as far as this term


def tally(terms: np.ndarray, voices: np.ndarray, voice_words: np.ndarray, size: int) -> Tally:
    """Counts uses, given each one's term and voice. A voice is an author, or a post whose author is unknown.

    A voice counts for at most two uses, plus three times what the other voices would have in as many words. The
    variance is the jackknife's, leaving out one voice at a time.
    """
    pairs, uses = np.unique(terms << 32 | voices, return_counts=True)
    term, voice = pairs >> 32, pairs & 0xFFFFFFFF
    words = int(voice_words.sum())
    others = np.maximum(words - voice_words, 1)
    expected = (np.bincount(term, uses, size)[term] - uses) * (voice_words / others)[voice]
    uses = np.minimum(uses, _FREE_USES + _TIMES_THE_OTHERS * expected)
    totals = np.bincount(term, uses, size)

    # The sum over all voices of (leverage * (uses - rate * words)) ** 2, expanded to skip those with no use.
    rates, leverage = totals / max(words, 1), (words / others) ** 2
    among_users = np.bincount(term, leverage[voice] * uses * (uses - 2 * rates[term] * voice_words[voice]), size)
    return Tally(totals, among_users + rates**2 * (leverage * voice_words**2).sum(), words)


def odds(a: Tally, b: Tally, tested: np.ndarray) -> Odds:
    """The log-odds ratio of Monroe, Colaresi and Quinn (2008, equations 16 to 22), with both sides as the prior.

    The prior weighs one use for every term. Their variance takes uses to be independent, which they aren't, so all
    counts are first divided by the term's design effect (Rao and Scott 1981). Their z, the log-odds over its error,
    stays small for a term that one side never uses, however often the other does. Ours is the signed root of the
    likelihood-ratio statistic (Dunning 1993), which is close to theirs for other terms.
    """
    uses = np.maximum(a.uses + b.uses, 1e-9)
    # Most of a difference's error comes from the smaller side, which the pooled effect would hide.
    own_a, own_b = (np.maximum(side.variance / np.maximum(side.uses, 1e-9), 1) for side in (a, b))
    of_difference = (own_a * b.words + own_b * a.words) / max(a.words + b.words, 1)
    effect = np.maximum(np.maximum((a.variance + b.variance) / uses, of_difference), 1)
    rate = uses / max(a.words + b.words, 1)
    logits, variance, deviance = [], np.zeros(len(uses)), np.zeros(len(uses))
    for side in (a, b):
        count, words = side.uses / effect, max(side.words, 1) / effect
        logits.append(np.log((count + 1) / np.maximum(words + 1 / rate - count - 1, 1)))
        variance += 1 / (count + 1)
        deviance += 2 * count * np.log(np.maximum(count, 1e-9) / (rate * words))
    log_odds = logits[0] - logits[1]
    z = np.sign(log_odds) * np.sqrt(np.maximum(deviance, 0))
    p = np.array([math.erfc(abs(score) / math.sqrt(2)) for score in z[tested].tolist()])
    q = np.ones(len(uses))
    q[tested] = false_discovery_rates(p)
    return Odds(log_odds, np.sqrt(variance), z, q)


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's (1995) adjusted p-values."""
    order = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q
