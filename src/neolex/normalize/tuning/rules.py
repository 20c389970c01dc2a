"""Spelling rules read off a user's pairs, such as "in$" -> "ing$", which carry over to words that they never showed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from rapidfuzz.distance import Levenshtein

Rule = tuple[str, str]
"""A string and what replaces it, in a word that is marked as ^word$."""

LEAST_SUPPORT = 2  # distinct words
_CONTEXTS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 1))  # letters kept to the left and right of a change
_LONGEST_CHANGE = 3
_MOST_CHANGES = 2


def rules_of(pairs: Iterable[tuple[str, str]]) -> list[Rule]:
    """The rules that several of these distinct pairs share."""
    support = Counter(rule for raw, normal in pairs for rule in set(_changes(f"^{raw}$", f"^{normal}$")))
    return sorted(rule for rule, words in support.items() if words >= LEAST_SUPPORT)


def _changes(raw: str, normal: str) -> Iterator[Rule]:
    runs = groupby(Levenshtein.opcodes(raw, normal), lambda step: step.tag == "equal")
    blocks = [list(run) for same, run in runs if not same]
    for block in blocks if len(blocks) <= _MOST_CHANGES else ():
        start, end, new = block[0].src_start, block[-1].src_end, normal[block[0].dest_start : block[-1].dest_end]
        if max(end - start, len(new)) <= _LONGEST_CHANGE:
            for left, right in _CONTEXTS:
                before, after = raw[max(start - left, 0) : start], raw[end : end + right]
                if old := before + raw[start:end] + after:
                    yield old, before + new + after


class Rewriter:
    def __init__(self, rules: Iterable[Rule], is_word: Callable[[str], bool]) -> None:
        self.rules = [(old, new) for old, new in rules]
        self._is_word = is_word
        self._by_pattern: dict[str, list[tuple[int, str]]] = {}
        for number, (old, new) in enumerate(self.rules):
            self._by_pattern.setdefault(old, []).append((number, new))
        self._prefixes = {old[:size] for old in self._by_pattern for size in range(1, len(old) + 1)}

    def rewrites(self, key: str) -> dict[str, set[int]]:
        """The real words that one rule makes of this key, each with the numbers of the rules that do."""
        marked, found = f"^{key}$", dict[str, set[int]]()
        for start in range(len(marked)):
            for end in range(start + 1, len(marked) + 1):
                if marked[start:end] not in self._prefixes:
                    break
                for number, new in self._by_pattern.get(marked[start:end], ()):
                    text = (marked[:start] + new + marked[end:])[1:-1]
                    if text != key and all(map(self._is_word, text.split(" "))):
                        found.setdefault(text, set()).add(number)
        return found
