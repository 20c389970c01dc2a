"""An automaton that reads characters and tells which of some words they may spell, in any disguise.

It accepts too much, and disguises.py judges what it finds. Its states are made when first reached, so that it can
stand for a whole dictionary.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from threading import Lock

from neolex.spelling.lookalikes import PAIRS, Trick, gap_trick, letters_for

DEAD, START = 0, 1

_Place = tuple[str, str]
"""The letters read so far, and then nothing, _IN_A_GAP, or the character that must come next to complete a pair."""

_IN_A_GAP = "gap"


class Automaton:
    """States are numbers. Threads may share one."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words  # in alphabetical order
        self._places: list[frozenset[_Place]] = []
        self._numbers: dict[frozenset[_Place], int] = {}
        self._steps: list[dict[str, int]] = []
        self._lock = Lock()
        self.spelt: list[tuple[str, ...]] = []  # for each state, the words that end with the character just read
        self._state([])
        self._state([("", "")])

    def __len__(self) -> int:
        return len(self._places)

    def step(self, state: int, character: str) -> int:
        steps = self._steps[state]
        if character not in steps:
            steps[character] = self._state(self._after(state, character))
        return steps[character]

    def read(self, state: int, text: str) -> int:
        for character in text:
            if (state := self.step(state, character)) == DEAD:
                break
        return state

    def union(self, states: Iterable[int]) -> int:
        return self._state(place for state in states for place in self._places[state])

    def anywhere(self) -> int:
        """The state in which any beginning of any word may have been read."""
        pendings = ("", *(pair[1] for pair in PAIRS))
        return self._state((w[:end], pending) for w in self._words for end in range(len(w) + 1) for pending in pendings)

    def skip_letters(self, state: int, first: str) -> int:
        """The state after one or more letters that can't be seen, the first of which is one of `first`."""
        found: set[_Place] = set()
        for prefix, pending in self._places[state]:
            for word in self._starting(prefix) if pending in ("", _IN_A_GAP) else ():
                if word[len(prefix) : len(prefix) + 1] in first:
                    found.update((word[:end], "") for end in range(len(prefix) + 1, len(word) + 1))
        return self._state(found)

    def _after(self, state: int, character: str) -> Iterator[_Place]:
        letters, gap, lower = letters_for(character), gap_trick(character), character.lower()
        for prefix, pending in self._places[state]:
            if pending not in ("", _IN_A_GAP):
                if lower == pending:
                    yield prefix, ""
                continue
            if gap and prefix:
                yield prefix, pending if gap == Trick.INVISIBLE else _IN_A_GAP
            for letter, trick in letters.items():
                if (prefix or trick != Trick.STAR or character == "*") and self._begins(prefix + letter):
                    yield prefix + letter, ""
                if prefix.endswith(letter) and trick not in (Trick.STAR, Trick.RESPELT) and not pending:
                    yield prefix, ""
            for pair, (letter, _) in PAIRS.items():
                if pair[0] == lower and self._begins(prefix + letter):
                    yield prefix + letter, pair[1]

    def _first_from(self, prefix: str) -> str:
        at = bisect_left(self._words, prefix)
        return self._words[at] if at < len(self._words) else ""

    def _begins(self, prefix: str) -> bool:
        return self._first_from(prefix).startswith(prefix)

    def _starting(self, prefix: str) -> Sequence[str]:
        return self._words[bisect_left(self._words, prefix) : bisect_left(self._words, prefix + "\U0010ffff")]

    def _state(self, places: Iterable[_Place]) -> int:
        key = frozenset(places)
        with self._lock:
            if key not in self._numbers:
                self._numbers[key] = len(self._places)
                self._places.append(key)
                self._steps.append({})
                ends = (prefix for prefix, pending in key if prefix and not pending)
                self.spelt.append(tuple(sorted(end for end in ends if self._first_from(end) == end)))
            return self._numbers[key]
