"""The terms that a comparison counts: words, hashtags, emoji and phrases, outside pasted sentences."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neolex.corpus.query import POSSESSIVE
from neolex.corpus.words import Words
from neolex.english.function_words import function_words
from neolex.text.tokens import ALNUM, CODE, EMOJI, HASHTAG, HYPHENATED, WORD

FEWEST_USES = 5
LONGEST_PHRASE = 4
FRAGMENT = 0.8
"""A term with this share of its uses inside one longer phrase is a fragment of that."""

_SHORTEST_PASTE = 6  # words; people type the same shorter sentence by chance, and each of them counts
_COHESION = 4.0  # a phrase is this many times as common as chance would make it, wherever it is cut in two
_IN_PHRASES = (WORD, ALNUM, HYPHENATED, CODE)
_ALONE = (*_IN_PHRASES, HASHTAG, EMOJI)
_STOPS = (".", "!", "?", "...")
_TOKENS_AT_ONCE = 1 << 16  # so that the work stays in the processor's cache
_HASH_BITS, _MIXER = 18, np.uint64(0x9E3779B97F4A7C15)


def unpasted(words: Words, ids: np.ndarray) -> np.ndarray:
    """Whether each token is outside the second and later copies of a long sentence.

    Copies may differ in their numbers, links, handles and punctuation, as a bot's do.
    """
    ends = np.isin(ids, [0, *_ids_of(words, _STOPS)])
    starts = np.flatnonzero(np.append(True, ends[:-1]))
    lengths = np.diff(starts, append=len(ids))
    is_word = np.isin(words.types, _ALONE)[ids] & ~ends
    codes = np.random.default_rng(0).integers(0, 2**64, len(words), np.uint64)
    hashes = np.add.reduceat(codes[ids] * is_word, starts)
    kept = np.add.reduceat(is_word, starts, dtype=np.int64) < _SHORTEST_PASTE
    kept[np.unique(hashes, return_index=True)[1]] = True
    return np.repeat(kept, lengths) | ends


@dataclass(frozen=True, eq=False)
class Terms:
    """Runs of tokens, numbered by length. Those that aren't `whole` are only the beginnings of longer ones."""

    words: Words
    singles: np.ndarray  # the rising ids of the words, which are the first terms
    keys: list[np.ndarray]  # for each length from 2: the rising values of (all but the last word) << 32 | last word
    tokens: np.ndarray  # (terms, LONGEST_PHRASE) word ids, padded with 0
    whole: np.ndarray

    def __len__(self) -> int:
        return len(self.tokens)

    def text(self, term: int) -> str:
        return " ".join(self.words[word] for word in self.tokens[term].tolist() if word)

    @property
    def lengths(self) -> np.ndarray:
        return np.count_nonzero(self.tokens, axis=1)


class _Step(NamedTuple):
    """How the terms of one length grow out of those a word shorter."""

    keys: np.ndarray  # as in `Terms`, but only those that are needed
    terms: np.ndarray  # of each key
    endings: np.ndarray  # for each word id, itself if a key ends in it, and otherwise 0
    owners: np.ndarray  # the same for the possessives of those words
    sieve: np.ndarray  # whether a key has this `_hash`, which rules most pairs out without a search


