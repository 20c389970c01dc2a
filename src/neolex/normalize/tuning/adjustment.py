"""The trees that tuning adds to the reader, and the signals that they see beside the reader's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neolex.learning.forests import Forest
from neolex.normalize.tuning.candidates import TunedCandidates
from neolex.normalize.tuning.conventions import as_neighbour, settings_of
from neolex.senses.candidates import Term
from neolex.senses.description import Signals
from neolex.senses.reader import Questions
from neolex.senses.vocabulary import Vocabulary

_OF_CANDIDATE = (
    "count",
    "uses",
    "kept",
    "written",
    "rule",
    "rule_support",
    "chained",
    "replaces",
    "ordinary",
    "fixed",
    "followed",
)
_OF_USE = ("left_for", "left_against", "right_for", "right_against")
_LEAST_CHANCE = 0.02
# How many of the user's examples the untuned answer is worth: more where the answer depends on the context.
_WORTH, _WORTH_IF_ORDINARY = 0.3, 1.5
_CONTEXT_WEIGHT = 0.5
_MOST_CONTEXT = 6.0  # nats
_LONG = 5  # letters
_FAR_COMMONER = 1.5  # Zipf points
_MANY, _RELIABLE = 10, 0.7  # words that a rule was right for, and its precision


@dataclass(frozen=True)
class Adjustment:
    candidates: TunedCandidates
    forest: Forest | None

    def signals(self, terms: Sequence[Term]) -> Signals:
        conventions, rows = self.candidates.conventions, []
        for term in terms:
            counts, by_rule = conventions.normals.get(term.word, {}), self.candidates.by_rule(term.word)
            texts = [candidate.meaning.text.lower() for candidate in term.candidates]
            usuals = {self.candidates.usual(text): text for text in texts if self.candidates.usual(text) != text}
            for text, candidate in zip(texts, term.candidates, strict=True):
                rows.append(
                    (
                        counts.get(text, 0),
                        sum(counts.values()),
                        counts.get(term.word, 0),
                        min((conventions.written.get(word, 0) for word in text.split()), default=0),
                        *by_rule.get(text, (0, 0)),
                        1 if text in usuals else -1 if text in usuals.values() else 0,
                        candidate.can_replace,
                        term.is_ordinary or len(counts) > 1,
                        term.reviewed,
                        self.candidates.followed[candidate.meaning.kind],
                    )
                )
        return {f"tuned_{name}": column for name, column in zip(_OF_CANDIDATE, np.array(rows).T, strict=True)}

    def scores(self, questions: Questions, scores: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
        asked = self.questions(questions, scores, vocabulary)
        tuned = (
            asked.priors + self.forest.scores(asked.matrix(self.forest.names))[:, 0] if self.forest else asked.priors
        )
        replaces, fixed = questions.matrix(["tuned_replaces", "tuned_fixed"]).T > 0
        return np.where(replaces & ~fixed, tuned + np.log(_staying(questions, scores)), scores)

    def questions(self, questions: Questions, scores: np.ndarray, vocabulary: Vocabulary) -> Questions:
        """The questions with the untuned answer among their signals, and with priors made of it and the user's counts.

        Here a use either gets one of its replacements or stays, for whatever reason.
        """
        count, uses, kept, rule, replaces, ordinary, followed = questions.matrix(
            [f"tuned_{name}" for name in ("count", "uses", "kept", "rule", "replaces", "ordinary", "followed")]
        ).T
        # A rule is safe by itself only for a long word, and if it makes a far commoner word or many examples bear it
        # out. Trees must vouch for the rest.
        length, zipf_gain, support = questions.matrix(["length", "zipf_gain", "tuned_rule_support"]).T
        is_safe = (ordinary == 0) & (zipf_gain >= _FAR_COMMONER) | (support >= _MANY) & (rule >= _RELIABLE)
        rule = np.where(is_safe & (length >= _LONG), rule, 0)
        odds = np.exp(scores.clip(-30, 30)) / _staying(questions, scores)
        total = 1 + np.bincount(questions.owners, odds * replaces)[questions.owners]
        untuned = odds / total * replaces
        wanted = untuned * np.where(count > 0, 1, followed)
        stays = np.maximum(1 - np.bincount(questions.owners, wanted)[questions.owners], _LEAST_CHANCE)
        worth = np.where(ordinary, _WORTH_IF_ORDINARY, _WORTH)
        chance = np.maximum(np.maximum(wanted, rule), _LEAST_CHANCE)
        stays = np.where(rule > wanted, np.minimum(stays, 1 - rule), stays)
        priors = np.log((count + worth * chance) / (kept + worth * stays))
        context = (scores - questions.priors).clip(-_MOST_CONTEXT, _MOST_CONTEXT)
        priors += ordinary * _CONTEXT_WEIGHT * context * uses / (uses + worth)
        more = np.column_stack([self._beside(questions, vocabulary), untuned, context, priors]).astype(np.float32)
        names = [*questions.names, *_OF_USE, "untuned", "untuned_context", "tuned_prior"]
        return questions._replace(names=names, rows=np.hstack([questions.rows, more]), priors=priors)

    def _beside(self, questions: Questions, vocabulary: Vocabulary) -> np.ndarray:
        """How often the user's data has each candidate, and anything else, beside each of the use's neighbours."""
        conventions, first = self.candidates.conventions, 0
        rows = np.zeros((len(questions.owners), len(_OF_USE)), np.float32)
        for term, numbers in zip(questions.terms, questions.neighbours.tolist(), strict=True):
            if len(conventions.normals.get(term.word, ())) > 1:
                neighbours = (as_neighbour(vocabulary.words[number], vocabulary.types[number]) for number in numbers)
                for side, setting in enumerate(settings_of(term.word, *neighbours)):
                    counts = conventions.beside.get(setting, {})
                    for row, candidate in enumerate(term.candidates if counts else (), first):
                        count = counts.get(candidate.meaning.text.lower(), 0)
                        rows[row, 2 * side : 2 * side + 2] = count, sum(counts.values()) - count
            first += len(term.candidates)
        return rows


def _staying(questions: Questions, scores: np.ndarray) -> np.ndarray:
    """For each row, its use's odds of having no replacement: as written, or with a sense that only explains it."""
    explains = questions.matrix(["tuned_replaces"])[:, 0] == 0
    return 1 + np.bincount(questions.owners, np.exp(scores.clip(-30, 30)) * explains)[questions.owners]
