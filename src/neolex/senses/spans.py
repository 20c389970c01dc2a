"""Finding the stretches of posts that have something to decide: informal words, phrases, and words written apart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from math import log
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from neolex.english.offensive import allowed
from neolex.english.wordlists import wordlists
from neolex.meanings.meaning import Meaning
from neolex.ngrams.walker import Walker
from neolex.senses.candidates import Candidate, Term
from neolex.senses.joining import Joinable, residues_of
from neolex.senses.vocabulary import CLOSED, OPEN, UNSEEN, Terms, Tokens, Vocabulary
from neolex.text.case import LOWER, UPPER
from neolex.text.language import are_foreign
from neolex.text.tokens import HYPHENATED

_CLITICS = ("t", "s", "m", "d", "ll", "ve", "re")
_LETTER_PAIRS = frozenset(map("".join, product(ascii_lowercase, repeat=2)))
_SURELY_SPELT = 4  # letters in a row, which are then no chat spellings even if they make no word that we know
_MOST_LETTERS = 40
_LEAST_GAIN = log(6)  # how much commoner a word must be than its halves in a row, to be worth asking the reader about
_UNKNOWN_HALF = log(1e-7)  # the frequency of a half that the language model lacks
_EVERYDAY = 3.6  # Zipf
_UNDECIDED = 0.5


class Spans(NamedTuple):
    """Tokens `firsts` to `lasts` make the term with the key `keys`. Spans may overlap."""

    firsts: np.ndarray
    lasts: np.ndarray
    keys: np.ndarray

    def take(self, which: np.ndarray) -> Spans:
        return Spans(self.firsts[which], self.lasts[which], self.keys[which])


class SpanFinder:
    def __init__(self, vocabulary: Vocabulary, guess: Terms, phrases: Sequence[str], walker: Walker) -> None:
        self._vocabulary, self._guess, self._walker = vocabulary, guess, walker
        self._phrases: dict[str, list[list[str]]] = {}
        for words in map(str.split, sorted(phrases)):
            self._phrases.setdefault(words[0] + words[1], []).append(words)
        self._phrase_keys, self._reach = frozenset(phrases), cache(self._find_reach)

    def spans(self, tokens: Tokens, posts: int, any_language: bool, asked: np.ndarray | None = None) -> Spans:
        """`asked` marks the tokens at which a span is wanted, if not at all of them."""
        keys = self._vocabulary.keys.rows
        foreign = are_foreign(keys["vote"].take(tokens.keys), tokens.posts.searchsorted(np.arange(posts + 1)))
        english = ~foreign[tokens.posts] | any_language
        joins = self._joinable.find(keys["residue"].take(tokens.keys), keys["factor"].take(tokens.keys))
        joins = joins[english[joins] & (tokens.posts[joins] == tokens.posts[joins + 1])]
        if asked is not None:
            joins = joins[asked[joins] | keys["letter"].take(tokens.keys[joins])]  # a word s p e l t out may reach it
        singles = self._open_words(tokens, english if asked is None else english & asked)
        if not len(joins):
            return Spans(singles, singles, tokens.keys[singles])
        longer, spelt = self._longer(tokens, joins)
        singles = np.setdiff1d(singles, spelt, assume_unique=True) if spelt else singles
        rows = np.vstack([np.column_stack([singles, singles, tokens.keys[singles]]), *longer]).astype(np.int64)
        if asked is not None:
            rows = rows[asked[rows[:, 0]]]
        return Spans(*rows[rows[:, 0].argsort(kind="stable")].T)

    def _open_words(self, tokens: Tokens, english: np.ndarray) -> np.ndarray:
        """A word that has no entry and is capitalized in mid-sentence is taken for a name, unless it is shouted."""
        vocabulary = self._vocabulary
        keys = vocabulary.keys.rows
        at = np.flatnonzero((keys["state"].take(tokens.keys) != CLOSED) & english)
        opens = (at == 0) | (tokens.posts[at - 1] != tokens.posts[at]) | keys["stops"][tokens.keys[at - 1]]
        shouted = (tokens.cases[at] == UPPER) & (tokens.cases[at - 1] != LOWER)
        at = at[(tokens.cases[at] == LOWER) | opens | shouted | ~keys["guessed"][tokens.keys[at]]]
        unseen = sorted(set(tokens.keys[at][keys["state"][tokens.keys[at]] == UNSEEN].tolist()))
        if not unseen:
            return at
        for number, term in zip(unseen, self._guess([vocabulary.words[number] for number in unseen]), strict=True):
            vocabulary.settle(number, term)
        return at[keys["state"][tokens.keys[at]] == OPEN]

    def _longer(self, tokens: Tokens, joins: np.ndarray) -> tuple[list[tuple[int, int, int]], list[int]]:
        """The spans of several tokens, and the tokens that are letters of a word s p e l t out."""
        vocabulary = self._vocabulary
        pairs = zip(joins.tolist(), tokens.keys[joins].tolist(), tokens.keys[joins + 1].tolist(), strict=True)
        joins = np.array([at for at, left, right in pairs if self._reach(left, right)], np.int64)
        post_ends = tokens.posts.searchsorted(tokens.posts[joins], "right")
        found, spelt, numbers = [], list[int](), tokens.keys.data
        for at, post_end in zip(joins.tolist(), post_ends.tolist(), strict=True):
            if spelt and at <= spelt[-1]:
                continue
            reach = self._reach(numbers[at], numbers[at + 1])
            words = [vocabulary.words[number] for number in numbers[at : min(at + reach, post_end)]]
            letters = next((place for place, word in enumerate(words) if not _is_letter(word)), len(words))
            if letters >= _SURELY_SPELT:
                spelt += range(at, at + letters)
            for first, stop in self._terms_from(words, letters):
                found.append((at + first, at + stop - 1, " ".join(words[first:stop])))
        self._add([key for _, _, key in found if key not in vocabulary.numbers])
        spans = [(first, last, vocabulary.numbers[key]) for first, last, key in found]
        states = vocabulary.keys.rows["state"]
        return [span for span in spans if states[span[2]] == OPEN], spelt

    def _terms_from(self, words: list[str], letters: int) -> Iterator[tuple[int, int]]:
        """Where terms of several tokens start and stop among these words, which begin with so many single letters."""
        if letters > 2:
            first = int(words[0] in ("a", "i") and not _joined(words[:letters]))
            if letters - first > 2 and _joined(words[first:letters]):
                yield first, letters
            if letters >= _SURELY_SPELT:
                return
        stops = {len(phrase) for phrase in self._phrases.get(words[0] + words[1], ()) if words[: len(phrase)] == phrase}
        if words[1] == "'" and len(words) > 2 and words[2] in _CLITICS and _joined(words[:3]):
            stops.add(3)
        elif self._may_merge(words[0], words[1]):
            stops.add(2)
        yield from ((0, stop) for stop in sorted(stops))

    def _add(self, keys: list[str]) -> None:
        """A key of several words is a phrase with an entry, or else one word written apart."""
        phrases = [key for key in keys if key in self._phrase_keys]
        apart = sorted(set(keys) - self._phrase_keys)
        self._vocabulary.add(dict.fromkeys(phrases, HYPHENATED))
        self._vocabulary.add(dict.fromkeys(apart, HYPHENATED), list(map(_merger, apart)))

    @cached_property
    def _joinable(self) -> Joinable:
        """Every string that two neighbouring keys must make, for a longer span to start there."""
        return Joinable(_dictionary_residues(), residues_of(self._phrases))

    def _find_reach(self, left_number: int, right_number: int) -> int:
        """The most tokens that a term can have if it starts with these two keys, or 0 if none does."""
        left, right = self._vocabulary.words[left_number], self._vocabulary.words[right_number]
        if _is_letter(left) and _is_letter(right):
            return _MOST_LETTERS
        lengths = [len(phrase) for phrase in self._phrases.get(left + right, ()) if phrase[0] == left]
        return max([*lengths, 3 if right == "'" else 2 if self._may_merge(left, right) else 0])

    def _may_merge(self, left: str, right: str) -> bool:
        vocabulary, joined = self._vocabulary, _joined([left, right])
        if not joined or not (left + right).replace("'", "").isalpha() or vocabulary.id(joined) < 0:
            return False
        if any(
            term and term.reviewed for term in (vocabulary.terms[vocabulary.numbers[half]] for half in (left, right))
        ):
            return False
        if all(half in wordlists().standard and wordlists().zipf(half) >= _EVERYDAY for half in (left, right)):
            return False  # *any more* and *brief case* are a matter of style
        halves = [vocabulary.id(left), vocabulary.id(right)]
        apart = self._walker.alone(halves) + sum(_UNKNOWN_HALF for half in halves if half < 0)
        return self._walker.alone([vocabulary.id(joined)]) - apart >= _LEAST_GAIN


def _joined(words: list[str]) -> str:
    """The dictionary word that these tokens spell together, or nothing."""
    forms = ["'".join(words), "".join(words)] if words[-1] in _CLITICS else ["".join(words)]
    return next((form for form in forms if form in wordlists().standard), "")


def _merger(key: str) -> Term:
    meaning = Meaning(_joined(key.split()), _UNDECIDED, "respelling", ("one word, written apart",))
    return Term(key, "typo", _UNDECIDED, 0, (Candidate(meaning, "typo"),) if allowed(key, meaning.text) else ())


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


@cache
def _dictionary_residues() -> np.ndarray:
    words = wordlists().by_frequency
    contractions = [word for word in words if "'" in word]
    before_clitics = [word[: word.index("'") + 1] for word in contractions]
    return residues_of([*words, *(word.replace("'", "") for word in contractions), *before_clitics, *_LETTER_PAIRS])
