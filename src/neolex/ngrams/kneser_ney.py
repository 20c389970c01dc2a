"""Interpolated Kneser-Ney with three discounts an order (Chen and Goodman), over text that has gaps."""

from __future__ import annotations

import numpy as np

from neolex.ngrams.backoff import Ngrams, assemble
from neolex.ngrams.model import END, START, UNKNOWN, LanguageModel

_BITS = 21
MOST_WORDS = 1 << _BITS
_WORD, _PAIR = MOST_WORDS - 1, MOST_WORDS**2 - 1
_PLAIN_DISCOUNTS = np.array([0, 0.75, 1.1, 1.5])  # for text too small to estimate them from
_ENOUGH_TRIGRAMS = 3_000_000  # beyond this, those seen once are most of the model's size and little of its worth


def trigram_codes(ids: np.ndarray) -> np.ndarray:
    """A code for each word and its two predecessors, in sentences that END closes. UNKNOWN is a gap."""
    v = np.roll(ids, 1).astype(np.int64)
    opens = v == END
    v[opens] = START
    u = np.roll(v, 1)
    u[opens] = START
    return (u << 2 * _BITS | v << _BITS | ids)[(ids != UNKNOWN) & ~(opens & (ids == END))]


def count(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct codes, rising, and their counts. It sorts `codes` in place."""
    codes.sort()
    starts = _run_starts(codes)
    return codes[starts], np.diff(starts, append=len(codes)).astype(np.int32)


def estimate(words: list[str], triples: np.ndarray, counts: np.ndarray, singletons: bool = True) -> LanguageModel:
    """The model of these counted trigram codes. Without `singletons`, no n-gram seen once is listed.

    A gap is never predicted and is no context. It only counts as one more word that the next may follow.
    """
    size = len(words)
    pairs, pair_of, pair_spread = _group(triples & _PAIR)
    pair_counts = np.bincount(pair_of, counts, len(pairs))
    v, w = pairs >> _BITS, pairs & _WORD

    spread = np.bincount(w, minlength=size)
    uniform = np.full(size, 1 / (size - 1))
    unigrams = _interpolate(np.zeros(size, np.int8), spread, uniform) if len(pairs) else uniform
    frequencies = np.bincount(w, pair_counts, size) + 0.5
    unigrams[START] = frequencies[START] = 0

    pair_spread = np.where(v == START, pair_counts, pair_spread).astype(np.int64)  # nothing can precede <s>
    pair_probabilities = _interpolate(v, pair_spread, unigrams[w])
    bigrams = Ngrams((v, w), np.log(pair_probabilities)).where((v != UNKNOWN) & (singletons | (pair_counts > 1)))

    whole = (triples >> 2 * _BITS != UNKNOWN) & ((v != UNKNOWN) & (v != START))[pair_of]
    least = 1 if singletons and len(triples) <= _ENOUGH_TRIGRAMS else 2
    listed = whole & (counts >= least)
    probabilities = _interpolate(triples >> _BITS, counts, pair_probabilities[pair_of[listed]], listed)
    triples = triples[listed]
    trigrams = Ngrams((triples >> 2 * _BITS, triples >> _BITS & _WORD, triples & _WORD), np.log(probabilities))
    with np.errstate(divide="ignore"):
        return assemble(words, np.log(frequencies / frequencies.sum()), np.log(unigrams), bigrams, trigrams)


def _run_starts(ordered: np.ndarray) -> np.ndarray:
    changes = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def _group(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """As `np.unique` with inverse and counts, in half the memory."""
    order = keys.argsort()
    distinct, counts = count(keys)
    inverse = np.empty(len(keys), np.int32)
    inverse[order] = np.repeat(np.arange(len(distinct), dtype=np.int32), counts)
    return distinct, inverse, counts


def _interpolate(
    contexts: np.ndarray, counts: np.ndarray, shorter: np.ndarray, wanted: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """Discounted relative counts, plus each context's discounted mass shared as in `shorter`. Contexts are sorted."""
    if not len(counts):
        return np.zeros(0)
    starts = _run_starts(contexts)
    context = np.repeat(np.arange(len(starts), dtype=np.int32), np.diff(starts, append=len(counts)))[wanted]
    discounts = _discounts(counts)[np.minimum(counts, 3)]
    freed, totals = np.add.reduceat(discounts, starts), np.add.reduceat(counts, starts, dtype=counts.dtype)
    return (counts[wanted] - discounts[wanted] + freed[context] * shorter) / totals[context]


def _discounts(counts: np.ndarray) -> np.ndarray:
    """The discounts for counts of 0, 1, 2, and 3 or more."""
    seen = np.array([np.count_nonzero(counts == times) for times in (1, 2, 3, 4)])
    if seen.all():
        times = np.arange(1, 4)
        discounts = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
        if (discounts > 0.05).all():
            return np.append(0, discounts)
    return _PLAIN_DISCOUNTS
