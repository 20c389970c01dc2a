"""The reader: for each use of a term, the chance of each of its senses, and that it is right as written.

Boosted trees correct each candidate's odds by what the use shows. They were trained on labelled uses, and `tune` adds
more trees for a user's conventions.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from math import log
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Protocol

import numpy as np
from msgspec import Struct

from neolex.collector import collector_paused
from neolex.english.wordlists import wordlists
from neolex.learning.boosting import chances
from neolex.learning.forests import Forest
from neolex.ngrams.model import LanguageModel
from neolex.ngrams.walker import Walker
from neolex.posts.communities import community_key
from neolex.senses.candidates import Candidate, Term
from neolex.senses.context import FIT_SIGNALS, OPENS, SHOUTED, USE_SIGNALS, Windows
from neolex.senses.description import Descriptions, MoreSignals, Signals, log_odds
from neolex.senses.spans import SpanFinder, Spans
from neolex.senses.vocabulary import Terms, Vocabulary
from neolex.text.markup import mask
from neolex.text.prose import is_prose
from neolex.vectors.space import Space

FOREST = Path(__file__).parent / "data" / "reader.npz"
CALIBRATION = FOREST.with_name("calibration.json")

_REMEMBERED = 1_500_000  # chunks of text and their tokens; beyond it the reader starts afresh, so memory stays flat
_FIT_WEIGHT = 0.5  # less than 1, because a trigram model is too sure of itself
_BEST_FIT = 2.0  # nats
_CERTAIN = 20.0  # log odds, for what a person has decided


class Use(NamedTuple):
    """A term at text[start:end]."""

    text: str
    start: int
    end: int
    community: str | None = None


class Reading(Struct, gc=False):
    """What the reader makes of one use."""

    post: int
    start: int
    end: int
    term: Term
    chances: Sequence[float]  # of each of the term's candidates
    best: int  # the candidate that it prefers
    opens: bool = False  # the use opens its sentence
    shouted: bool = False  # the words around it are in capitals

    @property
    def candidate(self) -> Candidate:
        return self.term.candidates[self.best]

    @property
    def confidence(self) -> float:
        return self.chances[self.best]

    @property
    def as_written(self) -> float:
        """The chance that it is a name, an ordinary or foreign word, or has none of the senses proposed."""
        senses = zip(self.term.candidates, self.chances, strict=True)
        return max(1 - sum(chance for candidate, chance in senses if not candidate.is_rival), 0.0)


class Questions(NamedTuple):
    """A batch's uses, and a row of signals for each candidate of each use."""

    posts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    terms: list[Term]
    of_uses: np.ndarray  # USE_SIGNALS
    neighbours: np.ndarray  # the keys just before and after each use
    owners: np.ndarray  # each row's use
    names: list[str]
    rows: np.ndarray
    priors: np.ndarray  # each row's log odds against "as written", before its context is read

    def matrix(self, names: Sequence[str]) -> np.ndarray:
        return self.rows[:, _columns(tuple(self.names), tuple(names))]

    def starting_scores(self) -> np.ndarray:
        """What the trees correct. The fit is part of it, so that a misfit worse than any that they saw still counts."""
        return self.priors + _FIT_WEIGHT * self.rows[:, self.names.index("fit_lead")].clip(max=_BEST_FIT)

    def raw_scores(self) -> np.ndarray:
        return self.starting_scores() + forest().scores(self.matrix(forest().names))[:, 0]

    def untuned_scores(self) -> np.ndarray:
        """Each row's log odds against "as written"."""
        slope, intercept = calibration()
        return slope * self.raw_scores() + intercept


class Adjustment(Protocol):
    """What tuning adds to the reader."""

    def signals(self, terms: Sequence[Term]) -> Signals: ...

    def scores(self, questions: Questions, scores: np.ndarray, vocabulary: Vocabulary) -> np.ndarray: ...


