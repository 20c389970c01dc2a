"""Splitting posts into numbered chunks, so that the tokenizer sees each distinct one once and no plain word at all."""

from __future__ import annotations

from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

import numpy as np
import pyarrow as pa

from neolex.compiling import njit
from neolex.text.case import LOWER, MIXED, TITLE, UPPER
from neolex.text.tokens import LONGEST_WORD

# The patterns of text.tokens let a chunk be cut without changing a token: after a plain word that a stop follows, or
# nothing but trailing marks; and after the brackets that open one. A test holds the two to the same answers.
_SMALL, _CAPITAL, _SPACE, _STOP, _TRAILING, _BRACKET = (1 << bit for bit in range(6))
_LETTER = _SMALL | _CAPITAL
_MEMBERS = {
    _SMALL: ascii_lowercase,
    _CAPITAL: ascii_uppercase,
    _SPACE: " \t\n\r\f\v",
    _STOP: ',!?;()[]"',
    _TRAILING: ".:*",
    _BRACKET: ',()[]"*',
}
_CLASSES = np.array([sum(bit for bit, marks in _MEMBERS.items() if chr(byte) in marks) for byte in range(256)], "u1")
_NEWLINE, _APOSTROPHE = ord("\n"), ord("'")
_LOWERING = np.uint64(0x2020202020202020)  # the bit that makes an ASCII letter small, in each of eight bytes
_BYTES_PER_SLOT = 32  # enough for prose; the table grows for anything denser


@dataclass(frozen=True)
class Chunks:
    """Chunk 0 is a line break, which also ends each post."""

    distinct: pa.Array  # in the order met
    plain: np.ndarray  # whether each is one token as it stands, having been put in lower case
    codes: np.ndarray  # for each chunk of the posts, its number * 4 + the letter case that was taken off it
    starts: np.ndarray


def utf8(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The strings' bytes, and where each starts, without a copy."""
    _, offsets, data = texts.buffers()
    arrays = np.frombuffer(data, np.uint8), np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    for array in arrays:
        array.flags.writeable = False  # or numba would compile a kernel once for each
    return arrays


def split_chunks(texts: pa.Array) -> Chunks:
    data, offsets = utf8(texts)
    data = np.append(data, np.zeros(8, np.uint8))
    text, codes = np.empty(len(data) + 1, np.uint8), np.empty(len(data) + len(texts), np.int32)
    starts, slots, found = np.zeros(len(offsets), np.int64), 64 << (len(data) // _BYTES_PER_SLOT >> 6).bit_length(), 0
    while not found:
        bounds, plain = np.zeros(slots // 2 + 1, np.int32), np.ones(slots // 2, bool)
        table = np.zeros(slots, np.int32)
        found = _split(data, _eights(data), offsets, _CLASSES, table, _eights(text), bounds, plain, codes, starts)
        slots *= 4
    distinct = pa.StringArray.from_buffers(found, pa.py_buffer(bounds), pa.py_buffer(text))
    return Chunks(distinct, plain[:found], codes[: starts[-1]], starts)


def _eights(data: np.ndarray) -> np.ndarray:
    """The eight bytes from each place as one number, so that most words are hashed and compared in one step."""
    return np.ndarray(len(data) - 7, np.uint64, data, strides=(1,))


@njit(cache=True, nogil=True, inline="always")
def _first(eight: np.uint64, count: np.uint64) -> np.uint64:
    """Only the first `count` of eight bytes."""
    return eight & ~np.uint64(0) >> np.uint64(64) - np.uint64(8) * min(count, np.uint64(8))


@njit(cache=True, nogil=True, inline="always")
def _plain_word(data: np.ndarray, start: int, stop: int, classes: np.ndarray) -> tuple[int, int]:
    """The end and the case of the plain word at `start`. The end is `start` if there is none."""
    end, apostrophes, first, rest = start + 1, 0, classes[data[start]], 0
    if not first & _LETTER:
        return start, LOWER
    while end < stop:
        kind = classes[data[np.uint64(end)]]
        if not kind & _LETTER:
            if data[end] != _APOSTROPHE or apostrophes or end + 1 == stop or not classes[data[end + 1]] & _LETTER:
                break
            apostrophes = 1
        rest |= kind
        end += 1
    after = end
    while after < stop and classes[data[after]] & _TRAILING:
        after += 1
    if end - start > LONGEST_WORD or after < stop and not classes[data[after]] & (_SPACE | _STOP * (after == end)):
        return start, LOWER
    if rest & _CAPITAL:
        return end, MIXED if (first | rest) & _SMALL else UPPER
    return end, TITLE if first & _CAPITAL else LOWER


@njit(cache=True, nogil=True, _nrt=False)  # it allocates nothing, and counting references would add half to its time
def _split(
    data: np.ndarray,
    eights: np.ndarray,
    offsets: np.ndarray,
    classes: np.ndarray,
    table: np.ndarray,
    text: np.ndarray,
    bounds: np.ndarray,
    plain: np.ndarray,
    codes: np.ndarray,
    starts: np.ndarray,
) -> int:
    """Fills in the last five arrays. Returns the number of distinct chunks, or 0 if the table is too small."""
    text[0], bounds[1] = _NEWLINE, 1
    found, size, last_slot = 1, 0, np.uint64(len(table) - 1)
    for post in range(len(offsets) - 1):
        at, stop = np.int64(offsets[post]), np.int64(offsets[post + 1])
        while at < stop:
            if classes[data[at]] & _SPACE:
                codes[size] = 0
                size += data[at] == _NEWLINE
                at += 1
                continue
            end, case = _plain_word(data, at, stop, classes)
            lowering = _LOWERING * np.uint64(end > at)
            if end == at:
                while end < stop and classes[data[end]] & _BRACKET:
                    end += 1
                if not (at < end < stop and classes[data[end]] & _LETTER):
                    while end < stop and not classes[data[end]] & _SPACE:
                        end += 1

            # The chunk is written after the known ones, and stays there only if it is new.
            tail, length, key = np.uint64(bounds[found]), np.uint64(end - at), np.uint64(0)
            for place in range(np.uint64(0), length, np.uint64(8)):
                text[tail + place] = eight = eights[np.uint64(at) + place] | lowering
                key = (key >> np.uint64(29) ^ _first(eight, length - place)) * np.uint64(0x9E3779B97F4A7C15)
            slot = (key ^ key >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32) & last_slot
            while table[slot]:
                known, same = np.uint64(bounds[table[slot]]), np.uint64(0)
                if np.uint64(bounds[table[slot] + 1]) - known == length:
                    while same < length and not _first(text[known + same] ^ text[tail + same], length - same):
                        same += np.uint64(8)
                    if same >= length:
                        break
                slot = (slot + np.uint64(1)) & last_slot
            if not table[slot]:
                if found == len(plain):
                    return 0
                table[slot], plain[found], bounds[found + 1] = found, lowering > 0, tail + length
                found += 1
            codes[size] = table[slot] * 4 + case
            size, at = size + 1, end
        codes[size] = 0
        size += 1
        starts[post + 1] = size
    return found
