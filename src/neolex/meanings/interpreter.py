"""From words to ranked meanings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from neolex.english.wordlists import wordlists
from neolex.labels import KINDS
from neolex.learning.forests import sigmoid
from neolex.meanings.candidates import Observed, Search
from neolex.meanings.clues import Clue
from neolex.meanings.generators.affixes import affixed
from neolex.meanings.generators.blends import blends
from neolex.meanings.generators.clippings import clippings
from neolex.meanings.generators.compounds import compounds
from neolex.meanings.generators.definitions import definitions
from neolex.meanings.generators.neighbours import neighbours
from neolex.meanings.generators.respellings import respellings
from neolex.meanings.generators.synonyms import synonyms
from neolex.meanings.guards import may_offer, tidy
from neolex.meanings.hashtags import HashtagSplitter
from neolex.meanings.meaning import Meaning
from neolex.meanings.ranking.context_fit import sides, windows_in
from neolex.meanings.ranking.features import Table, tabulate
from neolex.meanings.ranking.ranker import Ranker, ask, ranks, shipped_ranker
from neolex.meanings.ranking.reasons import possible_kinds, reasons
from neolex.meanings.sighting import Sighting
from neolex.meanings.targets import CANONICAL, ZIPF, Targets
from neolex.metrics.matching import relaxed
from neolex.ngrams.model import LanguageModel
from neolex.settings import Settings
from neolex.spelling.similarity import letters
from neolex.vectors.space import Space

GENERATORS = (respellings, clippings, compounds, affixed, blends, neighbours, synonyms)
MOST = 5
_WORTH_SHOWING = 0.03
_PULL_OF_COOCCURRENCE = 0.08
_BATCH = 128
_SIGNALS = (  # noqa: SIM905
    "shared jaro_winkler longer initials_edits most_titled word_count unshared edits similarity topicality fit company"
).split()

Meanings = dict[str, tuple[Meaning, ...]]


class Interpreter:
    def __init__(self, targets: Targets, space: Space, language_model: LanguageModel, settings: Settings) -> None:
        self.targets, self.space, self.language_model, self.settings = targets, space, language_model, settings

    def meanings(self, words: Sequence[str], sightings: Mapping[str, Sighting] = {}) -> Meanings:
        """For words that the build didn't work out."""
        return self.rank({word: self._glimpse(word, sightings.get(word, Sighting())) for word in words})

    def _glimpse(self, word: str, sighting: Sighting) -> Observed:
        keys = sighting.keys
        windows = windows_in(word, keys, self.language_model) if keys else None
        found = definitions(word, sides(word, keys))
        vector, topic = self.vectors(word)
        count = int(self.space.counts[self.space.index[word]]) if vector is not None else 0
        count, spellings = count or int(word in keys), tuple(sighting.spellings(word))
        return Observed(count, sighting.cases(word), windows, found, vector, topic, spellings=spellings)

    def vectors(self, word: str) -> tuple[np.ndarray | None, np.ndarray | None]:
        """How the word is used, and what its posts are about."""
        if (row := self.space.index.get(word)) is None:
            return None, None
        return self.space.rows(np.array([row]))[0], self.space.topical(np.array([row]))[0]

    def rank(self, observed: Mapping[str, Observed], ranker: Ranker | None = None) -> Meanings:
        ranker = ranker or shipped_ranker()
        found: Meanings = dict.fromkeys(observed, ())
        for words, table in self.tables(observed):
            places = [observed[word].windows for word in words]
            found |= self.best(words, ranker.screened(table, places, self.language_model), ranker)
        for word, known in observed.items():
            if word.startswith("#"):
                found[word] = self._with_splits(word, known.spellings, found[word])
        return found

    def _with_splits(self, tag: str, spellings: Sequence[str], ranked: Sequence[Meaning]) -> tuple[Meaning, ...]:
        """A hashtag of several words means those words. One that is a single new word means what that word does."""
        splits = [split for split in self._splitter.meanings(tag, spellings) if may_offer(tag, split.text, 1)]
        whole = tag.removeprefix("#")
        chance = sum(split.confidence for split in splits if split.text == whole)
        if not wordlists().is_standard(whole) and not wordlists().name_level(whole):
            unexplained = chance * (1 - ranked[0].confidence) if ranked else chance
            splits = [replace(s, confidence=round(unexplained, 3)) if s.text == whole else s for s in splits]
            splits += [replace(meaning, confidence=round(chance * meaning.confidence, 3)) for meaning in ranked]
        shown = [meaning for meaning in splits if meaning.confidence >= _WORTH_SHOWING]
        return tuple(sorted(shown, key=lambda meaning: -meaning.confidence)[:MOST])

    @cached_property
    def _splitter(self) -> HashtagSplitter:
        return HashtagSplitter(self.language_model)

    def tables(self, observed: Mapping[str, Observed]) -> Iterator[tuple[list[str], Table]]:
        """Batches of words, each with all their candidates."""
        for seen in (False, True):
            words = [word for word, known in observed.items() if (known.vector is not None) == seen and letters(word)]
            for start in range(0, len(words), _BATCH):
                batch = words[start : start + _BATCH]
                table = self._table(batch, [observed[word] for word in batch], seen)
                if table.texts:
                    yield batch, table

    def _table(self, words: Sequence[str], observed: Sequence[Observed], seen: bool) -> Table:
        similarity = topicality = None
        if seen:
            similarity = np.array([known.vector for known in observed]) @ self.target_vectors.T
            topicality = np.array([known.topic for known in observed]) @ self._topics.T
        searches = []
        for number, (word, known) in enumerate(zip(words, observed, strict=True)):
            if similarity is None or topicality is None:
                search = Search(word, known, self.targets, self.language_model, self._commonness, None)
            else:
                cosines = similarity[number, :-1]
                search = Search(
                    word,
                    known,
                    self.targets,
                    self.language_model,
                    cosines + topicality[number, :-1] + self._commonness,
                    cosines,
                )
            if known.cooccurring is not None:
                search.appeal = search.appeal if seen else search.appeal.copy()
                search.appeal[known.cooccurring[0]] += _PULL_OF_COOCCURRENCE * known.cooccurring[1]
            for generate in GENERATORS:
                generate(search)
            tidy(search)
            searches.append(search)
        return tabulate(searches, similarity, topicality, self.target_vectors if seen else None)

    @cached_property
    def _commonness(self) -> np.ndarray:
        return 0.14 * self.targets.facts[:, ZIPF].clip(max=5.5) + 0.15 * self.targets.facts[:, CANONICAL]

    def _rows(self, of: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """A row for each target, of zeros if it has no vector, and a last row of NaN."""
        ids = self.space.ids(self.targets.texts)
        known = of(ids[ids >= 0])
        rows = np.zeros((len(ids) + 1, known.shape[1]), np.float32)
        rows[:-1][ids >= 0], rows[-1] = known, np.nan
        return rows

    @cached_property
    def target_vectors(self) -> np.ndarray:
        return self._rows(self.space.rows)

    @cached_property
    def _topics(self) -> np.ndarray:
        return self._rows(self.space.topical)

    def best(self, words: Sequence[str], table: Table, ranker: Ranker) -> Meanings:
        """The meanings among candidates that have been screened."""
        chances = sigmoid(ask(ranker.confidence, table)[:, 0])
        order, rank = ranks(table, chances)
        order = order[(chances[order] >= _WORTH_SHOWING) | (rank < 2)]
        table, chances = table.take(order), chances[order]
        kind_scores, signal_rows = ask(ranker.kinds, table).tolist(), table.matrix(_SIGNALS).tolist()
        found: dict[str, dict[str, Meaning]] = {}
        for row, (owner, chance) in enumerate(zip(table.owners.tolist(), chances.tolist(), strict=True)):
            word, text, candidate = words[owner], table.texts[row], table.candidates[row]
            kept = found.setdefault(word, {})
            if len(kept) == MOST or kept and chance < _WORTH_SHOWING or not may_offer(word, text, chance):
                continue
            signals = dict(zip(_SIGNALS, signal_rows[row], strict=True))
            kind = max(possible_kinds(candidate, signals), key=lambda kind: kind_scores[row][KINDS.index(kind)])
            evidence = reasons(text, kind, candidate, signals)
            stated = int(candidate.clues.get(Clue.DEFINED, 0))
            meaning = Meaning(text, round(chance, 3), kind.value, evidence, stated=stated)
            kept.setdefault(relaxed(text), meaning)
        return {word: tuple(kept.values()) for word, kept in found.items()}
