"""A space from the corpus alone: skip-gram's vectors, mended for rare words."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from neolex.corpus.pieces import Pieces
from neolex.settings import Settings
from neolex.vectors.contexts import mean_contexts, topics_of
from neolex.vectors.mapping import TRUSTED_USES, ContextMap, context_weights, mean_row, trust
from neolex.vectors.rows import quantized, ridge, unit
from neolex.vectors.skipgram import Recipe, train_skipgram
from neolex.vectors.space import Space
from neolex.vectors.spelling import Lenders
from neolex.vectors.units import Units

WHITENING = 0.25
"""Each principal direction is scaled by its variance to minus this power: 0 changes nothing, 0.5 evens them all."""
OUTPUT_SHARE = 0.5
"""Adding a word's vector as a context brings it closer to the words that it occurs with (Levy et al. 2015)."""
HALF_MAPPED, LEAST_MAPPED = 60, 0.1
"""A word with about this many uses takes half of its vector from the map of contexts; the commonest take a little."""

_FREQUENCY_RANGE = 5, 20_000  # uses; too few words lie outside it to fit a curve to
_VARIANCE_FLOOR = 0.1  # of the mean, so that whitening doesn't blow up an empty direction


def trained_space(units: Units, recipe: Recipe, pieces: Pieces, settings: Settings) -> Space:
    """The presets keep skip-gram's vectors as they are. The default mends what it does badly for rare words.

    A table of vectors can take 280 MB, and the contexts three times that, so each is let go as soon as it is used.
    """
    refine = recipe.refine
    keys, counts = units.words + units.phrases, units.counts[len(units.marks) :]
    vectors, piece_keys, piece_rows = _trained_rows(units, recipe, refine, settings)
    mapping = ContextMap.untrained(np.zeros(vectors.shape[1], np.float32) if refine else mean_row(vectors))
    centred = mapping.centred(vectors)
    if refine:
        del vectors
    contexts = mean_contexts(units, centred, context_weights(counts), settings.seed, settings.workers)
    mapping = mapping.fitted(contexts, centred, counts)
    topics = topics_of(contexts, counts)
    if refine:
        # Regression shrinks the weak directions, which are those that tell near words apart.
        mapping = replace(mapping, matrix=mapping.matrix @ _whitener(mapping.predict(contexts), counts))
        mapped = (1 - (1 - LEAST_MAPPED) * counts / (HALF_MAPPED + counts)).astype(np.float32)[:, None]
        centred *= 1 - mapped
        centred += mapped * mapping.predict(contexts)
        vectors = centred = unit(centred)
    del contexts
    if refine and settings.pieces:
        words = slice(len(units.words))
        pulls = Lenders(keys, counts, vectors.__getitem__).pull(units.words, counts[words], vectors[words])
        vectors[words] = unit(vectors[words] + pulls)

    used = np.flatnonzero((counts > 0) & vectors.any(axis=1))
    return Space(
        [keys[i] for i in used[used < len(units.words)].tolist()],
        [keys[i] for i in used[used >= len(units.words)].tolist()],
        counts[used].clip(max=2**31 - 1).astype(np.int32),
        np.zeros(0, np.float32),
        quantized(vectors[used]),
        mapping.with_topics(centred, topics, counts),
        pieces,
        piece_keys,
        piece_rows,
        np.arange(len(used), dtype=np.int32),
        quantized(topics[used]),
    )


def _trained_rows(
    units: Units, recipe: Recipe, refine: bool, settings: Settings
) -> tuple[np.ndarray, list[str], np.ndarray]:
    """Unit vectors of the words and phrases; then the pieces that are in use, and their rows as stored."""
    counts = units.counts[len(units.marks) :]
    piece_uses = np.bincount(units.piece_rows, np.repeat(units.counts[: units.tokens], np.diff(units.piece_starts)))
    piece_uses = piece_uses[len(units.counts) :]
    used = np.flatnonzero(piece_uses)
    rows = np.append(len(units.marks) + np.arange(len(counts)), len(units.counts) + used)
    vectors, outputs = (unit(table[rows]) for table in train_skipgram(units, recipe, settings.seed, settings.workers))
    if refine:
        vectors = _evened(vectors + OUTPUT_SHARE * outputs, np.append(counts, piece_uses[used]))
    return vectors[: len(counts)], [units.pieces[i] for i in used.tolist()], quantized(vectors[len(counts) :])


def _evened(vectors: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """Takes out what vectors of like frequency share, and damps the strongest directions (Mu and Viswanath 2018)."""
    frequency = np.log(uses.clip(*_FREQUENCY_RANGE) / TRUSTED_USES).astype(np.float32)
    trend = np.vander(frequency / 4, 4).astype(np.float32)
    vectors = unit(vectors - trend @ ridge(trend, vectors, np.ones(len(uses)), 1.0))
    return unit(vectors @ _whitener(vectors, uses))


def _whitener(vectors: np.ndarray, uses: np.ndarray) -> np.ndarray:
    weighted = vectors * trust(uses)[:, None]
    variances, directions = np.linalg.eigh((weighted.T @ vectors).astype(np.float64))
    scales = (variances.clip(0) / (variances.mean() or 1) + _VARIANCE_FLOOR) ** -WHITENING
    return ((directions * scales) @ directions.T).astype(np.float32)