class Sources(NamedTuple):
    """Where a reader gets its candidates."""

    terms: Terms
    guess: Terms  # for the words that `terms` doesn't know
    phrases: Sequence[str]  # the terms of several words
    labelled: MoreSignals  # what labelled uses say of a term


@cache
def forest() -> Forest:
    return Forest.load(FOREST)


@cache
def calibration() -> list[float]:
    """Platt scaling. The trees learnt from hard cases more than from typical ones, so they are too unsure."""
    return json.loads(CALIBRATION.read_bytes())


@cache
def _columns(have: tuple[str, ...], wanted: tuple[str, ...]) -> np.ndarray:
    return np.array([have.index(name) for name in wanted])


class Reader:
    """It remembers the terms that it has looked up, so make a new one when they change. Threads may share one."""

    def __init__(
        self,
        sources: Sources,
        language_model: LanguageModel,
        space: Space,
        explains: bool = True,
        adjustment: Adjustment | None = None,
    ) -> None:
        """Unless it `explains`, it passes over the terms that have no standard spelling, which is quicker."""
        self._sources, self._language_model, self._space = sources, language_model, space
        self._explains, self._adjustment = explains, adjustment
        self._walker, self._lock = Walker(language_model), Lock()
        self._forget()

    def _forget(self) -> None:
        sources, adjustment = self._sources, self._adjustment
        self.vocabulary = Vocabulary(sources.terms, self._is_open, self._language_model, self._space)
        self._finder = SpanFinder(self.vocabulary, sources.guess, sources.phrases, self._walker)
        more = [sources.labelled, adjustment.signals] if adjustment else [sources.labelled]
        self._described = Descriptions(self.vocabulary, self._walker, more)

    def _is_open(self, term: Term) -> bool:
        return any(self._explains or candidate.can_replace for candidate in term.candidates)

    def read(self, uses: Sequence[Use]) -> list[Reading | None]:
        """None for a use that has no candidate, or isn't in running prose."""
        texts, communities = [use.text for use in uses], [use.community for use in uses]
        readings = self._read(texts, communities, 0.0, True, [use.start for use in uses])
        found = {(reading.post, reading.start, reading.end): reading for reading in readings}
        return [found.get((post, use.start, use.end)) for post, use in enumerate(uses)]

    def read_posts(
        self,
        texts: Sequence[str],
        communities: Sequence[str | None] = (),
        least: float = 0.0,
        any_language: bool = False,
    ) -> list[Reading]:
        """The uses whose likeliest sense has at least this chance, in order. Those of several words may overlap others.

        Posts that are clearly in another language are passed over, unless `any_language` is set.
        """
        return self._read(texts, communities, least, any_language)

    def _read(
        self,
        texts: Sequence[str],
        communities: Sequence[str | None],
        least: float,
        any_language: bool,
        starts: Sequence[int] | None = None,
    ) -> list[Reading]:
        with self._lock, collector_paused():
            try:
                questions = self.questions(texts, communities, any_language, starts)
                return self._readings(texts, questions, self._scores(questions), least) if questions else []
            except BaseException:
                self._forget()  # an interruption may have left a table half written
                raise

    def arcs(self, reading: Reading) -> list[tuple[str, float]]:
        """The replacements, and the words as written, each with the log of its chance."""
        senses = zip(reading.term.candidates, reading.chances, strict=True)
        arcs = [(candidate.meaning.text, chance) for candidate, chance in senses if candidate.can_replace]
        arcs.append((reading.term.word, 1 - sum(chance for _, chance in arcs)))
        return [(text, log(chance)) for text, chance in arcs if chance > 0]

    def questions(
        self,
        texts: Sequence[str],
        communities: Sequence[str | None] = (),
        any_language: bool = False,
        starts: Sequence[int] | None = None,
    ) -> Questions | None:
        """With `starts`, it asks only about the terms that start at that place in each text."""
        if len(self.vocabulary) > _REMEMBERED:
            self._forget()
        vocabulary, described = self.vocabulary, self._described
        tokens = vocabulary.tokens(list(map(mask, texts)))
        offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
        asked = None if starts is None else tokens.starts == (offsets[:-1] + starts)[tokens.posts]
        spans = self._finder.spans(tokens, len(texts), any_language, asked)
        if not len(spans.keys):
            return None
        described.describe(spans.keys)
        owners, rows = _rows_of(spans, vocabulary)
        windows = Windows(tokens, spans, vocabulary)
        of_uses = windows.of_uses()
        parts = (
            described.signals.rows.take(rows, axis=0),
            of_uses[owners],
            windows.of_candidates(described, rows, owners),
        )

        posts = tokens.posts[spans.firsts]
        questions = Questions(
            posts,
            tokens.starts[spans.firsts] - offsets[posts],
            tokens.ends[spans.lasts] - offsets[posts],
            [term for number in spans.keys.tolist() if (term := vocabulary.terms[number])],
            of_uses,
            windows.neighbours,
            owners,
            [*described.names, *USE_SIGNALS, *FIT_SIGNALS],
            np.hstack(parts),
            described.links.rows["prior"].take(rows),
        )
        if any(communities):
            _localize(questions, communities)
        return questions

    def _scores(self, questions: Questions) -> np.ndarray:
        scores = questions.untuned_scores()
        return self._adjustment.scores(questions, scores, self.vocabulary) if self._adjustment else scores

    def _readings(self, texts: Sequence[str], questions: Questions, scores: np.ndarray, least: float) -> list[Reading]:
        is_certain = np.array([term.certain for term in questions.terms])[questions.owners]
        found = chances(np.where(is_certain, _CERTAIN + questions.priors, scores), questions.owners)
        first_rows = np.flatnonzero(np.diff(questions.owners, prepend=-1))
        kept = np.flatnonzero(np.maximum.reduceat(found, first_rows) >= least)
        places = np.array([kept, first_rows[kept], questions.posts[kept], questions.starts[kept], questions.ends[kept]])
        flags = questions.of_uses[kept][:, [OPENS, SHOUTED]] > 0
        every_chance, readings = found.tolist(), []
        for (use, first, post, start, end), (opens, shouted) in zip(places.T.tolist(), flags.tolist(), strict=True):
            term, text = questions.terms[use], texts[post]
            if is_prose(text, start, end) and (" " not in term.word or _is_unbroken(text[start:end], term)):
                its = every_chance[first : first + len(term.candidates)]
                readings.append(Reading(post, start, end, term, its, its.index(max(its)), opens, shouted))
        return readings


