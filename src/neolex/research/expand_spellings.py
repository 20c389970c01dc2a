"""Every disguised use of some words in the store of posts.

The tokenizer cuts a disguise into pieces, and drops stars and invisible characters. So the automaton first reads the
token ids, from every place where a word could start at once. Only the few posts that it accepts are read as text.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from neolex.corpus.posts import Posts, Tokens
from neolex.corpus.query import POSSESSIVE, Query
from neolex.english.wordlists import wordlists
from neolex.spelling.automaton import DEAD, START, Automaton
from neolex.spelling.disguises import LONGEST, Disguise, Finder

_MOST_TOKENS = 80  # in one disguise
_POSTS_AT_ONCE = 20_000
_HANDLE = "<user>"  # also the token that "@m" becomes in "sc@m"
_ACCEPTED = -1
_STARS = re.compile(r"\*+")
_LETTERS = re.compile(r"^[^\W_]*")
_LATER_PART = re.compile(r"[-_/#$.*]")

Holders = dict[str, list[int]]
"""A word may start inside a token, as in #sc4m and crypto-sc4m. These are the tokens that end in each such part."""


@dataclass
class Spelling:
    """One written form, with the post and span of each use."""

    disguise: Disguise
    uses: list[tuple[int, int, int]] = field(default_factory=list)


def spellings(store: Posts, finder: Finder) -> dict[str, Spelling]:
    """By the form in lower case."""
    if not finder.words:
        return {}
    keys = store.words.all()
    holders = _holders(keys)
    walk = _Walk(finder, keys, holders)
    candidates = [walk.posts(tokens) for tokens in store.tokens()] + [_with_dropped_stars(store, finder, holders)]
    forms: dict[str, Spelling] = {}
    for post, text in _texts(store, candidates):
        for start, end, disguise in finder.find(text):
            forms.setdefault(text[start:end].lower(), Spelling(disguise)).uses.append((post, start, end))
    return forms


def _holders(keys: list[str]) -> Holders:
    holders = defaultdict(list)
    for word, key in enumerate(keys):
        if not key.isalnum():
            for mark in _LATER_PART.finditer(key, 0, len(key) - 1):
                holders[key[mark.end() :]].append(word)
    return holders


def _texts(store: Posts, groups: list[np.ndarray]) -> Iterator[tuple[int, str]]:
    """Each post of these groups once, in order."""
    posts = np.unique(np.concatenate([np.zeros(0, np.int64), *groups]))
    for first in range(0, len(posts), _POSTS_AT_ONCE):
        some = posts[first : first + _POSTS_AT_ONCE]
        yield from zip(some.tolist(), store.texts(some), strict=True)


def _with_dropped_stars(store: Posts, finder: Finder, holders: Holders) -> np.ndarray:
    r"""The posts with a form such as f*** or f\*ck, of which only the letters around the stars became tokens."""
    forms = set(finder.starred())
    queries = []
    for head, tail in forms:
        heads = [(head, *(store.words[word] for word in holders.get(head, ())))] if head else []
        queries.append(Query("", (*heads, (tail, tail + POSSESSIVE)) if tail else tuple(heads)))
    texts = _texts(store, [store.posts_at(store.find(query)) for query in queries])
    return np.array(
        [post for post, text in texts if "*" in text and not forms.isdisjoint(_around_stars(text))], np.int64
    )


def _around_stars(text: str) -> Iterator[tuple[str, str]]:
    """The letters just before and after each run of stars."""
    pieces = _STARS.split(text.replace("\\*", "*").lower())
    for before, after in pairwise(pieces):
        yield _LETTERS.findall(before[: -LONGEST - 1 : -1])[0][::-1], _LETTERS.findall(after[:LONGEST])[0]


class _Walk:
    """The automaton over whole tokens."""

    def __init__(self, finder: Finder, keys: list[str], holders: Holders) -> None:
        self._automaton, self._words, self._keys = finder.automaton, finder.words, keys
        self._steps: dict[tuple[int, int], int] = {}

        self._inner = np.zeros(len(keys), bool)  # the tokens that can go on with some word
        self._inner[_readable(self._automaton, self._automaton.anywhere(), keys)] = True
        handle = bisect_left(keys, _HANDLE)
        self._inner[handle : handle + 1] = True

        self._first = np.zeros(len(keys), np.int32)  # the state after each token that a word can start with
        for word in np.flatnonzero(self._inner).tolist():
            if (key := keys[word]) and key != _HANDLE:
                self._first[word] = self._start(key)
        self._start_inside(holders)

    def _start_inside(self, holders: Holders) -> None:
        automaton, parts = self._automaton, sorted(holders)
        for part in (parts[at] for at in _readable(automaton, START, parts)):
            state = self._start(part)
            for word in holders[part] if state != DEAD else ():
                ways = int(self._first[word]), state
                self._first[word] = _ACCEPTED if _ACCEPTED in ways else automaton.union(ways)

    def _start(self, key: str) -> int:
        """A word as it is usually written may begin a disguise, but isn't one."""
        is_ordinary = key in self._words or len(key) > 1 and key in wordlists().standard
        return self._automaton.read(START, key) if is_ordinary else self._read(START, key)

    def posts(self, tokens: Tokens) -> np.ndarray:
        """The posts in which some run of tokens may spell a word."""
        ids, accepted = tokens.ids, []
        at = np.flatnonzero((self._first != DEAD)[ids])
        states = self._first[ids[at]].astype(np.int64)
        for length in range(_MOST_TOKENS):
            accepted.append(at[states == _ACCEPTED] - length)
            alive = (states > DEAD) & (at + 1 < len(ids))
            at, states = at[alive] + 1, states[alive]
            alive = self._inner[ids[at]]
            at, states = at[alive], states[alive]
            if not len(at):
                break
            pairs, which = np.unique(states << 32 | ids[at], return_inverse=True)
            states = np.array([self._step(pair >> 32, pair & 0xFFFFFFFF) for pair in pairs.tolist()], np.int64)[which]
        return tokens.first_post + tokens.starts.searchsorted(np.concatenate(accepted), "right") - 1

    def _step(self, state: int, word: int) -> int:
        if (state, word) not in self._steps:
            automaton, key = self._automaton, self._keys[word]
            if key == _HANDLE:
                after = automaton.skip_letters(state, "aeiou")
                self._steps[state, word] = _ACCEPTED if automaton.spelt[after] else after
            else:
                self._steps[state, word] = self._read(automaton.union([state, automaton.step(state, " ")]), key or "\n")
        return self._steps[state, word]

    def _read(self, state: int, key: str) -> int:
        automaton = self._automaton
        for at, character in enumerate(key, 1):
            state = automaton.step(state, character)
            if automaton.spelt[state] and not key[at : at + 1].isalnum():
                return _ACCEPTED
        return state


def _readable(automaton: Automaton, state: int, keys: list[str]) -> list[int]:
    """The places of the sorted keys that can be read from a state, to their end or to a word's.

    Where a key fails, all that begin in the same way are skipped.
    """
    found, at = [], 0
    while at < len(keys):
        key, reached = keys[at], state
        for size, character in enumerate(key, 1):
            if not character.isalnum() and automaton.spelt[reached] and size > 1:
                break
            if (reached := automaton.step(reached, character)) == DEAD:
                at = bisect_left(keys, key[:size] + "\U0010ffff", at + 1)
                break
        if reached != DEAD:
            found.append(at)
            at += 1
    return found
