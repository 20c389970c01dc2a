"""Two-word phrases, by the score of Mikolov et al. (2013)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from neolex.corpus.store import Corpus, Shard
from neolex.corpus.totals import Counts, add_up
from neolex.parallel.workers import spread
from neolex.settings import Settings
from neolex.text.tokens import ALNUM, HYPHENATED, WORD

MOST_PAIRS = 20_000_000
"""Beyond this many distinct pairs the rarest are forgotten, as gensim does, so that memory stays bounded."""

ATTRACTED_USES, ATTRACTED_RATIO = 8, 3
"""Two words attract each other if they meet this often, and this many times as often as by chance."""

_SIEVE_BITS = 21
_ARRAYS = ("left", "right", "counts", "scores", "attracted")


@dataclass(frozen=True, eq=False)
class Phrases:
    texts: list[str]  # by falling count
    left: np.ndarray  # vocabulary ids
    right: np.ndarray
    counts: np.ndarray
    scores: np.ndarray
    attracted: np.ndarray  # (pairs, 2) ids: a wider net than the phrases, in which to look for new expressions

    def __len__(self) -> int:
        return len(self.texts)

    def mark(self, ids: np.ndarray) -> np.ndarray:
        """For each token, the phrase that starts there, or -1. Of two that overlap, the higher score wins."""
        marks = np.full(len(ids), -1, np.int32)
        places, found = self._occurrences(ids)
        while len(places):
            touches = np.diff(places) == 1
            wins = _stronger_than_neighbours(self.scores[found], touches)
            marks[places[wins]] = found[wins]
            undecided = ~wins
            undecided[1:] &= ~(touches & wins[:-1])
            undecided[:-1] &= ~(touches & wins[1:])
            places, found = places[undecided], found[undecided]
        return marks

    def _occurrences(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys, order, sieve = self._lookup
        pairs = _pair_keys(ids[:-1], ids[1:])
        places = np.flatnonzero(sieve[_hashed(pairs)])
        nearest = np.searchsorted(keys, pairs[places]).clip(max=len(keys) - 1)
        found = keys[nearest] == pairs[places]
        return places[found], order[nearest[found]]

    @cached_property
    def _lookup(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Sorted keys, their phrases, and a table of hashes that spares most pairs the binary search."""
        keys = _pair_keys(self.left, self.right)
        order = np.argsort(keys)
        sieve = np.zeros(1 << _SIEVE_BITS, bool)
        sieve[_hashed(keys)] = True
        return keys[order], order, sieve

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "texts.txt").write_bytes("".join(f"{text}\n" for text in self.texts).encode())
        for name in _ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))

    @classmethod
    def load(cls, folder: Path) -> Phrases:
        texts = (Path(folder) / "texts.txt").read_bytes().decode().split("\n")[:-1]
        return cls(texts, *(np.load(Path(folder) / f"{name}.npy") for name in _ARRAYS))


def find_phrases(corpus: Corpus, settings: Settings, folder: Path) -> Phrases:
    """Pairs of adjacent words in English posts whose score passes the threshold.

    The score is (uses of the pair - minimum count) / (uses of one word * uses of the other), times the number of
    distinct words and pairs. That factor is gensim's, so the threshold of Zalmout et al. means here what it did there.
    """
    vocabulary = corpus.vocabulary
    joinable = np.isin(vocabulary.types, (WORD, ALNUM, HYPHENATED))
    joinable[0] = False  # the end of a sentence
    keys, counts = _count_pairs(corpus.shards if settings.phrases else [], joinable, settings.workers)
    distinct = len(keys) + np.count_nonzero(vocabulary.english[joinable])
    frequent = counts >= min(settings.phrase_min_count, ATTRACTED_USES)
    left, right, counts = keys[frequent] >> 32, keys[frequent] & 0xFFFFFFFF, counts[frequent]
    product = vocabulary.english[left] * vocabulary.english[right].astype(np.float64)
    drawn = (counts >= ATTRACTED_USES) & (counts >= ATTRACTED_RATIO * product / vocabulary.english.sum())
    attracted = np.stack([left[drawn], right[drawn]], axis=1).astype(np.int32)
    scores = (counts - settings.phrase_min_count) / product * distinct
    kept = np.flatnonzero((scores > settings.phrase_threshold) & (counts >= settings.phrase_min_count))
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    left, right = left[kept].astype(np.int32), right[kept].astype(np.int32)
    texts = [f"{vocabulary.words[a]} {vocabulary.words[b]}" for a, b in zip(left.tolist(), right.tolist(), strict=True)]
    phrases = Phrases(texts, left, right, counts[kept], scores[kept].astype(np.float32), attracted)
    phrases.save(Path(folder))
    return phrases


def _pairs_in(joinable: np.ndarray, shard: Shard) -> Counts:
    ids = shard.ids
    usable = joinable[ids] & np.repeat(~shard.foreign, np.diff(shard.starts))
    return np.unique(_pair_keys(ids[:-1], ids[1:])[usable[:-1] & usable[1:]], return_counts=True)


def _count_pairs(shards: list[Shard], joinable: np.ndarray, workers: int) -> Counts:
    tables = [(np.zeros(0, np.int64), np.zeros(0, np.int64))]
    for table in spread(partial(_pairs_in, joinable), shards, workers):
        tables.append(table)
        if sum(len(keys) for keys, _ in tables[1:]) > len(tables[0][0]):
            tables = [_merged(tables)]
    return _merged(tables)


def _merged(tables: list[Counts]) -> Counts:
    keys, counts = add_up(tables)
    if len(keys) > MOST_PAIRS:
        kept = counts > np.partition(counts, -MOST_PAIRS)[-MOST_PAIRS]
        return keys[kept], counts[kept]
    return keys, counts


def _stronger_than_neighbours(scores: np.ndarray, touches: np.ndarray) -> np.ndarray:
    """Which occurrences beat those they overlap. In a run of ties ("ha ha ha ha"), every other one does."""
    number = np.arange(len(scores))
    tied = np.append(False, touches & (scores[1:] == scores[:-1]))
    run_start = np.maximum.accumulate(np.where(tied, 0, number))
    beaten_from_left = np.append(False, touches & (scores[:-1] > scores[1:]))
    beaten_from_right = np.append(touches & (scores[1:] > scores[:-1]), False)
    return ((number - run_start) % 2 == 0) & ~beaten_from_left[run_start] & ~beaten_from_right


def _pair_keys(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return left.astype(np.int64) << 32 | right


def _hashed(keys: np.ndarray) -> np.ndarray:
    return (keys.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)
