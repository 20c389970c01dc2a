"""The tuning part of a model: what `tune` learnt, loaded and applied."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from neolex.english.wordlists import wordlists
from neolex.errors import ModelError
from neolex.learning.boosting import chances
from neolex.learning.forests import Forest
from neolex.meanings.meaning import Meaning, guess_kind
from neolex.meanings.reading import Reading
from neolex.normalize.choices import Choice, Chooser, Option
from neolex.normalize.post import KEEP, Post, Site
from neolex.normalize.sites import case_shift
from neolex.normalize.tuning.candidates import Candidates
from neolex.normalize.tuning.conventions import Conventions
from neolex.normalize.tuning.places import FEATURES, Describer, Place
from neolex.normalize.tuning.rules import Rewriter, Rule
from neolex.normalize.unseen import Guesser
from neolex.normalize.words import Readings
from neolex.text.case import LOWER

MIN_CONFIDENCE = 0.5
"""A tuned model edits when that is likelier right than wrong, by the user's own measure."""

_WORTH_A_SITE = -3.0  # log odds
_POSTS_AT_ONCE = 1_000  # their rows of features take far more room than they do


@dataclass(frozen=True)
class Tuning:
    word_list: dict[str, dict[str, int]]  # pairs given without context: key -> replacement -> how often
    rules: list[Rule]
    conventions: Conventions
    forest: Forest | None  # None if no pair came in context
    score_weights: list[float] | None = None  # all that the paper's presets tune

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        tables: dict[str, object] = {
            "word_list": self.word_list,
            "rules": self.rules,
            "conventions": vars(self.conventions),
        }
        tables["score_weights"] = self.score_weights
        (folder / "conventions.json").write_text(json.dumps(tables), "ascii")
        (folder / "trees.npz").unlink(missing_ok=True)
        if self.forest:
            self.forest.save(folder / "trees.npz")

    @classmethod
    def load(cls, folder: Path) -> Tuning:
        tables = json.loads((folder / "conventions.json").read_bytes())
        forest = Forest.load(folder / "trees.npz") if (folder / "trees.npz").exists() else None
        if forest and forest.names != FEATURES:
            raise ModelError(f"{folder}: another version of neolex tuned this model; run `neolex tune` again")
        conventions = Conventions(**tables["conventions"])
        return cls(tables["word_list"], tables["rules"], conventions, forest, tables["score_weights"])


def with_word_list(readings: Readings, word_list: dict[str, dict[str, int]]) -> Readings:
    """Pairs without context act as reviews do, though a person's review still comes first."""

    def listed(key: str, reading: Reading | None) -> Reading:
        total = sum(word_list[key].values())
        meanings = tuple(
            Meaning(
                text, count / total, guess_kind(key, text, paraphrases=False), ("in the tuning word list",), "tuned"
            )
            for text, count in sorted(word_list[key].items(), key=lambda pair: -pair[1])
        )
        category = reading.category if reading and reading.informal > 0.5 else "variant"
        return Reading(category, 1.0, meanings, bool(reading and reading.ambiguous), reviewed=True)

    def tuned(keys: list[str], infer: bool = True) -> list[Reading | None]:
        return [
            listed(key, reading) if key in word_list and not (reading and reading.reviewed) else reading
            for key, reading in zip(keys, readings(keys, infer=infer), strict=True)
        ]

    return tuned


def rewriter(rules: Sequence[Rule], chooser: Chooser) -> Rewriter:
    standard, index = wordlists().standard, chooser.language_model.index
    return Rewriter(rules, lambda word: word in standard or len(word) > 3 and word in index)


class Reviser:
    """Takes the untuned decisions as evidence, and decides again."""

    def __init__(self, tuning: Tuning, forest: Forest, chooser: Chooser, guesser: Guesser) -> None:
        candidates = Candidates(
            tuning.conventions, rewriter(tuning.rules, chooser).rewrites, guesser.confidences, chooser
        )
        self._describer, self._forest = Describer(candidates, chooser), forest

    def revise(self, posts: Sequence[Post]) -> None:
        for start in range(0, len(posts), _POSTS_AT_ONCE):
            self._revise(posts[start : start + _POSTS_AT_ONCE])

    def _revise(self, posts: Sequence[Post]) -> None:
        places = [self._describer.places(post) for post in posts]
        rows = np.array([row for its in places for place in its for row in place.rows], np.float32)
        rows = rows.reshape(-1, len(FEATURES))
        scores = self._forest.scores(rows)[:, 0] + rows[:, -1]
        at = 0
        for post, its in zip(posts, places, strict=True):
            sites = [site for site in post.sites if site.choice.reading.reviewed]
            for place in its:
                its_scores, at = scores[at : at + len(place.rows)], at + len(place.rows)
                if its_scores.max() > _WORTH_A_SITE:
                    sites.append(_site(post, place, its_scores))
            post.sites = _apart(sites)


def _site(post: Post, place: Place, scores: np.ndarray) -> Site:
    """Annotated data is often in lower case, so capitals weigh as they do untuned."""
    order = np.argsort(-scores, kind="stable").tolist()
    options = tuple(Option(place.candidates[i].meaning, place.candidates[i].ids, float(scores[i]), 0.0) for i in order)
    ordinary = len(place.key) == 1 or wordlists().is_standard(place.key) and bool(place.reading)
    reading = place.reading or Reading("variant", 1.0)
    choice = Choice(options, replace(reading, ambiguous=reading.ambiguous or ordinary), None)
    shift = 0.0 if post.words[place.first].case == LOWER else case_shift(post, place.first, choice)
    shares = chances(scores[order] + shift, np.zeros(len(order), int)).tolist()
    return Site(place.first, place.stop, choice, shift, 0 if shares[0] > 1 - sum(shares) else KEEP, shares)


def _apart(sites: list[Site]) -> list[Site]:
    """Of sites that overlap, the longest that makes an edit."""
    taken: set[int] = set()
    kept = []
    for site in sorted(sites, key=lambda site: (site.best == KEEP, site.first - site.stop, site.first)):
        if taken.isdisjoint(span := range(site.first, site.stop)):
            taken.update(span)
            kept.append(site)
    return sorted(kept, key=lambda site: site.first)
