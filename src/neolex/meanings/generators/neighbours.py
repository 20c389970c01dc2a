"""Candidates that are used like the word, whatever their spelling."""

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from neolex.meanings.candidates import Search
from neolex.meanings.clues import Clue
from neolex.meanings.similarity_scores import reversed_neighbours
from neolex.meanings.targets import CANONICAL, ZIPF

_POOL = 300
_NEAREST = 12
_COMMON = 3.7  # Zipf; a near-synonym should be a word that readers know


def neighbours(search: Search) -> None:
    cosines, targets = search.similarity, search.targets
    if cosines is None or len(targets) <= _POOL:
        return
    floor = np.partition(cosines[::16], -_POOL // 16)[-_POOL // 16] if len(cosines) > 32 * _POOL else -1
    pool = np.flatnonzero(cosines > max(floor, 0))
    pool = pool[np.argsort(-cosines[pool])[:_POOL]]
    search.nearest = pool[:_NEAREST]
    pool = pool[targets.facts[pool, CANONICAL] > 0]
    if not len(pool):
        return
    texts = [targets.texts[i] for i in pool.tolist()]
    common = np.flatnonzero((targets.facts[pool, ZIPF] >= _COMMON) & (pool < targets.word_count))
    alike = process.cdist([search.form], texts, scorer=LCSseq.normalized_similarity)[0]
    shared = process.cdist([search.form], texts, scorer=LCSseq.similarity)[0] / len(search.form)
    spelt = [i for order in (alike, shared + cosines[pool]) for i in np.argsort(-order, kind="stable")[:4].tolist()]
    for place in [*range(min(len(pool), 8)), *common[:12].tolist(), *spelt]:
        search.add(texts[place], Clue.NEIGHBOUR, place + 1)
    listing = reversed_neighbours(cosines, targets)
    for rank, text in enumerate(search.best_texts(listing, 5), 1):
        search.add(text, Clue.REVERSED, rank)
