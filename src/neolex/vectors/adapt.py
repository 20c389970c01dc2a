"""Bringing a corpus into a space that exists already: the built-in model's, or that of a user's file."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from neolex.corpus.pieces import TRAINING_WORDS, Pieces
from neolex.errors import InputError
from neolex.settings import Settings
from neolex.text.tokens import key_of
from neolex.vectors.contexts import mean_contexts, topics_of
from neolex.vectors.files import read_vectors
from neolex.vectors.mapping import ContextMap, context_weights, mean_row
from neolex.vectors.rows import quantized, unit
from neolex.vectors.space import Space
from neolex.vectors.spelling import LENDER_USES
from neolex.vectors.units import Units
from neolex.vectors.unseen import Embedder, combined

FILE_ROWS = 200_000
"""A file's words after this many are kept only if the corpus has them. Vector files list the commonest first."""

PASSES = 2
"""In the second pass, new words are contexts for one another."""
HALF_ADAPTED = 20
"""With this many uses, a known word moves half as far as it can."""
LEAST_MOVE, MOST_MOVE = 0.3, 0.8
"""How far a much-used word moves towards its contexts: further, the more of all its uses are in this corpus."""
TOPIC_WORTH = 5.0
"""The topic guessed from a word's vector says about as much as this many uses."""


def space_of_file(path: str, units: Units, pieces: Pieces) -> Space:
    """The file's vectors under our keys. Of several spellings of a key, the lower-case one wins, and else the first."""
    ours, marks, phrases = set(units.keys), set(units.marks), set(units.phrases)

    def key(word: str) -> str:
        joined = (plain := key_of(word)).replace("_", " ")
        return joined if joined in phrases else plain

    words, matrix = read_vectors(path, lambda number, word: number < FILE_ROWS or key(word) in ours)
    rows: dict[str, int] = {}
    for row in np.flatnonzero(unit(matrix).any(axis=1)).tolist():
        word, name = words[row], key(words[row])
        if name and name not in marks and "\n" not in name and (name not in rows or word == name != words[rows[name]]):
            rows[name] = row
    if not rows:
        raise InputError("no word in it has a vector other than zeros", path)
    keys = sorted(rows, key=lambda name: " " in name)
    order, word_count = np.array([rows[name] for name in keys]), sum(" " not in name for name in keys)
    stored = matrix[order]
    piece_keys, piece_rows = _piece_means(keys[: min(word_count, TRAINING_WORDS)], stored, pieces)
    return Space(
        keys[:word_count],
        keys[word_count:],
        np.zeros(len(keys), np.int32),
        (LENDER_USES * len(matrix) / (order + 1)).astype(np.float32),  # Zipf's law stands in for counts
        stored,
        ContextMap.untrained(mean_row(unit(stored))),
        pieces,
        piece_keys,
        piece_rows,
        np.zeros(0, np.int32),
        np.zeros((0, matrix.shape[1]), np.int8),
    )


def adapt_space(start: Space, units: Units, move_known: bool, settings: Settings) -> Space:
    """The starting space with the corpus's new words added, each placed by its contexts, parts and spelling."""
    keys, counts = units.words + units.phrases, units.counts[len(units.marks) :]
    ids = start.ids(keys)
    known, new = np.flatnonzero(ids >= 0), np.flatnonzero(ids < 0)
    embedder, new_keys = Embedder(start, start.mapping), [keys[i] for i in new.tolist()]
    inherited = np.zeros(len(keys), np.float32)
    inherited[known] = start.support[ids[known]]
    others = np.setdiff1d(np.arange(len(start)), ids)
    weights = context_weights(np.append(inherited + counts, start.support[others]))

    vectors = np.zeros((len(keys), start.dimensions), np.float32)
    vectors[known] = start.mapping.centred(start.rows(ids[known]))
    vectors[new] = from_parts = embedder.from_parts(new_keys)
    for _ in range(PASSES):
        contexts = mean_contexts(units, vectors, weights, settings.seed, settings.workers)
        mapping = start.mapping.fitted(contexts, vectors, np.minimum(counts, inherited))
        predicted, topics = mapping.predict(contexts), topics_of(contexts, counts)
        del contexts
        vectors[new] = combined(from_parts, predicted[new], counts[new])
    vectors[new] = embedder.sharpened(new_keys, counts[new], vectors[new]) if settings.pieces else unit(vectors[new])
    if move_known:
        share = counts[known] / (counts[known] + inherited[known])
        move = share.clip(LEAST_MOVE, MOST_MOVE) * counts[known] / (counts[known] + HALF_ADAPTED)
        vectors[known] = unit(vectors[known] + move[:, None] * (predicted[known] - vectors[known]))
    mapping = mapping.with_topics(vectors, topics, counts)
    topics = with_guessed_topics(mapping, vectors, topics, counts)

    rows = mapping.restored(vectors)
    rows = quantized(rows) if start.stored.dtype == np.int8 else rows
    if not move_known:
        rows[known] = start.stored[ids[known]]
    return with_rows(replace(start, mapping=mapping), units, rows, topics, inherited, others)


def with_guessed_topics(mapping: ContextMap, vectors: np.ndarray, topics: np.ndarray, uses: np.ndarray) -> np.ndarray:
    return TOPIC_WORTH * unit(vectors @ mapping.topic_matrix) + uses.astype(np.float32)[:, None] * topics


def with_rows(
    start: Space, units: Units, rows: np.ndarray, topics: np.ndarray, inherited: np.ndarray, others: np.ndarray
) -> Space:
    """A space of the corpus's words and phrases, and then of the starting space's keys with the ids in `others`."""
    keys, counts = units.words + units.phrases, units.counts[len(units.marks) :]
    usable = np.flatnonzero(rows.any(axis=1) & (counts + inherited > 0))
    names = [keys[i] for i in usable.tolist()] + [start.keys[i] for i in others.tolist()]
    is_phrase = np.append(usable >= len(units.words), others >= start.word_count)
    order = np.argsort(is_phrase, kind="stable")
    return replace(
        start,
        words=[names[i] for i in np.flatnonzero(~is_phrase).tolist()],
        phrases=[names[i] for i in np.flatnonzero(is_phrase).tolist()],
        counts=np.append(counts[usable], np.zeros(len(others))).astype(np.int32)[order],
        inherited=np.append(inherited[usable], start.support[others])[order],
        stored=np.vstack([rows[usable], start.stored[others]])[order],
        topic_ids=np.flatnonzero(order < len(usable)).astype(np.int32),
        topic_rows=quantized(topics[usable]),
    )


def _piece_means(words: list[str], rows: np.ndarray, pieces: Pieces) -> tuple[list[str], np.ndarray]:
    """Each piece's vector is the mean of the words that it is part of."""
    holders: dict[str, list[int]] = {}
    for row, word in enumerate(words):
        for piece in split if len(split := pieces.split(word)) > 1 else ():
            holders.setdefault(piece, []).append(row)
    means = np.array([unit(rows[found]).mean(axis=0) for found in holders.values()], np.float32)
    return list(holders), quantized(means.reshape(len(holders), rows.shape[1]))
