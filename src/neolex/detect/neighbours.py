"""The company that a word keeps in the vector space."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from neolex.corpus.vocabulary import Vocabulary
from neolex.detect.evidence import Evidence, find, keys_of
from neolex.detect.signals import MEASURABLE_TOKENS, zipf_of
from neolex.detect.spelling import speller
from neolex.text.case import TITLE, UPPER
from neolex.text.wordlists import ZIPF, wordlists

if TYPE_CHECKING:
    from neolex.vectors.space import Space

_NEIGHBOURS = 12
_LANDMARKS = 20_000  # neighbours are sought among the commonest words, whose vectors and counts can be trusted
_LEAST_USES = 5  # the vector of a rarer word says only that it is rare
_MOST_WORDS = 60_000  # bounds the search in a very large corpus
_ZIPF_RANGE = 8


def add_neighbours(evidence: Evidence, vocabulary: Vocabulary, space: Space, least_count: int) -> None:
    """Record the make-up of each word's nearest neighbours, if the corpus is large enough to have taught them."""
    if evidence.tokens < MEASURABLE_TOKENS:
        return
    common = np.flatnonzero(vocabulary.counts >= max(least_count, _LEAST_USES))
    in_space = space.ids([vocabulary.words[i] for i in common.tolist()])
    common, in_space = common[in_space >= 0], in_space[in_space >= 0]
    words = [vocabulary.words[i] for i in common.tolist()]
    rows = find(evidence.keys, keys_of(words))
    mostly_english = 2 * vocabulary.english[common] >= vocabulary.counts[common]
    asked = np.flatnonzero((rows >= 0) & mostly_english)[:_MOST_WORDS]
    if not len(asked) or len(common) <= _NEIGHBOURS:
        return

    vectors = space.rows(in_space[asked])
    found, cosines = space.nearest(vectors, _NEIGHBOURS + 1, among=in_space[:_LANDMARKS])
    others = found != in_space[asked, None]
    others[others.all(axis=1), -1] = False
    place = np.zeros(len(space), np.int64)
    place[in_space] = np.arange(len(in_space))
    found = place[found[others].reshape(-1, _NEIGHBOURS)]

    general = wordlists().facts(words)[:, ZIPF]
    counts, cases = vocabulary.counts[common], vocabulary.cases[common]
    cases = cases / np.maximum(cases.sum(axis=1, keepdims=True), 1)
    traits = {
        "dictionary": vocabulary.standard[common],
        "title": cases[:, TITLE],
        "upper": cases[:, UPPER],
        "foreign": 1 - vocabulary.english[common] / counts,
        "excess": 0.25 + (zipf_of(counts, evidence.tokens) - general) / 4,  # from 1 Zipf point rarer to 3 commoner
        "rarity": 1 - general / _ZIPF_RANGE,
    }
    shares = {f"neighbours_{name}": trait[found].mean(axis=1) for name, trait in traits.items()}
    shares["neighbours_cosine"] = cosines[others].reshape(-1, _NEIGHBOURS).mean(axis=1)
    lookalikes = space.ids([speller().lookalike(words[i]) for i in asked.tolist()])
    shares["lookalike_cosine"] = (vectors * space.rows(np.maximum(lookalikes, 0))).sum(axis=1) * (lookalikes >= 0)
    evidence.record("embedded", rows[asked], counts[asked], shares)
