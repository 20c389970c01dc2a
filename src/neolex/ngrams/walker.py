"""Scoring one word at a time, for searches that can't know their queries in advance."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np

from neolex.ngrams.model import END, NOTHING, START, LanguageModel

State = tuple[int, int]
"""The last word, and the row of the bigram that it ends. Histories that the model can't tell apart share a state."""

NO_CONTEXT: State = (NOTHING, NOTHING)
OPENING: State = (START, NOTHING)


class Walker:
    """Reads the model's arrays through memory views, which for single values is ten times as fast as NumPy."""

    def __init__(self, model: LanguageModel) -> None:
        self._size = size = len(model.words)
        levels = (model.unigrams, model.bigrams, model.trigrams)
        self._logprobs = [np.asarray(level.logprobs, np.float32).data for level in levels]
        self._backoffs = [np.asarray(level.backoffs, np.float32).data for level in levels[:2]]
        self._pairs, self._triples = model.bigrams.keys.data, model.trigrams.keys.data
        self._first_pairs = model.bigrams.keys.searchsorted(np.arange(size + 1) * size).data
        self._frequencies = np.asarray(model.frequencies, np.float32).data

    def walk(self, state: State, words: Iterable[int]) -> tuple[float, State]:
        """The log probability of these words, and the state after them.

        NOTHING is a gap: it scores 0 and leaves no context. After END a new sentence opens.
        """
        v, context = state
        size, pairs, triples, first_pairs = self._size, self._pairs, self._triples, self._first_pairs
        unigram, bigram, trigram = self._logprobs
        total = 0.0
        for w in words:
            if w < 0:
                v = context = NOTHING
                continue
            row = NOTHING
            if v < 0:
                score: float = unigram[w]
            elif v == START and w == END:
                continue
            else:
                key, stop = v * size + w, first_pairs[v + 1]
                at = bisect_left(pairs, key, first_pairs[v], stop)
                if at < stop and pairs[at] == key:
                    score, row = bigram[at], at
                else:
                    score = self._backoffs[0][v] + unigram[w]
                if context >= 0:
                    key = context * size + w
                    at = bisect_left(triples, key)
                    listed = at < len(triples) and triples[at] == key
                    score = trigram[at] if listed else score + self._backoffs[1][context]
            total += score
            v, context = OPENING if w == END else (w, row)
        return total, (v, context)

    def alone(self, words: Sequence[int]) -> float:
        """The log probability of meeting these words anywhere in running text."""
        if not words or words[0] < 0:
            return self.walk(NO_CONTEXT, words)[0]
        return self._frequencies[words[0]] + self.walk((words[0], NOTHING), words[1:])[0]
