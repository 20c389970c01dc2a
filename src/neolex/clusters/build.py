"""The build stage: k-means over the whole vocabulary, and the bigram counts for Brown clustering."""

from __future__ import annotations

from itertools import compress
from pathlib import Path

import numpy as np

from neolex.clusters.bigrams import count_bigrams
from neolex.clusters.cluster import default_k, is_known
from neolex.clusters.geometry import centres_of, cohesions
from neolex.clusters.store import Clustering
from neolex.corpus.store import Corpus
from neolex.settings import Settings
from neolex.text.tokens import WORDLIKE
from neolex.vectors.space import Space

INHERITED_SHARE = 0.8
"""If the built-in model has clustered this much of the vocabulary, its clusters stay and the other words join them."""

LARGEST_INHERITED = 200  # words; a full cluster takes no more, so that unknown words gather in no heap

_WORDS_AT_ONCE = 2048


def cluster_vocabulary(
    corpus: Corpus, space: Space, settings: Settings, folder: Path, base: Clustering | None = None
) -> Clustering:
    words = space.words
    vectors, counts = space.rows(np.arange(len(words))), space.counts[: len(words)]
    inherited = np.array([base.index.get(word, -1) for word in words] if base else [-1] * len(words), np.int64)
    if not words:
        labels, positions = inherited, np.zeros((0, 2), np.float32)
    elif base and np.mean(inherited >= 0) >= INHERITED_SHARE:
        labels, positions = _join(vectors, inherited, base)
    else:
        labels, positions = _start_afresh(vectors, settings)

    vocabulary = corpus.vocabulary
    common = vocabulary.counts >= settings.count_threshold(corpus.tokens)
    has_vector = space.ids(vocabulary.words) >= 0
    missing = list(compress(vocabulary.words, common & ~has_vector & np.isin(vocabulary.types, WORDLIKE)))

    order = np.lexsort((-counts.astype(np.int64), labels))
    ordered = [words[i] for i in order.tolist()]
    judged = dict(zip(base.words, base.known.tolist(), strict=True)) if base else {}
    known = np.array([judged[word] if word in judged else is_known(word) for word in ordered], bool)
    sizes, cohesion = np.bincount(labels), cohesions(vectors, labels, len(positions))
    Clustering(Path(folder), ordered, known, counts[order] > 0, sizes, cohesion, positions, missing).save()

    if settings.examples:
        bigrams = count_bigrams(corpus, common | has_vector, settings.workers)
    else:
        bigrams = count_bigrams(corpus, common, settings.workers).without_rare_pairs()
    bigrams.save(Path(folder))
    return Clustering.load(folder)


def _start_afresh(vectors: np.ndarray, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    # Imported here so that a small corpus, which inherits its clusters, never waits for these kernels.
    from neolex.clusters.kmeans import kmeans
    from neolex.clusters.layout import flat_map

    k = default_k(len(vectors))
    labels = kmeans(vectors, k, settings.seed, settings.workers)
    return labels, flat_map(centres_of(vectors, labels, k), settings.seed, settings.workers)


def _join(vectors: np.ndarray, inherited: np.ndarray, base: Clustering) -> tuple[np.ndarray, np.ndarray]:
    """Each new word joins the inherited cluster where it adds least to the k-means objective."""
    old, new = np.flatnonzero(inherited >= 0), np.flatnonzero(inherited < 0)
    labels = inherited.copy()
    kept, labels[old], sizes = np.unique(inherited[old], return_inverse=True, return_counts=True)
    centres = centres_of(vectors[old], labels[old], len(kept))
    squares = 1 + np.einsum("ij,ij->i", centres, centres)
    for start in range(0, len(new), _WORDS_AT_ONCE):
        part = new[start : start + _WORDS_AT_ONCE]
        for word, distances in zip(part, squares - 2 * vectors[part] @ centres.T, strict=True):
            labels[word] = np.where(sizes < LARGEST_INHERITED, distances * sizes / (sizes + 1), np.inf).argmin()
            sizes[labels[word]] += 1
    return labels, base.positions[kept]
