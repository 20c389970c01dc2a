"""Every disguised use of some words in the store of posts.

The tokenizer cuts a disguise into pieces, and drops stars and invisible characters. So the automaton first reads the
token ids, from every place where a word could start at once. Only the few posts that it accepts are read as text.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from neolex.corpus.posts import Posts, Tokens
from neolex.english.wordlists import wordlists
from neolex.spelling.automaton import DEAD, START, Automaton
from neolex.spelling.disguises import Disguise, Finder

_MOST_TOKENS = 80  # in one disguise
_POSTS_AT_ONCE = 20_000
_HANDLE = "<user>"  # also the token that "@m" becomes in "sc@m"
_ACCEPTED = -1
_LATER_PART = re.compile(r"[-_/#$.*]")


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
    walks = [_Walk(finder, keys, starred) for starred in (False, True)]
    found: list[list[np.ndarray]] = [[np.zeros(0, np.int64)], [np.zeros(0, np.int64)]]
    for tokens in store.tokens():
        for posts, walk in zip(found, walks, strict=True):
            posts.append(walk.posts(tokens))
    likely, if_starred = (np.unique(np.concatenate(posts)) for posts in found)

    forms: dict[str, Spelling] = {}
    candidates = np.union1d(likely, if_starred)
    for first in range(0, len(candidates), _POSTS_AT_ONCE):
        posts = candidates[first : first + _POSTS_AT_ONCE]
        for post, is_likely, text in zip(
            posts.tolist(), np.isin(posts, likely).tolist(), store.texts(posts), strict=True
        ):
            for start, end, disguise in finder.find(text) if is_likely or "*" in text else ():
                forms.setdefault(text[start:end].lower(), Spelling(disguise)).uses.append((post, start, end))
    return forms


class _Walk:
    """The automaton over whole tokens. A `starred` walk supposes that stars were dropped around each of them."""

    def __init__(self, finder: Finder, keys: list[str], starred: bool) -> None:
        self._automaton, self._keys, self._starred = finder.automaton, keys, starred
        self._steps: dict[tuple[int, int], int] = {}
        automaton = self._automaton
        opening = automaton.union([START, automaton.step(START, "*")]) if starred else START

        self._inner = np.zeros(len(keys), bool)  # the tokens that can go on with some word
        self._inner[_readable(automaton, automaton.anywhere(), keys)] = True
        handle = bisect_left(keys, _HANDLE)
        self._inner[handle : handle + 1] = True

        self._first = np.zeros(len(keys), np.int32)  # the state after each token that a word can start with
        for word in np.flatnonzero(self._inner).tolist():
            if (key := keys[word]) and key != _HANDLE and not (starred and key in finder.words):
                is_innocent = key in finder.words or len(key) > 1 and key in wordlists().standard
                self._first[word] = self._read(START if is_innocent else opening, key, may_end=not is_innocent)
        if not starred:
            self._add_later_parts(finder)

    def _add_later_parts(self, finder: Finder) -> None:
        """A word may start inside a token, as in #sc4m and crypto-sc4m."""
        holders = defaultdict(list)
        for word, key in enumerate(self._keys):
            if not key.isalnum():
                for mark in _LATER_PART.finditer(key):
                    holders[key[mark.end() :]].append(word)
        parts = sorted(holders)
        for part in (parts[at] for at in _readable(self._automaton, START, parts)):
            if part and part not in wordlists().standard and self._read(START, part) == _ACCEPTED:
                self._first[holders[part]] = _ACCEPTED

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
                after = self._settled(automaton.skip_letters(state, "aeiou"))
            else:
                ways = [state, automaton.step(state, " ")]
                if self._starred:
                    ways.append(automaton.skip_letters(state))
                after = self._read(automaton.union(ways), key or "\n")
            self._steps[state, word] = after
        return self._steps[state, word]

    def _read(self, state: int, key: str, may_end: bool = True) -> int:
        automaton = self._automaton
        for at, character in enumerate(key, 1):
            state = automaton.step(state, character)
            if may_end and automaton.spelt[state] and not key[at : at + 1].isalnum():
                return _ACCEPTED
        if not may_end:
            return DEAD if automaton.spelt[state] else state
        ends_in_stars = self._starred and key.isalnum() and key not in wordlists().standard or key in ("a", "i")
        return _ACCEPTED if self._starred and ends_in_stars and automaton.skip_letters(state) else state

    def _settled(self, state: int) -> int:
        return _ACCEPTED if self._automaton.spelt[state] else state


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
