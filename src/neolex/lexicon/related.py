"""The words that are used most like a word, or like one of its senses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from neolex.english.offensive import is_slur

if TYPE_CHECKING:
    from neolex.vectors.space import Space

RELATED = 10
_SHORTLIST = 200


def related_words(space: Space, words: Sequence[str], context: Sequence[str] = ()) -> list[tuple[str, ...]]:
    """A word with neither a vector nor a context has none: its spelling alone would only suggest look-alikes."""
    import numpy as np

    vectors = {word: space.embed(word, [list(context)]) if context else space.vector(word) for word in words}
    known = {word: vector for word, vector in vectors.items() if vector is not None}
    found = {}
    if known:
        nearest, _ = space.nearest(np.array(list(known.values())), min(2 * RELATED, len(space)))
        found = {word: _shown(space, word, ids) for word, ids in zip(known, nearest.tolist(), strict=True)}
    return [found.get(word, ()) for word in words]


def related_by_cues(space: Space, word: str, cues: Sequence[str]) -> tuple[str, ...]:
    """A word's vector blends its senses, so its neighbours are sought and ranked in the direction of the cues."""
    ids, vector = space.ids(cues), space.vector(word)
    ids = ids[ids >= 0]
    if vector is None or not len(ids):
        return ()
    nearest, cosines = space.nearest(vector + space.rows(ids).mean(axis=0), _SHORTLIST)
    merit = cosines + space.topical(nearest) @ space.topical(ids).mean(axis=0)
    return _shown(space, word, nearest[(-merit).argsort(kind="stable")][: 2 * RELATED].tolist())


def _shown(space: Space, word: str, ids: Iterable[int]) -> tuple[str, ...]:
    keys = (space.keys[i] for i in ids)
    return tuple(key for key in keys if f" {word} " not in f" {key} " and not is_slur(key))[:RELATED]
