"""Refitting the reader to annotated text, in the manner of MoNoise (van der Goot 2019)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from neolex.english.offensive import allowed
from neolex.learning.boosting import Examples, fit
from neolex.ngrams.model import LanguageModel
from neolex.normalize.annotations import Annotated
from neolex.normalize.tuning.adjustment import Adjustment
from neolex.normalize.tuning.candidates import TunedCandidates, rewriter
from neolex.normalize.tuning.conventions import AnnotatedUse, Conventions, as_neighbour
from neolex.normalize.tuning.rules import rules_of
from neolex.normalize.tuning.store import Tuning
from neolex.senses.reader import Reader, Sources
from neolex.storage.manifest import TuningSummary
from neolex.text.tokens import BREAK, Token, key_of, tokenize
from neolex.vectors.space import Space

_FOLDS = 10
_DEPTH = 5
_STEP = 0.1
_MOST_TREES = 200
_ROWS_PER_TREE = 20  # so that a handful of examples leaves the prior nearly as it is


@dataclass(frozen=True)
class _Post:
    text: str
    tokens: list[Token]
    answers: dict[tuple[int, int], str]  # the normal text for spans of the text

    def answer(self, start: int, end: int) -> str | None:
        if (start, end) in self.answers:
            return self.answers[start, end]
        parts = [self.answers.get((token.start, token.end)) for token in self.tokens if start <= token.start < end]
        return None if None in parts else " ".join(filter(None, parts))


def changes_in(annotated: Sequence[Annotated]) -> set[tuple[str, str]]:
    rows = ((key_of(text.text[start:end]), key_of(normal)) for text in annotated for start, end, normal in text.rows)
    return {(raw, normal) for raw, normal in rows if normal and normal != raw}


def summary_of(annotated: Sequence[Annotated], tuning: Tuning) -> TuningSummary:
    changes, posts = changes_in(annotated), sum(text.in_context for text in annotated)
    usable = sum(allowed(*change) for change in changes)
    weights = tuning.score_weights
    stored = (weights[0], weights[1], weights[2]) if weights else None
    return TuningSummary(posts, len(annotated) - posts, usable, len(changes) - usable, stored)


def tuned_reader(sources: Sources, model: LanguageModel, space: Space, explains: bool, tuning: Tuning) -> Reader:
    if not tuning.word_list and not tuning.conventions.normals:
        return Reader(sources, model, space, explains)
    candidates = TunedCandidates(tuning, model)
    adjustment = Adjustment(candidates, tuning.forest) if tuning.conventions.normals else None
    return Reader(candidates.added_to(sources), model, space, explains, adjustment)


def learn(sources: Sources, model: LanguageModel, space: Space, annotated: Sequence[Annotated], seed: int) -> Tuning:
    """Each post is described with the counts of the other folds only. Counts that included the post's own answers would
    look infallible, and teach the trees nothing about rare and unseen words."""
    posts = [_post(text) for text in annotated if text.in_context]
    merged = {
        key_of(post.text[slice(*span)]) for post in posts for span in post.answers if " " in post.text[slice(*span)]
    }
    uses = [list(_uses(post, merged)) for post in posts]
    rules = rules_of({(use.key, use.normal) for its in uses for use in its if use.normal != use.key})
    rewrites: Callable[[str], dict[str, set[int]]] = cache(rewriter(rules, model).rewrites)

    names, folds = list[str](), list[Examples]()
    for fold in range(min(_FOLDS, len(posts))):
        others = Conventions.of((use for at, its in enumerate(uses) if at % _FOLDS != fold for use in its), rewrites)
        adjustment = Adjustment(TunedCandidates(Tuning({}, rules, others), model), None)
        reader = Reader(adjustment.candidates.added_to(sources), model, space, False, adjustment)
        if found := _examples(reader, adjustment, posts[fold::_FOLDS], first=sum(len(its.rows) for its in folds)):
            names = found[0]
            folds.append(found[1])
    forest = None
    if folds:
        examples = Examples(*map(np.concatenate, zip(*folds, strict=True)))
        forest = fit(names, examples, min(_MOST_TREES, 1 + len(examples.rows) // _ROWS_PER_TREE), _DEPTH, _STEP, seed)
    conventions = Conventions.of((use for its in uses for use in its), rewrites)
    return Tuning(_word_list(annotated), rules, conventions, forest)


def _examples(
    reader: Reader, adjustment: Adjustment, posts: Sequence[_Post], first: int
) -> tuple[list[str], Examples] | None:
    """The signals' names, and the replacements of each use that has an answer. The uses are numbered from `first`."""
    questions = reader.questions([post.text for post in posts])
    if questions is None:
        return None
    questions = adjustment.questions(questions, questions.untuned_scores(), reader.vocabulary)
    right, usable = [], []
    places = zip(questions.posts.tolist(), questions.starts.tolist(), questions.ends.tolist(), strict=True)
    for term, (post, start, end) in zip(questions.terms, places, strict=True):
        answer = None if term.reviewed else posts[post].answer(start, end)
        right += [candidate.meaning.text.lower() == answer for candidate in term.candidates]
        usable += [candidate.can_replace and answer is not None for candidate in term.candidates]
    examples = Examples(questions.rows, questions.priors, questions.owners, np.array(right)).take(np.array(usable))
    numbers = np.unique(examples.questions, return_inverse=True)[1]
    return questions.names, examples._replace(questions=first + numbers)


