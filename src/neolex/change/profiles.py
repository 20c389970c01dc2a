"""The words that are common enough to have their senses examined, and a sample of each one's uses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from neolex.change.cells import Cells
from neolex.change.contexts import Contexts
from neolex.change.records import EXAMPLES, NONE
from neolex.change.terms import Terms, is_word, padded
from neolex.change.uses import REACH, Uses, sample_uses
from neolex.corpus.store import Corpus
from neolex.english.offensive import is_slur
from neolex.english.wordlists import stem
from neolex.parallel.compiling import njit
from neolex.parallel.workers import in_order
from neolex.settings import Settings
from neolex.text import language
from neolex.vectors.rows import unit
from neolex.vectors.space import Space

_FEWEST_USES = 30  # for a typical context
_SAMPLE = 450  # uses of a word; a sense with a tenth of them still stands out
_MOST_WORDS = 30_000  # which bounds the time and memory, however large the corpus
_FEWEST_WORDS = 20  # with fewer there is nothing to liken a use to
_MODELS = 12_000  # the commonest words, whose typical contexts are sure enough to describe others by
_FITTING_WORDS = 2_000  # of all frequencies, from whose uses the projection of contexts is learnt
_TYPICAL_USES = 120  # averaged for a word's typical context
_SUBSTITUTES = 200  # candidates for describing a word's senses
_MEANING = 2.0  # the weight of a like vector, beside like contexts, in choosing them
_BATCH_USES = 20_000
_BATCH_SHARE = 0.95  # a batch cuts its words to the same number of uses, and keeps at least this share of each one's

# Among a word's uses, a neighbour or community counts for at most so many times its share of the text, plus so many
_FAIR_SHARES = 3.0
_FREE_REPEATS = 2.0


@dataclass(frozen=True, eq=False)
class Batch:
    """The same number of uses for each of some words. Arrays are (words, uses), or (words, uses, dimensions)."""

    words: np.ndarray  # places in Profiles.ids
    uses: Uses
    contexts: np.ndarray
    substitutes: np.ndarray  # for each word, those most like it in context and meaning, best first
    likeness: np.ndarray  # the cosine of each one's vector with the word's
    novelty: np.ndarray  # under 1 if the use repeats the wording of others
    weights: np.ndarray  # and lower still if its community has more than a fair share of the uses

    def examples(self, row: int, fit: np.ndarray, among: np.ndarray) -> np.ndarray:
        """The readable posts that fit best, padded with NONE."""
        awkwardness = self.uses.awkwardness[row]
        at = np.flatnonzero(among)
        best = at[np.argsort(awkwardness[at] - fit[at] * self.novelty[row, at])[:EXAMPLES]]
        return np.append(self.uses.posts[row, best], [NONE] * EXAMPLES)[:EXAMPLES]


class Profiles:
    """Words are numbered by their place in `ids`, commonest first."""

    def __init__(
        self, corpus: Corpus, cells: Cells, space: Space, ids: np.ndarray, uses: Uses, spans: np.ndarray, workers: int
    ) -> None:
        self.ids, self.calendar, self.vocabulary, self._uses = ids, cells.calendar, corpus.vocabulary, uses
        self.words = [corpus.vocabulary.words[word] for word in ids.tolist()]
        self.languages = language.votes(corpus.vocabulary.words)
        self._firsts, self.sizes = spans[0], spans[1] - spans[0]
        self._frequencies = (corpus.vocabulary.counts / corpus.vocabulary.counts.sum()).astype(np.float32)
        shares = cells.community_words / max(cells.community_words.sum(), 1)
        self._community_shares = np.append(1, shares).astype(np.float32)

        fitting = np.arange(0, len(ids), -(-len(ids) // _FITTING_WORDS))
        self._contexts = Contexts.fit(corpus.vocabulary, space, uses.windows[self._first(fitting, _FEWEST_USES)])
        self.typical = np.zeros((len(ids), self._contexts.tables.shape[2]), np.float32)
        for words, typical in in_order(self._typical, self.groups(), workers):
            self.typical[words] = typical
        vectors = space.rows(space.ids(self.words))
        self.vectors = unit(vectors - vectors.mean(axis=0))
        self.models = np.flatnonzero([not is_slur(word) for word in self.words[:_MODELS]])
        self._model_rows = np.ascontiguousarray(np.hstack([self.typical, self.vectors])[self.models].T)
        numbers: dict[str, int] = {}
        self.stems = np.array([numbers.setdefault(stem(word), len(numbers)) for word in self.words], np.int32)

    @classmethod
    def of(cls, corpus: Corpus, cells: Cells, space: Space, settings: Settings) -> Profiles | None:
        """None if too few words are common enough."""
        vocabulary = corpus.vocabulary
        ids = np.flatnonzero(is_word(vocabulary) & (vocabulary.english >= _FEWEST_USES))
        ids = ids[space.ids(vocabulary.words[word] for word in ids.tolist()) >= 0][:_MOST_WORDS]
        if len(ids) < _FEWEST_WORDS:
            return None
        terms = Terms(padded(ids[:, None]), len(vocabulary))
        uses = sample_uses(corpus, cells, terms, _SAMPLE / vocabulary.english[ids], settings.seed, settings.workers)
        bounds = uses.bounds(len(ids))
        enough = np.diff(bounds) >= _FEWEST_USES
        if enough.sum() < _FEWEST_WORDS:
            return None
        spans = np.stack([bounds[:-1], bounds[1:]])[:, enough]
        return cls(corpus, cells, space, ids[enough], uses, spans, settings.workers)

    def groups(self) -> Iterator[np.ndarray]:
        """All the words, in groups with about as many uses each."""
        order = np.argsort(-self.sizes, kind="stable")
        sizes, start = self.sizes[order], 0
        while start < len(order):
            stop = min(start + _BATCH_USES // sizes[start] + 1, (-sizes).searchsorted(-_BATCH_SHARE * sizes[start]))
            yield order[start:stop]
            start = stop

    def batch(self, words: np.ndarray) -> Batch:
        uses = self._uses[self._first(words, self.sizes[words].min())]
        novelty = _fair_weights(np.delete(uses.windows, REACH, axis=2), self._frequencies)
        weights = _fair_weights(uses.communities[:, :, None] + np.int32(1), self._community_shares)
        contexts = self._contexts(uses.windows)
        substitutes = self.nearest(words, self.typical[words], _MEANING, _SUBSTITUTES)
        likeness = cosines(self.vectors, words, substitutes)
        return Batch(words, uses, contexts, substitutes, likeness, novelty, np.minimum(novelty, weights))

    def nearest(self, words: np.ndarray, contexts: np.ndarray, meaning: float, k: int) -> np.ndarray:
        """For each word, the k others whose typical context is most like the one given for it, best first.

        `meaning` is the weight given to a like vector as well. The word's own inflections are left out.
        """
        scores = np.hstack([unit(contexts), meaning * self.vectors[words]]) @ self._model_rows
        scores[self.stems[words, None] == self.stems[self.models]] = -np.inf
        k = min(k, len(self.models) - 1)
        best = np.argpartition(scores, -k, axis=1)[:, -k:]
        return self.models[np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1), axis=1), 1)]

    def _first(self, words: np.ndarray, uses: int) -> np.ndarray:
        """A word's uses are in random order, so its first are a fair sample."""
        return self._firsts[words, None] + np.arange(uses)

    def _typical(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        windows = self._uses.windows.take(self._first(words, min(self.sizes[words].min(), _TYPICAL_USES)), axis=0)
        return words, unit(self._contexts(windows).sum(axis=1))


def cosines(rows: np.ndarray, words: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For unit rows, each word's cosine with each of its own row of `others`."""
    return (rows[others] @ rows[words, :, None])[:, :, 0]


@njit(cache=True, nogil=True)
def _fair_weights(items: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Weights for (words, uses, items) under which no item counts for much more than its share among a word's uses."""
    words, uses, width = items.shape
    weights, counts = np.ones((words, uses), np.float32), np.zeros(len(shares), np.int32)
    for word in range(words):
        for use in range(uses):
            for at in range(width):
                counts[items[word, use, at]] += 1
        for use in range(uses):
            for at in range(width):
                item = items[word, use, at]
                fair = _FREE_REPEATS + _FAIR_SHARES * uses * width * shares[item]
                if item and counts[item] > fair:
                    weights[word, use] = min(weights[word, use], fair / counts[item])
        for use in range(uses):
            for at in range(width):
                counts[items[word, use, at]] = 0
    return weights
