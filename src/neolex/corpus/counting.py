"""Joining tokenized shards, in order: one numbering of the words, repeated text dropped, and the running counts."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, repeat

import numpy as np

from neolex.corpus.repeats import LETTERS, OTHER, STOP, Repeats
from neolex.corpus.store import Shard
from neolex.corpus.tokenizing import TokenizedShard
from neolex.corpus.vocabulary import COUNTED, END, Vocabulary, WholeVocabulary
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
        self._whole_counts = np.zeros(0, np.int64)
        self._learn(["\n"], np.array([BREAK], np.uint8))

    def _learn(self, keys: Sequence[str], types: np.ndarray) -> None:
        """Give the next ids to these new keys."""
        self.index.update(zip(keys, range(len(self.index), len(self.index) + len(keys)), strict=True))
        is_word, is_stop = types == WORD, np.fromiter(map(_STOPS.__contains__, keys), bool, len(keys))
        self.types = np.append(self.types, types)
        self._roles = np.append(self._roles, np.select([is_word, is_stop], [LETTERS, STOP], OTHER).astype(np.uint8))
        self._votes = np.append(self._votes, language.votes(keys) * is_word)
        if len(self.index) > len(self._counts):
            counts, self._counts = self._counts, np.zeros((2 * len(self.index), *self._counts.shape[1:]), np.int64)
            self._counts[: len(counts)] = counts

    def add(self, shard: Shard, tokenized: TokenizedShard) -> None:
        tokens = tokenized.own
        keys = tokens.keys.to_pylist()
        numbers = np.fromiter(map(self.index.get, keys, repeat(-1)), np.int32, len(keys))
        new = np.flatnonzero(numbers < 0)
        numbers[new] = len(self.index) + np.arange(len(new))
        self._learn([keys[at] for at in new.tolist()], tokens.types[new])
        ids, case, starts = self.repeats.drop(numbers.take(tokens.ids), tokens.case, tokens.starts, self._roles)
        self.repeated_tokens += int(np.count_nonzero(tokens.ids) - np.count_nonzero(ids))
        foreign = language.are_foreign(self._votes.take(ids), starts)
        shard.save(ids=ids, case=case, starts=starts, foreign=foreign)
        self.foreign_posts += int(foreign.sum())
        _count(ids, case, starts, foreign, self._counts)

        is_counted = np.isin(self.types[numbers], COUNTED).take(tokenized.whole_ids)
        sizes = np.add.reduceat(is_counted, tokenized.whole_starts[:-1], dtype=np.int32)
        shard.save(whole_ids=numbers.take(tokenized.whole_ids), whole_starts=tokenized.whole_starts, sizes=sizes)
        self._whole_counts = np.pad(self._whole_counts, (0, len(self.index) - len(self._whole_counts)))
        self._whole_counts[numbers] += np.bincount(tokenized.whole_ids, minlength=len(numbers))

    def vocabularies(self) -> tuple[Vocabulary, WholeVocabulary, np.ndarray]:
        """The vocabulary by falling count, that of the whole posts, and the final id of each provisional one."""
        keys, counts = ["</s>", *islice(self.index, 1, None)], self._counts[: len(self.index)]
        totals = counts.sum(axis=(1, 2))
        every = np.append(END, 1 + np.argsort(-totals[1:], kind="stable"))
        whole_counts = np.pad(self._whole_counts, (0, len(every) - len(self._whole_counts)))
        whole = WholeVocabulary([keys[number] for number in every.tolist()], whole_counts[every], self.types[every])
        order = every[: 1 + np.count_nonzero(totals[1:])]
        words = whole.words[: len(order)]
        vocabulary = Vocabulary(
            words,
            totals[order],
            counts[:, 0].sum(axis=1)[order],
            self.types[order],
            counts[:, :, :_OPENS].sum(axis=1)[order],
            np.fromiter(map(wordlists().is_standard, words), bool, len(words)),
        )
        return vocabulary, whole, np.argsort(every).astype(np.int32)


@njit(cache=True, nogil=True)
def _count(ids: np.ndarray, case: np.ndarray, starts: np.ndarray, foreign: np.ndarray, counts: np.ndarray) -> None:
    for post in range(len(foreign)):
        for at in range(starts[post], starts[post + 1]):
            counts[ids[at], np.int64(foreign[post]), _OPENS if ids[at - 1] == END else np.int64(case[at])] += 1
