"""The vectors of a model, as queries see them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from neolex.corpus.pieces import Pieces
from neolex.vectors.mapping import ContextMap
from neolex.vectors.rows import quantized, unit
from neolex.vectors.unseen import Embedder

_LISTS = ("words", "phrases", "piece_keys")
_ARRAYS = ("counts", "inherited", "stored", "piece_rows", "topic_ids", "topic_rows")
_MAP_ARRAYS = ("mean", "matrix", "topic_matrix")
_FEW_QUERIES = 8  # fewer than this don't repay converting every row to floats for good
_SCORES_AT_ONCE = 1 << 23
_ROWS_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Space:
    """A model's vectors, as `model.space`. A key is a word or a phrase, in lower case."""

    words: list[str]
    phrases: list[str]
    counts: np.ndarray  # uses of each key in this corpus's English posts
    inherited: np.ndarray  # the uses behind a vector that came from elsewhere; empty if none did
    stored: np.ndarray  # int8 directions, or a user's own floats; no row is zero
    mapping: ContextMap
    pieces: Pieces
    piece_keys: list[str]
    piece_rows: np.ndarray
    topic_ids: np.ndarray  # rising: the keys whose topic was measured. The others' is guessed from their vector
    topic_rows: np.ndarray

    def __len__(self) -> int:
        return len(self.stored)

    @property
    def word_count(self) -> int:
        return len(self.words)

    @property
    def dimensions(self) -> int:
        return self.stored.shape[1]

    @cached_property
    def keys(self) -> list[str]:
        """Every key, in the order of their ids."""
        return self.words + self.phrases

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self)), strict=True))

    @cached_property
    def support(self) -> np.ndarray:
        """All the uses that each vector rests on."""
        return self.counts.astype(np.float32) + (self.inherited if len(self.inherited) else 0)

    @cached_property
    def matrix(self) -> np.ndarray:
        """The unit vectors, with a row for each key."""
        return unit(self.stored)

    def ids(self, keys: Iterable[str]) -> np.ndarray:
        """The id of each key, or -1 for a key with no vector."""
        index = self.index
        return np.fromiter((index.get(key, -1) for key in keys), np.int64)

    def rows(self, ids: np.ndarray | Sequence[int] | int) -> np.ndarray:
        return unit(self.stored[np.asarray(ids, np.int64)])

    def vector(self, key: str) -> np.ndarray | None:
        """The key's unit vector, or None if it has none."""
        return self.rows(self.index[key]) if key in self.index else None

    def piece_vector(self, piece: str) -> np.ndarray | None:
        """The piece's own vector, or else that of the word that it spells."""
        row = self._piece_index.get(piece)
        return self.vector(piece) if row is None else unit(self.piece_rows[row])

    def topical(self, ids: np.ndarray | Sequence[int]) -> np.ndarray:
        """What is talked about around each key, whatever its part of speech. Comparable only with one another."""
        ids = np.asarray(ids, np.int64)
        places = self._topic_places[ids]
        topics = np.empty((*ids.shape, self.dimensions), np.float32)
        topics[places >= 0] = self.topic_rows[places[places >= 0]]
        topics[places < 0] = self.mapping.centred(self.rows(ids[places < 0])) @ self.mapping.topic_matrix
        return unit(topics)

    def embed(self, word: str, contexts: Iterable[Sequence[str]] = ()) -> np.ndarray | None:
        """A vector for any string: its own, or one from its spelling and the token keys of posts that use it."""
        if word in self.index:
            return self.vector(word)
        guess = self.embedder.guess(word, contexts)
        return guess if guess.any() else None

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self, self.mapping)

    def nearest(self, vectors: np.ndarray, k: int, among: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The ids and cosines of the k closest keys to each vector, closest first."""
        queries = unit(np.atleast_2d(vectors))
        ids = np.arange(len(self)) if among is None else np.asarray(among, np.int64)
        k = min(k, len(ids))
        best, cosines = np.zeros((len(queries), k), np.int64), np.zeros((len(queries), k), np.float32)
        is_streamed = among is None and len(queries) < _FEW_QUERIES
        rows = None if is_streamed else self.matrix if among is None else self.rows(ids)
        step = max(_FEW_QUERIES, _SCORES_AT_ONCE // max(len(ids), 1))
        for start in range(0, len(queries) if k else 0, step):
            batch = slice(start, start + step)
            scores = self._streamed_cosines(queries) if rows is None else queries[batch] @ rows.T
            for number, row in enumerate(scores, start):
                top = _greatest(row, k)
                best[number], cosines[number] = ids[top], row[top]
        return (best[0], cosines[0]) if np.ndim(vectors) == 1 else (best, cosines)

    def _streamed_cosines(self, queries: np.ndarray) -> np.ndarray:
        return np.hstack([queries @ rows.T for rows in self._blocks()]) / self._lengths

    def _blocks(self) -> Iterator[np.ndarray]:
        """The stored rows as floats, as many at a time as stay in the processor's cache."""
        for start in range(0, len(self), _ROWS_AT_ONCE):
            yield self.stored[start : start + _ROWS_AT_ONCE].astype(np.float32)

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.sqrt(np.concatenate([np.einsum("ij,ij->i", rows, rows) for rows in self._blocks()]))

    @cached_property
    def _piece_index(self) -> dict[str, int]:
        return dict(zip(self.piece_keys, range(len(self.piece_keys)), strict=True))

    @cached_property
    def _topic_places(self) -> np.ndarray:
        places = np.full(len(self), -1)
        places[self.topic_ids] = np.arange(len(self.topic_ids))
        return places

    def save(self, folder: Path) -> None:
        self.pieces.save(folder)
        for name in _LISTS:
            (folder / f"{name}.txt").write_bytes("".join(f"{key}\n" for key in getattr(self, name)).encode())
        for owner, names in ((self, _ARRAYS), (self.mapping, _MAP_ARRAYS)):
            for name in names:
                np.save(folder / f"{name}.npy", getattr(owner, name))

    def save_compact(self, folder: Path, keep: set[str]) -> None:
        """Only these words, and the phrases among `keep`, at a byte per dimension and with no measured topics."""
        ids = np.flatnonzero([key in keep for key in self.keys])
        pieces = [
            number for number, piece in enumerate(self.piece_keys) if piece not in keep or piece not in self.index
        ]
        replace(
            self,
            words=[word for word in self.words if word in keep],
            phrases=[phrase for phrase in self.phrases if phrase in keep],
            counts=self.counts[ids],
            inherited=self.inherited[ids] if len(self.inherited) else self.inherited,
            stored=quantized(self.rows(ids)),
            piece_keys=[self.piece_keys[number] for number in pieces],
            piece_rows=self.piece_rows[pieces],
            topic_ids=self.topic_ids[:0],
            topic_rows=self.topic_rows[:0],
        ).save(Path(folder))

    @classmethod
    def load(cls, folder: Path) -> Space:
        folder = Path(folder)
        lists = {name: (folder / f"{name}.txt").read_bytes().decode().split("\n")[:-1] for name in _LISTS}
        arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS + _MAP_ARRAYS}
        mapping = ContextMap(*map(arrays.pop, _MAP_ARRAYS))
        return cls(mapping=mapping, pieces=Pieces.load(folder), **lists, **arrays)  # type: ignore[arg-type]


def _greatest(scores: np.ndarray, k: int) -> np.ndarray:
    """The places of the k greatest, greatest first. The kth of an even sample rules out nearly all the others."""
    sample = scores[:: max(int((len(scores) / k / 16) ** 0.5), 1)]
    places = np.flatnonzero(scores >= np.partition(sample, -k)[-k])
    return places[np.argsort(-scores[places], kind="stable")[:k]]
