"""Joining tokenized shards, in order: one numbering of the words, repeated text dropped, and the running counts."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, repeat

import numpy as np

from neolex.corpus.repeats import LETTERS, OTHER, STOP, Repeats
from neolex.corpus.store import Shard
from neolex.corpus.tokenizing import Tokenized
from neolex.corpus.vocabulary import END, Vocabulary
from neolex.english.wordlists import wordlists
from neolex.parallel.compiling import njit
from neolex.text import language
from neolex.text.tokens import BREAK, WORD

_STOPS = (".", "!", "?")
_OPENS = 4  # in place of a case, for the token that opens a sentence


class Counter:
    """Its ids are provisional: they number keys in the order met, so they hold as more posts arrive."""

    def __init__(self) -> None:
        self.index: dict[str, int] = {}
        self.types = self._roles = self._votes = np.zeros(0, np.uint8)
        self.repeats = Repeats()
        self.repeated_tokens = self.foreign_posts = 0
        self._counts = np.zeros((0, 2, _OPENS + 1), np.int64)  # by word, whether its post is foreign, and case
        self.learn(["\n"], np.array([BREAK], np.uint8))

    def learn(self, keys: Sequence[str], types: np.ndarray) -> None:
        """Give the next ids to these new keys."""
        self.index.update(zip(keys, range(len(self.index), len(self.index) + len(keys)), strict=True))
        is_word, is_stop = types == WORD, np.fromiter(map(_STOPS.__contains__, keys), bool, len(keys))
        self.types = np.append(self.types, types)
        self._roles = np.append(self._roles, np.select([is_word, is_stop], [LETTERS, STOP], OTHER).astype(np.uint8))
        self._votes = np.append(self._votes, language.votes(keys) * is_word)
        if len(self.index) > len(self._counts):
            counts, self._counts = self._counts, np.zeros((2 * len(self.index), *self._counts.shape[1:]), np.int64)
            self._counts[: len(counts)] = counts

    def add(self, shard: Shard, tokens: Tokenized) -> None:
        keys = tokens.keys.to_pylist()
        numbers = np.fromiter(map(self.index.get, keys, repeat(-1)), np.int32, len(keys))
        new = np.flatnonzero(numbers < 0)
        numbers[new] = len(self.index) + np.arange(len(new))
        self.learn([keys[at] for at in new.tolist()], tokens.types[new])
        ids, case, starts = self.repeats.drop(numbers.take(tokens.ids), tokens.case, tokens.starts, self._roles)
        self.repeated_tokens += int(np.count_nonzero(tokens.ids) - np.count_nonzero(ids))
        shard.save(ids=ids, case=case, starts=starts, foreign=language.are_foreign(self._votes.take(ids), starts))
        self.count(shard)

    def count(self, shard: Shard) -> None:
        self.foreign_posts += int(shard.foreign.sum())
        _count(shard.ids, shard.case, shard.starts, shard.foreign, self._counts)

    def vocabulary(self) -> tuple[Vocabulary, np.ndarray]:
        """The vocabulary by falling count, and the provisional id of each of its words."""
        keys, counts = ["</s>", *islice(self.index, 1, None)], self._counts[: len(self.index)]
        totals = counts.sum(axis=(1, 2))
        order = np.append(END, 1 + np.argsort(-totals[1:], kind="stable")[: np.count_nonzero(totals[1:])])
        words = [keys[number] for number in order.tolist()]
        vocabulary = Vocabulary(
            words,
            totals[order],
            counts[:, 0].sum(axis=1)[order],
            self.types[order],
            counts[:, :, :_OPENS].sum(axis=1)[order],
            np.fromiter(map(wordlists().is_standard, words), bool, len(words)),
        )
        return vocabulary, order.astype(np.int32)


@njit(cache=True, nogil=True)
def _count(ids: np.ndarray, case: np.ndarray, starts: np.ndarray, foreign: np.ndarray, counts: np.ndarray) -> None:
    for post in range(len(foreign)):
        for at in range(starts[post], starts[post + 1]):
            counts[ids[at], np.int64(foreign[post]), _OPENS if ids[at - 1] == END else np.int64(case[at])] += 1
