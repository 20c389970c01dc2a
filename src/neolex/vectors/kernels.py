"""The two compiled loops of skip-gram: drawing examples from the text, and learning from them.

An example is (centre row, context row, second context row or NONE).
"""

import numpy as np

from neolex.corpus.vocabulary import END
from neolex.parallel.compiling import njit
from neolex.text.tokens import LONGEST_WORD
from neolex.vectors.simd import descend, prefetch

# numba's cache doesn't notice a change to simd.py. Delete this folder's __pycache__ after making one.
from neolex.vectors.units import NONE, POST_END

NEGATIVES = 5
"""Per context, as in word2vec. Two contexts share six drawn rows, weighted to count as ten."""
NOISE_MARGIN = 32
"""`learn` reads this far beyond its place in the noise."""
WIDEST_WINDOW = 255
_MOST_PIECES = LONGEST_WORD + 1
_AHEAD = 6  # examples between asking for a row and needing it


@njit(cache=True, nogil=True)
def mix(
    stream: np.ndarray,
    chances: np.ndarray,
    phrase_share: float,
    piece_share: float,
    piece_starts: np.ndarray,
    piece_rows: np.ndarray,
    keep: np.ndarray,
    units: np.ndarray,
) -> int:
    """Writes each token as a word, a phrase or pieces at random (Zalmout et al., 4.3), thinning out common rows.

    Fills `units` with (row, first token, last token, post) and returns how many there are.
    """
    count = post = place = 0
    while place < len(stream) and count < len(units) - _MOST_PIECES:
        row, phrase = stream[place, 0], stream[place, 1]
        choice, luck = chances[place, 0], chances[place, 1]
        first = place
        if phrase >= 0 and choice < phrase_share:
            row = phrase
            place += 1
        elif row >= 0 and choice >= 1 - piece_share and piece_starts[row] < piece_starts[row + 1]:
            for at in range(piece_starts[row], piece_starts[row + 1]):
                units[count, 0], units[count, 1], units[count, 2], units[count, 3] = piece_rows[at], first, first, post
                count += luck < keep[piece_rows[at]]
            row = NONE
        if row >= 0:
            units[count, 0], units[count, 1], units[count, 2], units[count, 3] = row, first, place, post
            count += luck < keep[row]
        post += phrase == POST_END
        place += 1
    return count


@njit(cache=True, nogil=True)
def pair(
    stream: np.ndarray,
    units: np.ndarray,
    reaches: np.ndarray,
    beside: np.ndarray,
    parts: np.ndarray,
    examples: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Pairs each unit with the units within its reach, and with the tokens right beside it.

    beside[2 * d + side, token] is the context row for that token d + 1 places to the left or right. An example goes to
    examples[centre's part, context's part], and `sizes` counts them. Those that find no room are dropped.
    """
    found = np.empty(2 * WIDEST_WINDOW + 1 + len(beside), np.int32)
    waiting = np.empty(len(sizes), np.int32)
    room = examples.shape[2] - 1
    for at in range(len(units)):
        centre, count = units[at, 0], 0
        for other in range(max(at - reaches[at], 0), min(at + reaches[at] + 1, len(units))):
            found[count] = units[other, 0]
            count += (other != at) & (units[other, 3] == units[at, 3])
        for side in range(2):
            for distance in range(len(beside) // 2):
                place = units[at, 2] + 1 + distance if side else units[at, 1] - 1 - distance
                if not 0 <= place < len(stream):
                    break
                token = stream[place, 0]
                found[count] = beside[2 * distance + side, token]
                count += found[count] >= 0
                if token == END:
                    break
        mine = parts[centre]
        for part in range(len(waiting)):
            waiting[part] = 0
        for number in range(count):
            theirs = parts[found[number]]
            second = waiting[theirs]
            slot = min(sizes[mine, theirs] - second, room)
            examples[mine, theirs, slot, 0], examples[mine, theirs, slot, 2] = centre, NONE
            examples[mine, theirs, slot, 1 + second] = found[number]
            sizes[mine, theirs], waiting[theirs] = slot + 1, 1 - second


@njit(cache=True, nogil=True)
def learn(
    examples: np.ndarray,
    noise: np.ndarray,
    place: int,
    rate: float,
    inputs: np.ndarray,
    outputs: np.ndarray,
) -> None:
    """Negative sampling. The negatives are a window that slides along `noise`, so most are in the cache already."""
    one, zero, step = np.float32(1), np.float32(0), np.float32(rate)
    labels = (one, one, zero, zero, zero, zero, zero, zero)
    share = np.float32(rate * NEGATIVES / 6)
    for at in range(len(examples)):
        soon = min(at + _AHEAD, len(examples) - 1)
        prefetch(inputs, examples[soon, 0])
        prefetch(outputs, examples[soon, 1])
        prefetch(outputs, max(examples[soon, 2], 0))
        prefetch(outputs, noise[place + 6 + _AHEAD])
        centre, first, second = examples[at, 0], examples[at, 1], examples[at, 2]
        both = np.float32(second != NONE)
        second = first if second == NONE else second
        a, b, c = noise[place], noise[place + 1], noise[place + 2]
        d, e, f = noise[place + 3], noise[place + 4], noise[place + 5]
        push = share + share * both
        rates = (step, step * both, push, push, push, push, push, push)
        descend(inputs, centre, outputs, (first, second, a, b, c, d, e, f), labels, rates)
        place = place + 1 if place + 1 < len(noise) - NOISE_MARGIN else 0
