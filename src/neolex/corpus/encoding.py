"""Posts to token ids, fast: Arrow splits on whitespace, and the tokenizer sees each distinct chunk once."""

from __future__ import annotations

from array import array
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neolex.corpus.vocabulary import END
from neolex.text.case import case_of
from neolex.text.markup import MAY_HOLD_MARKUP, mask
from neolex.text.tokens import BREAK, tokenize_chunk

_LINE_BREAK = "\u2029"  # a BREAK that splitting on ASCII whitespace keeps
_CHUNKS_REMEMBERED = 3_000_000  # about 400 MB


@dataclass(frozen=True)
class Chunked:
    """Posts as numbers into a list of their distinct chunks. Each post ends in a line break."""

    distinct: pa.Array
    numbers: np.ndarray
    starts: np.ndarray


def split_chunks(texts: pa.Array) -> Chunked:
    """The part of tokenizing that runs outside the interpreter, and so in parallel."""
    marked = pc.match_substring_regex(texts, MAY_HOLD_MARKUP)
    masked = pa.array([mask(text) for text in texts.filter(marked).to_pylist()], texts.type)
    texts = pc.replace_substring(pc.replace_with_mask(texts, marked, masked), "\n", f" {_LINE_BREAK} ")
    ended = pc.binary_join_element_wise(texts, pa.scalar(_LINE_BREAK, texts.type), pa.scalar(" ", texts.type))
    lists = pc.ascii_split_whitespace(ended)
    coded = lists.flatten().dictionary_encode()
    return Chunked(coded.dictionary, coded.indices.to_numpy(), lists.offsets.to_numpy())


class Encoder:
    """Numbers keys in the order that it meets them. A line break is END."""

    def __init__(self) -> None:
        self.index = {"\n": END}
        self.types = array("B", [BREAK])
        self._forget()

    def _forget(self) -> None:
        self._chunks: dict[str, int] = {}
        self._codes = array("i")  # the tokens of chunk after chunk, each as id * 4 + case
        self._bounds = array("q", [0])

    def _learn(self, chunk: str) -> int:
        index, cased = self.index, not chunk.islower()
        for start, end, key, kind in tokenize_chunk(chunk):
            if (number := index.get(key)) is None:
                number = index[key] = len(index)
                self.types.append(kind)
            self._codes.append(number * 4 + case_of(chunk[start:end]) if cased else number * 4)
        self._bounds.append(len(self._codes))
        number = self._chunks[chunk] = len(self._chunks) + 1
        return number

    def encode(self, posts: Chunked) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Token ids, their letter case, and where each post starts."""
        if len(self._chunks) > _CHUNKS_REMEMBERED:
            self._forget()
        known, learn = self._chunks.get, self._learn
        chunks = np.array([known(chunk) or learn(chunk) for chunk in posts.distinct.to_pylist()], np.int64)
        bounds = np.frombuffer(self._bounds, np.int64)
        first = bounds[chunks - 1]
        lengths = (bounds[chunks] - first)[posts.numbers]
        ends = np.cumsum(lengths)
        at = np.repeat(first[posts.numbers] - ends + lengths, lengths)
        at += np.arange(len(at))
        codes = np.frombuffer(self._codes, np.int32)[at]
        return codes >> 2, (codes & 3).astype(np.uint8), np.append(0, ends[posts.starts[1:] - 1])