class TermFinder:
    """Finds the uses of some of the terms. A phrase may end in a possessive, as in a search."""

    def __init__(self, terms: Terms, wanted: np.ndarray) -> None:
        needed = np.zeros(len(terms), bool)
        needed[wanted] = True
        self._is_wanted, self._continues = needed.copy(), np.zeros(len(terms), bool)
        singles, firsts = len(terms.singles), np.cumsum([len(terms.singles), *map(len, terms.keys)])
        self._steps: list[_Step] = []
        for keys, first in zip(terms.keys[::-1], firsts[-2::-1], strict=True):
            own = np.flatnonzero(needed[first : first + len(keys)])
            needed[keys[own] >> 32] = self._continues[keys[own] >> 32] = True
            if len(own):
                self._steps.insert(0, _step(terms.words, keys[own], first + own))
        self._numbers = np.full(len(terms.words), -1, np.int32)
        self._numbers[terms.singles] = np.where(needed[:singles], np.arange(singles), -1)

    def find(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The term and position of each use."""
        found = [uses for start in range(0, max(len(ids), 1), _TOKENS_AT_ONCE) for uses in self._from(ids, start)]
        return np.concatenate([terms for terms, _ in found]), np.concatenate([at for _, at in found])

    def _from(self, ids: np.ndarray, start: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The uses that start in one stretch of the tokens."""
        terms = self._numbers.take(ids[start : start + _TOKENS_AT_ONCE])
        at = np.flatnonzero(terms >= 0)
        terms, at = terms[at].astype(np.int64), start + at
        yield _where(self._is_wanted[terms], terms, at)
        for before, step in enumerate(self._steps, 1):
            terms, at = _where(self._continues[terms], terms, at)
            last = ids[at + before]
            for endings in (step.owners, step.endings):
                sought = terms << 32 | endings.take(last)
                sought, starts = _where(step.sieve.take(_hash(sought)), sought, at)
                places = np.minimum(step.keys.searchsorted(sought), len(step.keys) - 1)
                longer, starts = _where(step.keys[places] == sought, step.terms[places], starts)
                yield _where(self._is_wanted[longer], longer, starts)
            terms, at = longer, starts


def _step(words: Words, keys: np.ndarray, terms: np.ndarray) -> _Step:
    last_words = np.unique(keys & 0xFFFFFFFF)
    endings, sieve = np.zeros(len(words), np.int32), np.zeros(1 << _HASH_BITS, bool)
    endings[last_words], sieve[_hash(keys)] = last_words, True
    return _Step(keys, terms, endings, _owners(words, last_words), sieve)


def _hash(keys: np.ndarray) -> np.ndarray:
    """The top bits of a product that wraps round (Knuth's multiplicative hashing)."""
    return ((keys.view(np.uint64) * _MIXER) >> np.uint64(64 - _HASH_BITS)).view(np.int64)


def _where(kept: np.ndarray, terms: np.ndarray, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places = np.flatnonzero(kept)
    return terms.take(places), at.take(places)


def common_terms(words: Words, ids: np.ndarray, only: Collection[str] | None = None) -> Terms:
    """Every word with enough uses among these tokens and every phrase that holds together, or `only` some terms."""
    word_counts = np.bincount(ids, minlength=len(words))
    word_counts[0] = 0
    singles = np.flatnonzero((word_counts >= FEWEST_USES) & np.isin(words.types, _ALONE))
    joins = np.zeros(len(words), bool)
    joins[singles] = np.isin(words.types[singles], _IN_PHRASES)
    tokens = np.zeros((len(singles), LONGEST_PHRASE), np.int32)
    tokens[:, 0] = singles
    counts, whole, all_keys = word_counts[singles], np.ones(len(singles), bool), []
    opens, closes = _edges(words)

    numbers = np.full(len(words), -1, np.int32)
    numbers[singles] = np.arange(len(singles))
    starting = [np.where(joins, numbers, -1)[ids]]  # for each length, the term that starts at each token
    for length in range(2, LONGEST_PHRASE + 1):
        at = np.flatnonzero((starting[-1][:-1] >= 0) & (starting[-1][1:] >= 0))
        sought = starting[-1][at].astype(np.int64) << 32 | ids[at + length - 1]
        keys, places, uses = np.unique(sought, return_inverse=True, return_counts=True)
        common = uses >= FEWEST_USES
        examples = np.empty(len(keys), np.int64)
        examples[places] = at
        starting.append(np.full(len(ids), -1, np.int32))
        starting[-1][at] = np.where(common, len(tokens) + np.cumsum(common) - 1, -1)[places]
        keys, uses, examples = keys[common], uses[common], examples[common]

        longer = tokens[keys >> 32]
        longer[:, length - 1] = keys & 0xFFFFFFFF
        holds = opens[longer[:, 0]] & closes[longer[:, length - 1]] & (longer[:, 0] != longer[:, length - 1])
        for cut in range(1, length):
            left, right = starting[cut - 1][examples], starting[length - cut - 1][examples + cut]
            holds &= uses >= _COHESION * counts[left] * (counts[right] / len(ids))
        for size in range(2, length):
            for offset in range(length - size + 1):
                part = starting[size - 1][examples + offset]
                whole[part[holds & (uses >= FRAGMENT * counts[part])]] = False
        all_keys.append(keys)
        tokens, counts, whole = np.vstack([tokens, longer]), np.append(counts, uses), np.append(whole, holds)
    if only is not None:
        named = {tuple(map(words.id_of, term.split())) for term in only}
        whole = np.array([tuple(filter(None, term)) in named for term in tokens.tolist()], bool)
    return Terms(words, singles, all_keys, tokens, whole)


def _edges(words: Words) -> tuple[np.ndarray, np.ndarray]:
    """Whether each word can open a phrase, and close one: "i was here" and "lock her up", but not "the wall is"."""
    empty = function_words("empty") | function_words("preposition")
    opening = function_words("opens_expression") | function_words("subject")
    closing = function_words("closes_expression") | function_words("closes_slogan")
    opens, closes = np.ones((2, len(words)), bool)
    opens[_ids_of(words, empty - opening)] = False
    closes[_ids_of(words, empty - closing)] = False
    return opens, closes


def _owners(words: Words, owners: np.ndarray) -> np.ndarray:
    """For the possessive of each of these words the word's id, and 0 for all others."""
    found = np.zeros(len(words), np.int32)
    for owner in owners.tolist():
        if (possessive := words.id_of(words[owner] + POSSESSIVE)) is not None:
            found[possessive] = owner
    return found


def _ids_of(words: Words, keys: Iterable[str]) -> list[int]:
    return [word for word in map(words.id_of, keys) if word is not None]
