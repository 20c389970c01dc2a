"""The common words that are an edit or two away from a spelling. Swapping two neighbouring letters is one edit."""

from bisect import bisect_left
from collections import defaultdict
from functools import cache

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from neolex.text.wordlists import wordlists

_TARGETS = 30_000  # the commonest dictionary words; a rarer one is seldom what was meant


def with_same_start(word: str, edits: int) -> list[str]:
    """An edit adds at most one letter to a word's set of letters and takes at most one, which rules most words out."""
    words, lengths, sets = _starting_with(word[:1])
    start, stop = bisect_left(lengths, len(word) - edits), bisect_left(lengths, len(word) + edits + 1)
    letters = np.uint32(sum({1 << ord(letter) % 32 for letter in word}))
    near = words[start:stop][np.bitwise_count(sets[start:stop] ^ letters) <= 2 * edits].tolist()
    return [match[0] for match in extract(word, near, scorer=OSA.distance, score_cutoff=edits, limit=None)]


def with_other_start(word: str) -> list[str]:
    """The words that one edit of the first letter makes."""
    by_tail, tail = _by_tail(), word[1:]
    found = [*by_tail.get(word, ()), *by_tail.get(tail, ())]
    found += [form for form in (tail, word[1:2] + word[:1] + word[2:]) if form in by_tail.get(form[1:], ())]
    return [other for other in found if other[0] != word[:1]]


@cache
def _by_tail() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in wordlists().by_frequency[:_TARGETS]:
        found[word[1:]].append(word)
    return found


@cache
def _starting_with(first: str) -> tuple[np.ndarray, list[int], np.ndarray]:
    """These words by length, their lengths, and each one's letters as bits."""
    words = sorted([word for word in wordlists().by_frequency[:_TARGETS] if word[0] == first], key=len)
    lengths, letters = list(map(len, words)), np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)
    return np.array(words, object), lengths, np.bitwise_or.reduceat(1 << letters % 32, np.cumsum([0, *lengths])[:-1])
