"""Splitting posts into numbered chunks, so that the tokenizer sees each distinct one once and no plain word at all."""

from __future__ import annotations

from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase
from typing import Any

import numpy as np
import pyarrow as pa
from numba.cpython.unsafe.numbers import trailing_zeros

from neolex.parallel.compiling import njit
from neolex.text.case import LOWER, MIXED, TITLE, UPPER
from neolex.text.tokens import LONGEST_WORD

# The patterns of text.tokens let a chunk be cut without changing a token: after a plain word that has only trailing
# marks before a stop or a space, and after the brackets that open one. A test holds the two to the same answers.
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
_NEWLINE, _BLANK, _APOSTROPHE = b"\n '"
# Eight bytes at once: the bit that makes an ASCII letter small, and what sets the top bit of a byte from a, or past z.
_LOWERING, _TOP_BITS, _FROM_A, _PAST_Z = (
    np.array([32, 128, 128 - ord("a"), 127 - ord("z")], np.uint8).repeat(8).view("u8")
)
_SLOT = np.dtype([("start", "u8"), ("length", "u4"), ("number", "i4")])  # so a short chunk is known by its slot alone
_trailing_zeros: Any = trailing_zeros  # numba types it with a parameter that callers leave out
_BYTES_PER_SLOT = 64  # enough for prose; the table grows for anything denser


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
        table = np.zeros(slots, _SLOT)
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
def _are_equal(eights: np.ndarray, one: np.uint64, other: np.uint64, length: np.uint64) -> bool:
    differences = np.uint64(0)
    for place in range(np.uint64(0), length, np.uint64(8)):
        differences |= _first(eights[one + place] ^ eights[other + place], length - place)
    return differences == 0


@njit(cache=True, nogil=True, inline="always")
def _letters(eights: np.ndarray, start: int, stop: int) -> tuple[int, bool, bool]:
    """The end of the ASCII letters from `start`, and whether any is small, and any a capital."""
    end, count, small, capital = start, 8, np.uint64(0), np.uint64(0)
    while count == 8:
        eight = eights[np.uint64(end)]
        low = (eight | _LOWERING) & ~_TOP_BITS
        others = (eight | ~(low + _FROM_A) | (low + _PAST_Z)) & _TOP_BITS
        count = min(int(np.int64(_trailing_zeros(others))) >> 3, stop - end)
        case_bits = _first(_LOWERING, np.uint64(count)) if count else np.uint64(0)
        small, capital, end = small | eight & case_bits, capital | ~eight & case_bits, end + count
    return end, small != 0, capital != 0


@njit(cache=True, nogil=True, inline="always")
def _plain_word(data: np.ndarray, eights: np.ndarray, start: int, stop: int, classes: np.ndarray) -> tuple[int, int]:
    """The end and the case of the plain word at `start`. The end is `start` if there is none."""
    first = classes[data[np.uint64(start)]]
    if not first & _LETTER:
        return start, LOWER
    end, small, capital = _letters(eights, start + 1, stop)
    if data[np.uint64(end)] == _APOSTROPHE and end + 1 < stop and classes[data[end + 1]] & _LETTER:
        end, small_too, capital_too = _letters(eights, end + 1, stop)
        small, capital = small | small_too, capital | capital_too
    after = end
    while after < stop and classes[data[np.uint64(after)]] & _TRAILING:
        after += 1
    if end - start > LONGEST_WORD or after < stop and not classes[data[np.uint64(after)]] & (_SPACE | _STOP):
        return start, LOWER
    if capital:
        return end, MIXED if small or first & _SMALL else UPPER
    return end, TITLE * (first == _CAPITAL)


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
            if classes[data[np.uint64(at)]] & _SPACE:
                codes[size] = 0
                size += data[at] == _NEWLINE
                at += 1
                continue
            end, case = _plain_word(data, eights, at, stop, classes)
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
            start = _first(text[tail], length)
            entry = table[slot]
            while entry.number:
                alike = entry.start == start and entry.length == length
                if alike and (length <= 8 or _are_equal(text, np.uint64(bounds[entry.number]), tail, length)):
                    break
                slot = (slot + np.uint64(1)) & last_slot
                entry = table[slot]
            if not entry.number:
                if found == len(plain):
                    return 0
                entry.start, entry.length, entry.number = start, length, found
                plain[found], bounds[found + 1] = lowering > 0, tail + length
                found += 1
            codes[size] = entry.number * 4 + case
            size, at = size + 1, end + (data[np.uint64(end)] == _BLANK)
        codes[size] = 0
        size += 1
        starts[post + 1] = size
    return found