def _rows_of(spans: Spans, vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
    """For each candidate of each span: the span, and the candidate's description."""
    keys = vocabulary.keys.rows.take(spans.keys)
    sizes = keys["rows"]
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, (keys["row"] + sizes - sizes.cumsum())[owners] + np.arange(len(owners))


def _localize(questions: Questions, communities: Sequence[str | None]) -> None:
    """Where a use's community has senses of its own, start from their confidence there."""
    first, confidence = 0, questions.names.index("confidence")
    for post, term in zip(questions.posts.tolist(), questions.terms, strict=True):
        rows = slice(first, first + len(term.candidates))
        first = rows.stop
        if (name := communities[post]) and any(candidate.communities for candidate in term.candidates):
            local = term.confidences_in(community_key(name))
            questions.priors[rows], questions.rows[rows, confidence] = log_odds(local), local


def _is_unbroken(written: str, term: Term) -> bool:
    """Whether only spaces part a term's tokens, so that replacing them loses no markup.

    A whole word and its clitic (*we 're*) are as a tokenizer left them, and either stands well alone.
    """
    first, _, rest = written.partition(" ")
    if " ' " in term.word and rest[:1] in "'’" and " " not in rest and first.lower() in wordlists().standard:
        return False
    return "  " not in written and len(written.replace(" ", "")) == len(term.word.replace(" ", ""))
