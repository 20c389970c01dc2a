"""The terms that a comparison counts: words, hashtags, emoji and phrases, outside pasted sentences."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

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

    def find(self, ids: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The term and position of each use of these terms. A phrase may end in a possessive, as in a search."""
        needed = np.zeros(len(self), bool)
        needed[wanted] = True
        is_wanted, continues = needed.copy(), np.zeros(len(self), bool)
        firsts = np.cumsum([len(self.singles), *map(len, self.keys)])
        for keys, first in zip(self.keys[::-1], firsts[-2::-1], strict=True):
            beginnings = keys[needed[first : first + len(keys)]] >> 32
            needed[beginnings] = continues[beginnings] = True

        numbers = np.full(len(self.words), -1, np.int32)
        numbers[self.singles] = np.where(needed[: len(self.singles)], np.arange(len(self.singles)), -1)
        at = np.flatnonzero((numbers >= 0)[ids])
        terms = numbers[ids[at]].astype(np.int64)
        found = [(terms[is_wanted[terms]], at[is_wanted[terms]])]
        for before, (keys, first) in enumerate(zip(self.keys, firsts, strict=False), 1):
            own = first + np.flatnonzero(needed[first : first + len(keys)])
            if not len(own):
                break
            keys = keys[own - first]
            may_follow = np.zeros(len(self.words), bool)
            may_follow[keys & 0xFFFFFFFF] = True
            owners = _owners(self.words, np.flatnonzero(may_follow))
            terms, at = terms[continues[terms]], at[continues[terms]]
            last = ids[at + before]
            for ending in (owners[last], last * may_follow[last]):
                likely = np.flatnonzero(ending)
                sought = terms[likely] << 32 | ending[likely]
                places = np.minimum(keys.searchsorted(sought), len(keys) - 1)
                hits = keys[places] == sought
                longer, starts = own[places[hits]], at[likely[hits]]
                found.append((longer[is_wanted[longer]], starts[is_wanted[longer]]))
            terms, at = longer, starts
        return np.concatenate([terms for terms, _ in found]), np.concatenate([at for _, at in found])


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
