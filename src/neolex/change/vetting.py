"""Whether a difference in a word's contexts is one of meaning.

Contexts also differ when the word is a bot's command or a one-word reply, a name, a word of another language, or the
same word in a new topic (*shortage* in 2020). Each rule here looks at the uses that differ.
"""

from __future__ import annotations

import numpy as np

from neolex.change.profiles import Batch, Profiles
from neolex.change.uses import REACH, Uses
from neolex.corpus.store import READABLE
from neolex.corpus.vocabulary import END
from neolex.text import language
from neolex.vectors.rows import unit

_FOREIGN = 0.08  # of the tokens around the uses
_ALONE = 0.6  # of the uses open their post, and as many are in a post of a few words
_MORE_CAPITALS = 0.25  # of mid-sentence uses
_NAME_WEIGHT = 0.5  # a new name, such as Zoom, is a new meaning of a kind, but comes after the new senses
_UNRELATED = 0.3  # cosine of a word with those that it is now used like; in a new topic they are still its associates
_SHORT_POSTS = 0.14  # of the uses; a post of a few words has hardly any topic, so there the word itself must differ
_LONG_POSTS_WEIGHT = 0.3
_VARIED = 0.7  # mean novelty; below it, the uses are largely one phrase ("supply chain shortage")


def is_running_text(profiles: Profiles, uses: Uses) -> bool:
    """Whether the uses are in English sentences, rather than commands, labels, one-word replies or another language."""
    opening, short = (uses.windows[:, REACH - 1] == END).mean(), (uses.lengths < READABLE[0]).mean()
    foreign = profiles.languages[np.delete(uses.windows, REACH, axis=1)] > language.ENGLISH
    return bool(min(opening, short) < _ALONE and foreign.mean() < _FOREIGN)


def is_new_name(uses: Uses, usual: Uses) -> bool:
    def capitals(of: Uses) -> float:
        return of.capitalized().sum() / max((of.windows[:, REACH - 1] != END).sum(), 1)

    return bool(capitals(uses) - capitals(usual) > _MORE_CAPITALS)


def new_sense_weight(
    profiles: Profiles, batch: Batch, row: int, novel: np.ndarray, earlier: np.ndarray, related: np.ndarray
) -> float:
    """From 0 to 1: how much the `novel` uses, which are like the `related` words, look like a sense and not a topic."""
    uses = batch.uses[row]
    if not is_running_text(profiles, uses[novel]):
        return 0.0
    likeness = profiles.vectors[batch.words[row]] @ unit(profiles.vectors[related].sum(axis=0))
    short = min((uses.lengths[novel] < READABLE[0]).mean() / _SHORT_POSTS, 1)
    weight = min((1 - likeness) / (1 - _UNRELATED), 1) ** 2
    weight *= _LONG_POSTS_WEIGHT + (1 - _LONG_POSTS_WEIGHT) * short
    weight *= min(batch.novelty[row, novel].mean() / _VARIED, 1) ** 2
    return float(weight * (_NAME_WEIGHT if is_new_name(uses[novel], uses[earlier]) else 1))
