"""How much a word's letters look like the dictionary's words, names, or other languages'."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

SOURCES = ("dictionary", "names", "foreign", "unlisted")
"""What each trigram model was counted from. The unlisted are words of English text that no word list has."""

MODELS = Path(__file__).parent / "data" / "letters.npy"
SYMBOLS = 28  # the word's edge, a to z, and anything else
SCALE = 16
"""The models hold each letter's surprise after the two before it, in sixteenths of a nat."""


def trigrams(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of all the words' trigrams, and where each word's begin."""
    text = np.frombuffer("".join(f"``{word}`" for word in words).encode("ascii", "replace"), np.uint8)
    symbols = np.minimum(text - np.uint8(ord("`")), SYMBOLS - 1).astype(np.int32)
    sizes = np.fromiter(map(len, words), np.int64, len(words)) + 1
    at = np.arange(sizes.sum()) + 2 * np.repeat(np.arange(len(words)), sizes)
    return (symbols[at] * SYMBOLS + symbols[at + 1]) * SYMBOLS + symbols[at + 2], sizes.cumsum() - sizes


@cache
def _models() -> np.ndarray:
    return np.load(MODELS)


def letter_signals(words: Sequence[str]) -> dict[str, np.ndarray]:
    """Surprise under the dictionary's model, and how much better each other model does."""
    numbers, starts = trigrams(words)
    surprise = _models()[:, numbers] / np.float32(SCALE)
    totals = np.add.reduceat(surprise, starts, axis=1)
    return {
        "surprise": totals[0] / np.diff(starts, append=len(numbers)),
        "greatest_surprise": np.maximum.reduceat(surprise[0], starts),
        **{f"looks_{source}": totals[0] - total for source, total in zip(SOURCES[1:], totals[1:], strict=True)},
    }


def surprise_as_unlisted(word: str) -> float:
    """In nats, how unlike the unlisted words of English text these letters are. It is quick for one word."""
    table = _models()[SOURCES.index("unlisted")].data
    number = total = 0
    for letter in f"{word}`":
        symbol = ord(letter) - ord("`") if "`" <= letter <= "z" else SYMBOLS - 1
        number = number % SYMBOLS**2 * SYMBOLS + symbol
        total += table[number]
    return total / SCALE
