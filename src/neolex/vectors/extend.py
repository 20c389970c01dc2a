"""Bringing a model's own vectors up to date after a small update, without training them again."""

from __future__ import annotations

import numpy as np

from neolex.settings import Settings
from neolex.vectors.adapt import with_guessed_topics, with_rows
from neolex.vectors.contexts import mean_contexts, topics_of
from neolex.vectors.mapping import context_weights
from neolex.vectors.rows import quantized, unit
from neolex.vectors.space import Space
from neolex.vectors.units import Units
from neolex.vectors.unseen import combined

_LEAST_NEW = 0.2  # of a word's uses; a trained vector is better than one from contexts, unless many of those are new


def extend_space(earlier: Space, waiting: np.ndarray, units: Units, settings: Settings) -> tuple[Space, np.ndarray]:
    """New words are placed by their contexts, parts and spelling. Others move as far as their uses are new.

    `waiting` has each key's uses from earlier updates that were too few to move it. So has the array that is returned.
    """
    keys, counts = units.words + units.phrases, units.counts[len(units.marks) :]
    ids, mapping = earlier.ids(keys), earlier.mapping
    known = np.flatnonzero(ids >= 0)
    from_elsewhere = earlier.support - earlier.counts
    support, inherited = np.zeros((2, len(keys)), np.float32)
    support[known], inherited[known] = (earlier.support - waiting)[ids[known]], from_elsewhere[ids[known]]
    new_share = 1 - support / np.maximum(counts + inherited, 1)
    moving = np.flatnonzero((new_share >= _LEAST_NEW) & (counts > 0))

    rows, topics = np.zeros((2, len(keys), earlier.dimensions), np.float32)
    rows[known], topics[known] = earlier.rows(ids[known]), earlier.topical(ids[known])
    vectors = mapping.centred(rows)
    weights = context_weights(counts + inherited)
    contexts = mean_contexts(units, vectors, weights, settings.seed, settings.workers, only=moving)
    placed, uses = mapping.predict(contexts), counts[moving]
    is_new = ids[moving] < 0
    new_keys = [keys[at] for at in moving[is_new].tolist()]
    placed[is_new] = combined(earlier.embedder.from_parts(new_keys), placed[is_new], uses[is_new])
    if settings.pieces:
        placed[is_new] = earlier.embedder.sharpened(new_keys, uses[is_new], placed[is_new])
    placed_topics = unit(with_guessed_topics(mapping, placed, topics_of(contexts, uses), uses))

    share = new_share[moving, None].astype(np.float32)
    rows[moving] = mapping.restored((1 - share) * vectors[moving] + share * placed)
    topics[moving] = (1 - share) * topics[moving] + share * placed_topics
    others = np.setdiff1d(np.flatnonzero(from_elsewhere > 0), ids)
    space = with_rows(earlier, units, quantized(rows), topics, inherited, others)
    still = np.setdiff1d(known, moving)
    still_waiting = np.zeros(len(space), np.float32)
    still_waiting[space.ids(keys[at] for at in still.tolist())] = (counts + inherited - support)[still]
    return space, still_waiting
