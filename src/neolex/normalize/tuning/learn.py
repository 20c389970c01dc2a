"""Learning the tuning part from annotated text, in the manner of MoNoise (van der Goot 2019)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from neolex.english.offensive import allowed
from neolex.learning.boosting import fit
from neolex.normalize.annotations import Annotated, read_annotations
from neolex.normalize.normalizer import Normalizer
from neolex.normalize.post import Post
from neolex.normalize.tuning.candidates import Candidates
from neolex.normalize.tuning.conventions import Conventions, Use, neighbours
from neolex.normalize.tuning.places import FEATURES, Describer, spans
from neolex.normalize.tuning.rules import rules_of
from neolex.normalize.tuning.store import Tuning, rewriter
from neolex.normalize.tuning.weights import fit_weights
from neolex.text.tokens import key_of

_FOLDS = 10

Answers = dict[tuple[int, int], str]
"""The normal text for spans of a post's words."""


def tune(normalizer: Normalizer, pairs: Any, folder: Path) -> dict[str, Any]:
    """Write the tuning part for an untuned `normalizer`, and return a summary for the manifest."""
    annotated = read_annotations(pairs)
    rows = ((key_of(text.text[start:end]), key_of(normal)) for text in annotated for start, end, normal in text.rows)
    changes = {(raw, normal) for raw, normal in rows if normal and normal != raw}
    usable = {change for change in changes if allowed(*change)}
    if normalizer.chooser.as_published and normalizer.scored:
        weights = fit_weights(usable, normalizer.readings, normalizer.scored, normalizer.settings.score_weights)
        tuning = Tuning({}, [], Conventions({}, {}, {}, {}), None, weights)
    else:
        tuning = learn(normalizer, annotated)
    tuning.save(folder)
    posts = sum(text.in_context for text in annotated)
    counts = {"posts": posts, "word_pairs": len(annotated) - posts, "replacements": len(usable)}
    return counts | {"refused": len(changes) - len(usable), "score_weights": tuning.score_weights}


def learn(normalizer: Normalizer, annotated: Sequence[Annotated]) -> Tuning:
    """`normalizer` must be untuned.

    The learner sees each post with the counts of the other folds only. Counts that included the post's own answers
    would look infallible, and teach it nothing about rare and unseen words.
    """
    in_context = [text for text in annotated if text.in_context]
    posts = normalizer.read([text.text for text in in_context], thorough=True)
    answers = [_answers(post, text) for post, text in zip(posts, in_context, strict=True)]
    merged = {
        _key(post, *span) for post, its in zip(posts, answers, strict=True) for span in its if span[1] > span[0] + 1
    }
    uses = [list(_uses(post, its, merged)) for post, its in zip(posts, answers, strict=True)]
    rules = rules_of({use[:2] for its in uses for use in its if use.normal != use.key})
    rewrites = cache(rewriter(rules, normalizer.chooser).rewrites)

    guesses = cache(normalizer.guesser.confidences)
    rows: list[list[float]] = []
    places, right = [], []
    for fold in range(min(_FOLDS, len(posts))):
        others = Conventions.of((use for at, its in enumerate(uses) if at % _FOLDS != fold for use in its), rewrites)
        describer = Describer(Candidates(others, rewrites, guesses, normalizer.chooser), normalizer.chooser)
        for post, its in zip(posts[fold::_FOLDS], answers[fold::_FOLDS], strict=True):
            for place in describer.places(post):
                if (answer := _answer(its, place.first, place.stop)) is not None:
                    places += [len(rows)] * len(place.rows)
                    rows += place.rows
                    right += [candidate.text == answer for candidate in place.candidates]
    table = np.array(rows, np.float32).reshape(-1, len(FEATURES))
    forest = fit(FEATURES, table, table[:, -1], np.array(places), np.array(right), normalizer.settings.seed)
    conventions = Conventions.of((use for its in uses for use in its), rewrites)
    return Tuning(_word_list(annotated), rules, conventions, forest if posts else None)


def _word_list(annotated: Sequence[Annotated]) -> dict[str, dict[str, int]]:
    listed: dict[str, dict[str, int]] = defaultdict(Counter)
    for text in annotated:
        if not text.in_context:
            raw, normal = text.text[text.rows[0].start : text.rows[-1].end], " ".join(text.rows[0].normal.split())
            key = key_of(" ".join(raw.split()))
            if allowed(key, normal):
                listed[key][normal if raw.islower() else normal.lower()] += 1
    return dict(listed)


def _answers(post: Post, text: Annotated) -> Answers:
    """Rows that aren't whole words of ours, and replacements that we would never make, are left out."""
    bounds = [post.span(at, at + 1) for at in range(len(post.words))]
    firsts, stops = ({bound[side]: at + side for at, bound in enumerate(bounds)} for side in (0, 1))
    joined: list[tuple[int, int, str]] = []
    for start, end, normal in text.rows:
        joined.append((start, end, normal) if normal or not joined else (joined[-1][0], end, joined.pop()[2]))
    answers: Answers = {}
    for start, end, normal in joined:
        if start in firsts and end in stops and normal.strip():
            span, raw, normal = (
                (firsts[start], stops[end]),
                key_of(text.text[start:end]),
                key_of(" ".join(normal.split())),
            )
            if normal == raw:
                answers |= {(at, at + 1): post.words[at].key for at in range(*span)}
            elif allowed(raw, normal):
                answers[span] = normal
    return answers


def _key(post: Post, first: int, stop: int) -> str:
    return " ".join(word.key for word in post.words[first:stop])


def _answer(answers: Answers, first: int, stop: int) -> str | None:
    if (first, stop) in answers:
        return answers[first, stop]
    parts = [answers.get((at, at + 1)) for at in range(first, stop)]
    return None if None in parts else " ".join(filter(None, parts))


def _uses(post: Post, answers: Answers, merged: set[str]) -> Iterator[Use]:
    for first, stop, key, _ in spans(post, merged):
        if (first, stop) in answers:
            yield Use(key, answers[first, stop], *neighbours(post, first, stop))
        elif stop > first + 1 and _answer(answers, first, stop):  # its words went their own ways
            yield Use(key, key, *neighbours(post, first, stop))
