"""What a word's neighbours in the vector space say of it.

Slang lies among slang and chemistry among chemistry. So every word is first judged without vectors, and those first
opinions of the words around it become evidence for the second.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from neolex.corpus.vocabulary import Vocabulary
from neolex.detect.classifier import matrix
from neolex.detect.evidence import REGIONS, Evidence, find, keys_of
from neolex.detect.signals import MEASURABLE_TOKENS, Signals, all_signals, zipf_of
from neolex.english.wordlists import ZIPF, wordlists
from neolex.labels import CATEGORIES, LISTED
from neolex.learning.forests import Forest, softmax
from neolex.spelling.speller import speller
from neolex.text.case import TITLE, UPPER

if TYPE_CHECKING:
    from neolex.vectors.space import Space

_NEIGHBOURS = 10
_LANDMARKS = 15_000  # the commonest words of any kind, among which a word's neighbours show its make-up
_LEAST_USES = 5  # the vector of a rarer word says only that it is rare
_LEAST_WORDS, _MOST_WORDS = 1_000, 40_000  # enough to fit a map of the space, and a bound on the search
_ZIPF_RANGE = 8


def add_neighbours(evidence: Evidence, vocabulary: Vocabulary, space: Space, least_count: int, first: Forest) -> None:
    """Record the neighbours of each common word, if the corpus is large enough to have taught the vectors."""
    if evidence.tokens < MEASURABLE_TOKENS:
        return
    common = vocabulary.subset(np.flatnonzero(vocabulary.counts >= max(least_count, _LEAST_USES)))
    common = common.subset(np.flatnonzero(space.ids(common.words) >= 0))
    in_space, rows = space.ids(common.words), find(evidence.keys, keys_of(common.words))
    asked = np.flatnonzero((rows >= 0) & (2 * common.english >= common.counts))[:_MOST_WORDS]
    if len(asked) < _LEAST_WORDS:
        return
    words, ids = [common.words[i] for i in asked.tolist()], in_space[asked]
    kin, vectors = [speller().kin(word.removeprefix("#")) for word in words], space.rows(ids)
    signals = all_signals(words, kin, evidence.take(rows[asked]), [()] * len(words))
    opinions = softmax(first.scores(matrix(signals, first.names)))

    landmarks, cosines = _nearest(space, ids, in_space[:_LANDMARKS])
    peers = opinions[_nearest(space, ids, ids)[0]].mean(axis=1)
    region = _region(np.column_stack([vectors, space.topical(ids)]), opinions)
    lookalikes = space.ids([one.lookalike for one in kin])
    shares = {
        **{f"neighbours_{name}": of[landmarks].mean(axis=1) for name, of in _traits(common, evidence.tokens).items()},
        "neighbours_cosine": cosines.mean(axis=1),
        "neighbours_listed": peers[:, : len(LISTED)].sum(axis=1),
        **{f"neighbours_{category}": peers[:, CATEGORIES.index(category)] for category in ("standard", "name")},
        # A linear map overshoots below 0, and how far is worth keeping.
        **{f"region_{category}": 0.2 + 0.8 * region[:, CATEGORIES.index(category)] for category in REGIONS},
        "lookalike_cosine": (vectors * space.rows(np.maximum(lookalikes, 0))).sum(axis=1) * (lookalikes >= 0),
    }
    evidence.record("embedded", rows[asked], common.counts[asked], shares)


def _nearest(space: Space, ids: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places in `among` of each word's neighbours other than itself, and their cosines."""
    found, cosines = space.nearest(space.rows(ids), _NEIGHBOURS + 1, among=among)
    others = found != ids[:, None]
    others[others.all(axis=1), -1] = False
    place = np.zeros(len(space), np.int64)
    place[among] = np.arange(len(among))
    return place[found[others]].reshape(-1, _NEIGHBOURS), cosines[others].reshape(-1, _NEIGHBOURS)


def _region(vectors: np.ndarray, opinions: np.ndarray) -> np.ndarray:
    """What a ridge regression over all the other words predicts from each word's vector."""
    design = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
    weights = design @ np.linalg.inv(design.T @ design + np.eye(design.shape[1])).astype(np.float32)
    leverage = np.einsum("ij,ij->i", weights, design)[:, None]
    return (weights @ (design.T @ opinions) - leverage * opinions) / (1 - leverage)


def _traits(words: Vocabulary, tokens: int) -> Signals:
    general = wordlists().facts(words.words)[:, ZIPF]
    cases = words.cases / np.maximum(words.cases.sum(axis=1, keepdims=True), 1)
    return {
        "dictionary": words.standard,
        "title": cases[:, TITLE],
        "upper": cases[:, UPPER],
        "foreign": 1 - words.english / words.counts,
        "excess": 0.25 + (zipf_of(words.counts, tokens) - general) / 4,  # from 1 Zipf point rarer to 3 commoner
        "rarity": 1 - general / _ZIPF_RANGE,
    }
