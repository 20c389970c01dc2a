"""Grouping a word's uses into senses.

k-means splits any word's contexts, if only by topic. So each group is described by the words that could stand in for
the word there (Melamud, Levy and Dagan 2015), and groups with like substitutes are merged again. The groups of
*sandwich* all suggest *burrito* and become one; those of *salty* suggest *bitter* and *spicy* and stay apart.
"""

from __future__ import annotations

import numpy as np

from neolex.change.profiles import Batch, Profiles, cosines
from neolex.change.records import ERAS, RELATED, SENSE
from neolex.vectors.rows import unit

_FEWEST_USES = 60  # for groups large enough to describe
_GROUPS = 4
_ROUNDS = 4  # of k-means
_HINT_MEANING = 0.3  # the weight of a like vector, beside like contexts, in finding a hinted sense's substitutes
_HINTED_LIKENESS = 0.6  # and in ranking them, where it is otherwise 1
_SEEDS = 60  # the best substitutes, among which the groups' first centres are chosen
_ALIKE = 0.5  # cosine of two groups' substitutes
_COHERENT = 0.6  # cosine of a group's contexts and its substitutes' own; below it, nothing describes the group
_SMALLEST = 10  # uses


def group_senses(profiles: Profiles, batch: Batch, hints: np.ndarray) -> np.ndarray:
    """SENSE records for the batch's words that have several. `hints` are contexts that may be a sense, or zero."""
    if batch.contexts.shape[1] < _FEWEST_USES:
        return np.zeros(0, SENSE)
    substitutes, likeness, hinted = batch.substitutes.copy(), batch.likeness.copy(), np.flatnonzero(hints.any(axis=1))
    if len(hinted):  # a young sense has barely moved the word's vector, so its substitutes are sought by context
        more = profiles.nearest(batch.words[hinted], hints[hinted], _HINT_MEANING, substitutes.shape[1] // 5)
        for row, others in zip(hinted.tolist(), more, strict=True):
            new = np.setdiff1d(others, substitutes[row])
            substitutes[row, substitutes.shape[1] - len(new) :] = new
        likeness[hinted] = _HINTED_LIKENESS * cosines(profiles.vectors, batch.words[hinted], substitutes[hinted])
    typical = profiles.typical[substitutes]

    def describe(groups: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each group's size, centre, substitutes, and how well they fit it."""
        members = groups[:, None, :] == np.arange(_GROUPS)[:, None]
        centres = unit((members * batch.weights[:, None, :]) @ batch.contexts)
        fits = centres @ typical.transpose(0, 2, 1)
        best = np.argsort(-fits - likeness[:, None], axis=2)[:, :, :RELATED]
        related = np.take_along_axis(substitutes[:, None], best, 2)
        return members.sum(axis=2), centres, related, np.take_along_axis(fits, best, 2).mean(axis=2)

    groups = _k_means(batch, _seeds(typical[:, :_SEEDS], hints), typical)
    sizes, _, related, coherence = describe(groups)
    meanings = unit(profiles.vectors[related].sum(axis=2))
    groups = np.take_along_axis(_merged(meanings, (sizes > 0) & (coherence >= _COHERENT)), groups, 1)
    sizes, centres, related, coherence = describe(groups)

    sound = (sizes >= _SMALLEST) & (coherence >= _COHERENT)
    eras = np.append(profiles.calendar.bins(ERAS), ERAS)  # the last answers for an undated use
    records = []
    for row in np.flatnonzero(sound.sum(axis=1) > 1).tolist():
        kept = np.flatnonzero(sound[row])
        fit = centres[row, kept] @ batch.contexts[row].T
        senses = np.where(sound[row, groups[row]], groups[row], kept[fit.argmax(axis=0)])
        for at in np.argsort(-np.bincount(senses, minlength=_GROUPS)[kept], kind="stable").tolist():
            among = senses == kept[at]
            by_era = np.bincount(eras[batch.uses.periods[row, among]], minlength=ERAS + 1)[:ERAS]
            words = profiles.ids[batch.words[row]], among.sum(), profiles.ids[related[row, kept[at]]]
            records.append((*words, batch.examples(row, fit[at], among), by_era))
    return np.array(records, SENSE)


def _seeds(typical: np.ndarray, hints: np.ndarray) -> np.ndarray:
    """The best substitute's context, any hint, and then each time the substitute's that is least like those chosen."""
    rows, seeds = np.arange(len(typical)), typical[:, :1]
    while seeds.shape[1] < _GROUPS:
        seed = typical[rows, (typical @ seeds.transpose(0, 2, 1)).max(axis=2).argmin(axis=1)]
        if seeds.shape[1] == 1:
            seed = np.where(hints.any(axis=1, keepdims=True), unit(hints), seed)
        seeds = np.concatenate([seeds, seed[:, None]], axis=1)
    return seeds


def _k_means(batch: Batch, seeds: np.ndarray, typical: np.ndarray) -> np.ndarray:
    """Each use's group. Contexts are compared along the directions in which the substitutes' contexts differ, which
    are those of sense; compared plainly, they would split by whether "a" or "the" comes first."""
    apart = typical - typical.mean(axis=1, keepdims=True)
    metric = apart.transpose(0, 2, 1) @ apart
    weights = batch.weights[:, None, :]
    contexts = batch.contexts - weights @ batch.contexts / weights.sum(axis=2, keepdims=True)
    centres = seeds - seeds.mean(axis=1, keepdims=True)
    for _ in range(_ROUNDS):
        directions = centres @ metric
        directions /= np.sqrt(np.vecdot(directions, centres).clip(1e-12))[:, :, None]
        fits = directions @ contexts.transpose(0, 2, 1)
        centres = ((fits == fits.max(axis=1, keepdims=True)) * weights) @ contexts
    return fits.argmax(axis=1)


def _merged(meanings: np.ndarray, coherent: np.ndarray) -> np.ndarray:
    """For each group, the first that it is joined to by a chain of alike ones. A vague group links nothing."""
    links = (meanings @ meanings.transpose(0, 2, 1) >= _ALIKE) & coherent[:, :, None] & coherent[:, None, :]
    return np.linalg.matrix_power(links | np.eye(_GROUPS, dtype=bool), _GROUPS).argmax(axis=2)
