"""Clustering a model's words on request, by any of Hwang et al.'s three algorithms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from numbers import Integral

import numpy as np

from neolex.clusters.agglomerative import LINKAGES, agglomerate
from neolex.clusters.bigrams import Bigrams
from neolex.clusters.brown import brown_classes
from neolex.clusters.cluster import NO_VECTOR, Cluster, Clusters, default_k, is_known
from neolex.clusters.geometry import cohesions
from neolex.clusters.kmeans import kmeans
from neolex.clusters.paths import Leaf
from neolex.clusters.store import Clustering
from neolex.errors import InputError
from neolex.settings import Settings
from neolex.text.tokens import key_of
from neolex.vectors.space import Space

METHODS = ("kmeans", "agglomerative", "brown")

DEFAULT_BROWN_CLASSES = 1000  # at most: the number that Brown et al. and Owoputi et al. used
MOST_BROWN_CLASSES = 5000  # its tables take 40 bytes for each pair of classes


def cluster_words(
    space: Space,
    stored: Clustering,
    settings: Settings,
    words: Iterable[str] | None = None,
    method: str = "kmeans",
    k: int | None = None,
    linkage: str | None = None,
) -> Clusters:
    """Cluster these words, or all the words of the model's corpus. Words come back spelt as they were given."""
    check_method(method, linkage)
    guess = words is not None and method != "brown"
    if words is None:
        if method == "kmeans" and k is None and len(stored) and stored.in_corpus.all():
            return Clusters(tuple(stored), tuple(stored.missing))
        words = [*compress(stored.words, stored.in_corpus), *stored.missing]
    listed = _Words.of(_distinct(words), space, guess)
    if method == "brown":
        return _by_bigrams(listed, Bigrams.load(stored.folder), k)
    return _by_vectors(listed, method, k, linkage, settings)


def cluster_vectors(
    keys: Sequence[str],
    vectors: np.ndarray,
    words: Iterable[str] | None = None,
    method: str = "kmeans",
    k: int | None = None,
    linkage: str | None = None,
) -> Clusters:
    """Cluster vectors from anywhere, with no model: all their keys, commonest first, or only the given words."""
    check_method(method, linkage)
    if method == "brown":
        raise InputError("Brown clustering uses bigram counts, not vectors; build a model and cluster that")
    if np.ndim(vectors) != 2 or len(vectors) != len(keys):
        raise InputError(f"there are {len(keys):,} keys, but the vectors have the shape {np.shape(vectors)}")
    listed = _distinct(keys if words is None else words)
    return _by_vectors(_Words.among(listed, _rows_of(listed, keys), vectors), method, k, linkage, Settings())


def describe_paths(space: Space, leaves: Sequence[Leaf], words: Iterable[str] | None = None) -> Clusters:
    """Label and score Brown clusters that were made elsewhere: all their words, or only the given ones."""
    keys = [leaf.word for leaf in leaves]
    chosen = keys if words is None else _distinct(words)
    rows = _rows_of(chosen, keys)
    ids = _rows_of(chosen, space.keys)
    first = np.isin(np.arange(len(ids)), np.unique(ids, return_index=True)[1])  # "i'm" and "i’m" have one vector
    listed = _Words.among(chosen, np.where(first, ids, -1), space.stored)
    listed = replace(listed, uses=np.array([leaves[row].uses for row in rows]))
    paths = [leaves[row].path for row in rows if row >= 0]
    return listed.only(rows >= 0, "no path in the file").grouped(np.unique(paths, return_inverse=True)[1], paths)


def check_method(method: str, linkage: str | None) -> None:
    if method not in METHODS:
        raise InputError(f"method is {method!r}; choose one of {', '.join(METHODS)}")
    if linkage is not None and method != "agglomerative":
        raise InputError(f"{method} has no linkage; that is a setting of the agglomerative method")
    if linkage not in (None, *LINKAGES):
        raise InputError(f"linkage is {linkage!r}; choose one of {', '.join(LINKAGES)}")


