"""What gets a vector (marks, words, phrases and pieces), and the corpus rewritten in those rows."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neolex.corpus.phrases import Phrases
from neolex.corpus.pieces import Pieces
from neolex.corpus.store import END, Corpus, Shard
from neolex.parallel.workers import in_order
from neolex.text.tokens import BREAK, HANDLE, PUNCT, URL

MOST_PHRASES = 50_000
MOST_WORDS = 500_000
"""Beyond these, the rarest go without a vector of their own, which keeps the tables within memory."""

NONE = -1
POST_END = -2


@dataclass(frozen=True, eq=False)
class Units:
    """Rows are numbered through the marks (END first), the words, the phrases and the pieces, in that order."""

    marks: list[str]  # punctuation, URLs and handles: contexts, but not words
    words: list[str]
    phrases: list[str]
    pieces: list[str]
    counts: np.ndarray  # uses of each mark, word and phrase in English posts
    piece_starts: np.ndarray  # token row r splits into piece_rows[piece_starts[r] : piece_starts[r + 1]]
    piece_rows: np.ndarray
    phrase_words: np.ndarray  # (phrases, 2) rows
    path: Path  # int32 pairs: each token's row or NONE; then the phrase that starts there, NONE or POST_END
    length: int

    @property
    def tokens(self) -> int:
        """How many rows stand for a single token."""
        return len(self.marks) + len(self.words)

    @property
    def keys(self) -> list[str]:
        """Every row but the pieces."""
        return self.marks + self.words + self.phrases

    def read(self, start: int, length: int) -> np.ndarray:
        return np.fromfile(self.path, np.int32, 2 * length, offset=8 * start).reshape(-1, 2)


def write_units(corpus: Corpus, phrases: Phrases, pieces: Pieces, min_count: int, path: Path, workers: int) -> Units:
    vocabulary = corpus.vocabulary
    is_mark = np.isin(vocabulary.types, (PUNCT, BREAK, URL, HANDLE))
    used = np.argsort(-vocabulary.english, kind="stable")[: np.count_nonzero(vocabulary.english >= min_count)]
    used = used[used != END]
    marks, words = np.append(END, used[is_mark[used]]), used[~is_mark[used]][:MOST_WORDS]
    tokens = np.append(marks, words)
    rows = np.full(len(vocabulary), NONE, np.int32)
    rows[tokens] = np.arange(len(tokens))
    joined = np.flatnonzero((rows[phrases.left] >= 0) & (rows[phrases.right] >= 0))[:MOST_PHRASES]
    phrase_rows = np.full(len(phrases) + 1, NONE, np.int32)
    phrase_rows[joined] = len(tokens) + np.arange(len(joined))

    def rewrite(shard: Shard) -> np.ndarray:
        lengths = np.diff(shard.starts)
        ids = shard.ids[np.repeat(~shard.foreign, lengths)]
        stream = np.stack([rows[ids], phrase_rows[phrases.mark(ids)]], axis=1)
        stream[np.cumsum(lengths[~shard.foreign & (lengths > 0)]) - 1, 1] = POST_END
        return stream

    length, uses = 0, np.zeros(len(joined), np.int64)
    with path.open("wb") as file:
        for stream in in_order(rewrite, corpus.shards, workers):
            stream.tofile(file)
            length += len(stream)
            uses += np.bincount(stream[stream[:, 1] >= 0, 1] - len(tokens), minlength=len(joined))

    # A phrase that always loses to a stronger one keeps its row, with no uses.
    texts = [vocabulary.words[i] for i in tokens.tolist()]
    return Units(
        texts[: len(marks)],
        texts[len(marks) :],
        [phrases.texts[i] for i in joined.tolist()],
        pieces.texts,
        np.append(vocabulary.english[tokens], uses),
        *_splits(texts, pieces, len(tokens) + len(joined)),
        np.stack([rows[phrases.left[joined]], rows[phrases.right[joined]]], axis=1),
        path,
        length,
    )


def _splits(words: list[str], pieces: Pieces, first_row: int) -> tuple[np.ndarray, np.ndarray]:
    """A word that is a single piece has no split: it stays itself whichever way the draw falls."""
    row_of = {piece: first_row + number for number, piece in enumerate(pieces.texts)}
    splits = [[row_of[p] for p in split if p in row_of] if len(split) > 1 else [] for split in map(pieces.split, words)]
    starts = np.cumsum([0, *map(len, splits)], dtype=np.int32)
    return starts, np.array([row for split in splits for row in split], np.int32)
