"""Tracking every word and likely expression of a corpus through time."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neolex.change import wording
from neolex.change.cells import Cells
from neolex.change.expressions import new_expressions, trimmed
from neolex.change.history import History
from neolex.change.records import EXPRESSION, NONE
from neolex.change.rises import Changes
from neolex.change.terms import Terms, is_tracked, is_word
from neolex.change.uses import Uses, sample_uses
from neolex.corpus.phrases import Phrases
from neolex.corpus.store import Corpus
from neolex.settings import Settings
from neolex.text.case import LOWER

Run = tuple[int, ...]

_ENGLISH = 0.6  # of a word's uses; over half, since short foreign posts pass for English


@dataclass(frozen=True)
class Tracked:
    """The terms are the vocabulary's words under their own ids, then phrases and other runs that took off."""

    texts: list[str]
    history: History
    expressions: np.ndarray  # EXPRESSION


def track_terms(corpus: Corpus, phrases: Phrases, cells: Cells, settings: Settings, scratch: Path) -> Tracked:
    vocabulary, calendar, workers = corpus.vocabulary, cells.calendar, settings.workers
    # The dates and communities of the rarest words would give away which of them share a post.
    least = 1 if settings.examples else max(3, settings.count_threshold(corpus.tokens))
    tracked = is_tracked(vocabulary) & (vocabulary.counts >= least)
    words: list[Run] = [(word,) if wanted else () for word, wanted in enumerate(tracked.tolist())]
    pairs: dict[Run, None] = dict.fromkeys(zip(phrases.left.tolist(), phrases.right.tolist(), strict=True))
    if len(calendar):
        pairs |= dict.fromkeys(map(tuple, phrases.attracted.tolist()))
    runs = [*words, *pairs]

    history = History.of(corpus, cells, Terms(runs, len(vocabulary)), scratch, workers)
    changes = Changes.of(history.series, calendar.words, workers)
    bars = changes.bars(history.series, calendar.words, settings.seed, workers)
    history.record(calendar, changes.above(*bars))
    samples = _review(corpus, cells, runs, history, settings)

    counted = is_word(vocabulary)
    risen = [term for term in samples if len(runs[term]) > 1 and history.terms["rise"][term]]
    whole = {term: trimmed(wording.completed(runs[term], samples[term], counted), vocabulary.words) for term in risen}
    if longer := [run for run in dict.fromkeys(whole.values()) if len(run) > 1 and run not in pairs]:
        more = History.of(corpus, cells, Terms(longer, len(vocabulary)), scratch, workers)
        # A longer run has only some of the uses of the pair whose rise is already significant.
        more.record(calendar, Changes.of(more.series, calendar.words, workers).above(wording.FIXED * bars[0], bars[1]))
        found = _review(corpus, cells, longer, more, settings)
        samples |= {term + len(runs): uses for term, uses in found.items()}
        history, runs = history + more, runs + longer

    terms, complete = history.terms, set(whole.values())
    english, colon = vocabulary.english > _ENGLISH * vocabulary.counts, vocabulary.index.get(":", NONE)
    candidates = [
        term
        for term, uses in samples.items()
        if len(runs[term]) > 1 and runs[term] in complete and english[list(runs[term])].all()
        if not (terms["name"][term] or wording.is_heading(uses, len(runs[term]), counted, colon))
    ]
    chosen = new_expressions(np.array(candidates, np.int64), runs, history, vocabulary)
    terms["listed"][: len(words)] = english & counted
    terms["listed"][chosen] = True
    terms["name"][: len(words)] = 2 * vocabulary.cases[:, LOWER] < vocabulary.cases.sum(axis=1)

    keep = (np.arange(len(runs)) < len(words) + len(phrases)) | (terms["rise"] > 0)
    expressions = np.zeros(len(chosen), EXPRESSION)
    expressions["term"], expressions["posts"] = (np.cumsum(keep) - 1)[chosen], NONE
    for posts, term in zip(expressions["posts"], chosen, strict=True):
        shown = samples[term].examples()[: len(posts) * settings.examples]
        posts[: len(shown)] = shown
    texts = [word if run else "" for word, run in zip(vocabulary.words, words, strict=True)]
    texts += [" ".join(vocabulary.words[word] for word in runs[at]) for at in np.flatnonzero(keep)[len(words) :]]
    return Tracked(texts, history.only(keep), expressions)


def _review(corpus: Corpus, cells: Cells, runs: list[Run], history: History, settings: Settings) -> dict[int, Uses]:
    """Reads some uses of each term that rose or fell, marks names, and withdraws the changes that bots made.

    Returns the uses of the terms whose changes stand.
    """
    terms = history.terms
    changed = np.flatnonzero((terms["rise"] > 0) | (terms["fall"] > 0))
    if not len(changed):
        return {}
    wanted = Terms([runs[term] for term in changed.tolist()], len(corpus.vocabulary))
    uses = sample_uses(corpus, wanted, 2 * wording.SAMPLE / terms["uses"][changed], settings.seed, settings.workers)
    uses = uses[cells.periods_of(uses.posts) >= terms["takeoff"][changed][uses.terms]]
    communities = cells.communities_of(uses.posts) if len(cells.names) > 1 else np.full(len(uses.posts), NONE)
    bounds, counted, samples = uses.bounds(len(changed)), is_word(corpus.vocabulary), {}
    for term, first, stop in zip(changed.tolist(), bounds, bounds[1:], strict=False):
        sample, length = uses[first:stop], len(runs[term])
        if wording.is_formula(sample, length, counted, communities[first:stop]):
            history.withdraw(term)
        else:
            terms["name"][term], samples[term] = wording.is_name(sample, length), sample
    return samples