@dataclass(frozen=True)
class _Words:
    words: list[str]
    vectors: np.ndarray  # unit rows; zero for a word without one
    uses: np.ndarray  # or anything that sorts the words as their counts would
    guessed: np.ndarray
    missing: tuple[str, ...] = ()
    lacking: str = NO_VECTOR

    @classmethod
    def among(cls, words: list[str], rows: np.ndarray, vectors: np.ndarray) -> _Words:
        """Each word with its row of `vectors`, or with none for -1. An earlier row stands for a commoner word."""
        unit = np.zeros((len(words), np.shape(vectors)[1]), np.float32)
        if len(vectors):
            unit = np.asarray(vectors)[rows].astype(np.float32, copy=False)
        lengths = np.sqrt(np.einsum("ij,ij->i", unit, unit))
        unusable = (rows < 0) | ~np.isfinite(lengths) | (lengths == 0)
        unit[unusable], lengths[unusable] = 0, 1
        unit /= lengths[:, None]
        return cls(words, unit, -rows, np.zeros(len(words), bool))

    @classmethod
    def of(cls, words: list[str], space: Space, guess: bool) -> _Words:
        rows = _rows_of(words, space.keys)
        listed = cls.among(words, rows, space.stored)
        for at in np.flatnonzero(guess & (rows < 0)):
            if (vector := space.embed(_key(words[at]))) is not None:
                listed.vectors[at], listed.guessed[at] = vector, True
        return replace(listed, uses=np.append(space.counts.astype(np.int64), -1)[rows])

    def only(self, usable: np.ndarray, lacking: str) -> _Words:
        if usable.all():
            return self
        words, missing = list(compress(self.words, usable)), tuple(compress(self.words, ~usable))
        return _Words(words, self.vectors[usable], self.uses[usable], self.guessed[usable], missing, lacking)

    def grouped(
        self, labels: np.ndarray, paths: list[str] | None = None, recut: Callable[[int], Clusters] | None = None
    ) -> Clusters:
        """Clusters are numbered in the order of their paths, or else of their commonest words."""
        members: dict[int, list[str]] = {}
        path_of = dict(zip(labels.tolist(), paths, strict=True)) if paths else {}
        for at in np.argsort(-self.uses, kind="stable").tolist():
            members.setdefault(int(labels[at]), []).append(self.words[at])
        cohesion = cohesions(self.vectors, labels, len(members))
        clusters = (
            Cluster(
                number,
                tuple(members[label]),
                tuple(word for word in members[label] if is_known(_key(word))),
                None if np.isnan(cohesion[label]) else round(float(cohesion[label]), 3),
                path_of.get(label),
            )
            for number, label in enumerate(sorted(members, key=lambda label: path_of.get(label, "")))
        )
        uses = dict(zip(self.words, self.uses.tolist(), strict=True)) if paths else {}
        guessed = tuple(compress(self.words, self.guessed))
        return Clusters(tuple(clusters), self.missing, self.lacking, guessed, uses, recut)


def _by_vectors(listed: _Words, method: str, k: int | None, linkage: str | None, settings: Settings) -> Clusters:
    listed = listed.only(np.asarray(listed.vectors.any(axis=1)), NO_VECTOR)
    count = len(listed.words)
    if not count:
        return Clusters((), listed.missing, listed.lacking)
    k = _checked(default_k(count) if k is None else k, count, "words with a vector")
    if method == "kmeans":
        return listed.grouped(kmeans(listed.vectors, k, settings.seed, settings.workers))
    tree = agglomerate(listed.vectors, linkage or LINKAGES[0], settings.workers)

    def cut(k: int) -> Clusters:
        return listed.grouped(tree.cut(_checked(k, count, "words with a vector")), recut=cut)

    return cut(k)


def _by_bigrams(listed: _Words, bigrams: Bigrams, k: int | None) -> Clusters:
    rows = _rows_of(listed.words, bigrams.words[:-1])
    listed = replace(listed, uses=bigrams.uses[rows].astype(np.int64)).only(rows >= 0, "no bigram counts")
    distinct, spellings = np.unique(rows[rows >= 0], return_inverse=True)
    if not len(distinct):
        return Clusters((), listed.missing, listed.lacking)
    k = min(default_k(len(distinct)), DEFAULT_BROWN_CLASSES) if k is None else k
    k = _checked(k, len(distinct), "words with bigram counts")
    if k > MOST_BROWN_CLASSES:
        raise InputError(f"Brown clustering makes at most {MOST_BROWN_CLASSES:,} classes; for {k:,}, use kmeans")
    classes, tree = brown_classes(bigrams.counts, distinct, k)
    leaves = classes[spellings]

    def cut(k: int) -> Clusters:
        paths = tree.paths(_checked(k, len(tree), "Brown classes"))
        return listed.grouped(tree.cut(k)[leaves], [paths[leaf] for leaf in leaves.tolist()], cut)

    return cut(k)


def _key(word: str) -> str:
    return " ".join(key_of(word).split())


def _rows_of(words: Sequence[str], keys: Sequence[str]) -> np.ndarray:
    """Where each word is among the keys, as it is spelt or else in lower case; -1 if nowhere."""
    index = dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))
    return np.array([index[word] if word in index else index.get(_key(word), -1) for word in words], np.int64)


def _distinct(words: Iterable[str]) -> list[str]:
    if isinstance(words, str):
        raise InputError("give the words as a list, not as one string")
    listed = list(dict.fromkeys(words))
    if odd := [word for word in listed if not isinstance(word, str)]:
        raise InputError(f"the words must be strings, but one is {odd[0]!r}")
    return listed


def _checked(k: int, most: int, what: str) -> int:
    if not isinstance(k, Integral) or not 1 <= k <= most:
        raise InputError(f"k is {k!r}; give a whole number from 1 to {most:,}, the number of {what}")
    return int(k)
