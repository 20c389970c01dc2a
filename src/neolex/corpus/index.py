"""The inverted index: where each word stands among the tokens of a run of posts, which is called a segment.

A segment is the sorted numbers `word * tokens + position`, in compressed blocks. A word's uses are therefore
neighbours, and since every token is in the index, the token ids in the posts' order can be had back from it.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import zstandard

from neolex.corpus.blocks import Blocks, mapped, write_blocks

_BLOCK = 4096  # keys
_SEARCHED_ONE_BY_ONE = 100_000  # positions; for more, a table of all the segment's is quicker
_BLOCKS_AT_ONCE = 16  # so that the work stays in the processor's cache
_WORDS_ONE_BY_ONE = 8  # as for a word and its possessive; more are read in one pass
_FEW = 20  # one token in so many
_COARSE = 5  # bits of a position


def write_segment(path: Path, ids: np.ndarray) -> None:
    keys = ids.astype(np.int64)
    keys *= len(ids)
    keys += np.arange(len(ids))
    keys.sort()
    np.save(path.with_suffix(".firsts.npy"), keys[::_BLOCK])
    compressor = zstandard.ZstdCompressor(1, write_checksum=True)
    write_blocks(path, (_packed(keys[at : at + _BLOCK], compressor) for at in range(0, len(keys), _BLOCK)))


def _packed(keys: np.ndarray, compressor: zstandard.ZstdCompressor) -> bytes:
    """The gaps' first bytes, then their second, and so on. Each such plane gets a Huffman code of its own."""
    gaps = np.diff(keys, prepend=keys[0]).astype("<u8")
    width = max(1, (int(gaps.max()).bit_length() + 7) // 8)
    frame, pieces = compressor.compressobj(width * len(keys)), []
    for plane in gaps.view(np.uint8).reshape(-1, 8).T[:width]:
        pieces += [frame.compress(plane.tobytes()), frame.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)]
    return b"".join([*pieces, frame.flush()])


class Segment:
    """Positions are counted from the segment's first token."""

    def __init__(self, path: Path, tokens: int) -> None:
        self.tokens = tokens
        self._blocks, self._firsts = Blocks(path), mapped(path.with_suffix(".firsts.npy"))

    def positions(self, words: np.ndarray) -> np.ndarray:
        """Where any of these rising word ids stands, in order."""
        if len(words) == 1:
            return self.first_positions(int(words[0]), self.tokens)
        if len(words) <= _WORDS_ONE_BY_ONE:
            runs = [self.first_positions(word, self.tokens) for word in words.tolist()]
            return np.sort(np.concatenate(runs), kind="stable")  # which merges sorted runs
        starts = words.astype(np.int64) * self.tokens
        opened = np.bincount(self._block_of(starts), minlength=len(self._blocks) + 1)
        closed = np.bincount(self._block_of(starts + self.tokens - 1) + 1, minlength=len(self._blocks) + 1)
        found = [np.zeros(0, np.int64)]
        for keys in self._batches(np.flatnonzero(np.cumsum(opened - closed))):
            near = starts[slice(*starts.searchsorted([keys[0] - self.tokens, keys[-1]], "right"))]
            firsts, stops = keys.searchsorted(near), keys.searchsorted(near + self.tokens)
            counts = stops - firsts
            places = np.arange(counts.sum()) + np.repeat(stops - counts.cumsum(), counts)
            found.append(keys[places] - np.repeat(near, counts))
        return np.sort(np.concatenate(found))

    def first_positions(self, word: int, limit: int) -> np.ndarray:
        return self._positions_in(self._blocks_of(word)[: limit // _BLOCK + 2], word)[:limit]

    def holds(self, words: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """Whether one of these words stands at each of these rising positions."""
        if len(words) > _WORDS_ONE_BY_ONE:
            return self._are_among(positions, self.positions(words))
        is_held = np.zeros(len(positions), bool)
        for word in words.tolist():
            blocks = self._blocks_of(word)
            bounds = [*positions.searchsorted(self._firsts[blocks] - word * self.tokens).tolist(), len(positions)]
            needed = [block for block, (first, stop) in zip(blocks, pairwise(bounds), strict=True) if first < stop]
            is_held |= self._are_among(positions, self._positions_in(needed, word))
        return is_held

    def _are_among(self, positions: np.ndarray, found: np.ndarray) -> np.ndarray:
        if not len(found):
            return np.zeros(len(positions), bool)
        if len(positions) < _SEARCHED_ONE_BY_ONE:
            return found.take(found.searchsorted(positions), mode="clip") == positions
        is_there = np.zeros(self.tokens, bool)
        is_there[found] = True
        return is_there[positions]

    def ids(self, wanted: np.ndarray | None = None) -> np.ndarray:
        """The word id of each token, or of those that are marked as wanted."""
        if wanted is not None and _FEW * np.count_nonzero(wanted) < self.tokens:
            return self._few_ids(wanted)
        ids = np.empty(self.tokens, np.int32)
        for keys in self._batches(np.arange(len(self._blocks))):
            words = keys // self.tokens
            ids[keys - words * self.tokens] = words
        return ids if wanted is None else ids[wanted]

    def _few_ids(self, wanted: np.ndarray) -> np.ndarray:
        """Putting every token in its place misses the cache each time. A coarse map of the wanted ones stays in it."""
        near = np.zeros((self.tokens >> _COARSE) + 1, bool)
        near[np.flatnonzero(wanted) >> _COARSE] = True
        found = [np.zeros(0, np.int64)]
        for keys in self._batches(np.arange(len(self._blocks))):
            positions = keys - keys // self.tokens * self.tokens
            found.append(keys[near.take(positions >> _COARSE)])
        words, positions = np.divmod(np.concatenate(found), self.tokens)
        return np.sort((positions << 32 | words)[wanted[positions]]).astype(np.int32)

    def _block_of(self, keys: np.ndarray) -> np.ndarray:
        return np.maximum(self._firsts.searchsorted(keys, "right") - 1, 0)

    def _blocks_of(self, word: int) -> range:
        """The blocks that may hold a word."""
        firsts, start = self._firsts.data, word * self.tokens
        return range(max(bisect_right(firsts, start) - 1, 0), bisect_left(firsts, start + self.tokens))

    def _positions_in(self, blocks: Sequence[int], word: int) -> np.ndarray:
        keys = self._keys(blocks, less=word * self.tokens)
        return keys[keys.searchsorted(0) : keys.searchsorted(self.tokens)]

    def _batches(self, blocks: np.ndarray) -> Iterator[np.ndarray]:
        for at in range(0, len(blocks), _BLOCKS_AT_ONCE):
            yield self._keys(blocks[at : at + _BLOCKS_AT_ONCE].tolist())

    def _keys(self, blocks: Sequence[int], less: int = 0) -> np.ndarray:
        """The keys in these rising blocks, less a number."""
        keys, size = np.empty(len(blocks) * _BLOCK, np.int64), 0
        for block, data in zip(blocks, self._blocks.read(blocks), strict=True):
            count = min(_BLOCK, self.tokens - block * _BLOCK)
            planes, gaps = np.frombuffer(data, np.uint8).reshape(-1, count), keys[size : size + count]
            gaps[:] = planes[-1]
            for plane in planes[-2::-1]:
                gaps <<= 8
                gaps |= plane
            gaps[0] = self._firsts[block] - less
            gaps.cumsum(out=gaps)
            size += count
        return keys[:size]