def _word_list(annotated: Sequence[Annotated]) -> dict[str, dict[str, int]]:
    listed: dict[str, dict[str, int]] = defaultdict(Counter)
    for text in annotated:
        if not text.in_context:
            raw, normal = text.text[text.rows[0].start : text.rows[-1].end], " ".join(text.rows[0].normal.split())
            key = key_of(" ".join(raw.split()))
            if allowed(key, normal):
                listed[key][normal if raw.islower() else normal.lower()] += 1
    return dict(listed)


def _post(text: Annotated) -> _Post:
    """Rows that aren't whole tokens of ours, and replacements that we would never make, are left out."""
    tokens = tokenize(text.text)
    starts, ends = {token.start for token in tokens}, {token.end for token in tokens}
    rows: list[tuple[int, int, str]] = []
    for start, end, normal in text.rows:
        if normal or not rows:
            rows.append((start, end, normal))
        else:  # the row before took this one in
            rows[-1] = (rows[-1][0], end, rows[-1][2])
    answers: dict[tuple[int, int], str] = {}
    for start, end, normal in rows:
        raw, normal = key_of(text.text[start:end]), key_of(" ".join(normal.split()))
        if start not in starts or end not in ends or not normal:
            continue
        if normal == raw:
            answers |= {(token.start, token.end): token.key for token in tokens if start <= token.start < end}
        elif allowed(raw, normal):
            answers[start, end] = normal
    return _Post(text.text, tokens, answers)


def _uses(post: _Post, merged: set[str]) -> Iterator[AnnotatedUse]:
    """Each token that has an answer, and each run of tokens that some post merges."""
    edge = Token(0, 0, "\n", BREAK)
    tokens = [edge, *post.tokens, edge]
    longest = max((key.count(" ") + 1 for key in merged), default=1)
    for first in range(1, len(tokens) - 1):
        for stop in range(first + 1, min(first + longest, len(tokens) - 1) + 1):
            key, span = " ".join(token.key for token in tokens[first:stop]), (tokens[first].start, tokens[stop - 1].end)
            if (stop == first + 1 or key in merged) and post.answer(*span):
                before, after = (as_neighbour(token.key, token.type) for token in (tokens[first - 1], tokens[stop]))
                yield AnnotatedUse(key, post.answers.get(span, key), before, after)
