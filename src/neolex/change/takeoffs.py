"""Tracking every word and likely expression of a corpus through time."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neolex.change import rises, significance, wording
from neolex.change.cells import Cells
from neolex.change.expressions import new_expressions, trimmed
from neolex.change.history import History
from neolex.change.records import EXPRESSION, FEWEST_AUTHORS, NONE
from neolex.change.recounting import recounted
from neolex.change.spill import spill
from neolex.change.tally import MOST_TERMS
from neolex.change.terms import Run, Terms, is_tracked, is_word, padded, table_of
from neolex.change.uses import Uses, sample_uses
from neolex.corpus.phrases import Phrases
from neolex.corpus.store import Corpus
from neolex.corpus.vocabulary import Vocabulary
from neolex.settings import Settings
from neolex.text.case import LOWER

_ENGLISH = 0.6  # of a word's uses; over half, since short foreign posts pass for English
_SHAREABLE_USES = 3  # the dates and communities of rarer words would give away which of them share a post


@dataclass(frozen=True)
class Tracked:
    """The terms are the vocabulary's commoner words under their own ids, then phrases and other runs that took off."""

    texts: list[str]
    history: History
    expressions: np.ndarray  # EXPRESSION
    bars: tuple[float, float]  # the evidence that a rise needs, and a fall


def track_terms(corpus: Corpus, phrases: Phrases, cells: Cells, settings: Settings, scratch: Path) -> Tracked:
    vocabulary, calendar, workers = corpus.vocabulary, cells.calendar, settings.workers
    words, kept = len(vocabulary), len(vocabulary) + len(phrases)
    runs = _words_and_pairs(corpus, phrases, len(calendar) > 0, settings)
    with spill(scratch, (np.float32, (len(calendar) + len(cells.mix.totals) + 1,))) as tested:
        history = History.of(corpus, cells, runs, kept, scratch, workers, tested)
        rise_bar, fall_bar = significance.bars(history.changes, tested, cells.mix, settings.seed, workers)
    history.record(rise_bar, fall_bar)
    samples = _review(corpus, cells, history, settings)

    whole = _whole_runs(history, samples, vocabulary)
    if len(longer := _not_among(table_of(whole), runs[words:])):
        more = History.of(corpus, cells, longer, 0, scratch, workers)
        # A longer run has only some of the uses of the pair whose rise is already significant.
        more.record(wording.FIXED * rise_bar, fall_bar)
        samples |= {term + len(history.terms): uses for term, uses in _review(corpus, cells, more, settings).items()}
        history = History.joined([history, more], cells)

    terms, english = history.terms, vocabulary.english > _ENGLISH * vocabulary.counts
    chosen = new_expressions(_plain_runs(set(whole), history, samples, vocabulary, english), history, vocabulary)
    terms["listed"][:words] = english & is_word(vocabulary)
    terms["listed"][chosen] = True
    terms["name"][:words] = 2 * vocabulary.cases[:, LOWER] < vocabulary.cases.sum(axis=1)

    keep = (np.arange(len(terms)) < kept) | (terms["rise"] > 0)
    # The store answers for a word too rare for an entry or a takeoff, unless it belongs in a community's list.
    keep[1:words] = vocabulary.counts[1:] >= min(settings.count_threshold(corpus.tokens), rises.FEWEST_POSTS)
    keep[history.usages["term"][history.usages["term"] < words]] = True
    expressions = np.zeros(len(chosen), EXPRESSION)
    expressions["term"] = (np.cumsum(keep) - 1)[chosen]
    history = recounted(history.only(keep), corpus, cells, scratch, workers)
    texts = [" ".join(vocabulary.words[word] for word in run if word != NONE) for run in history.runs.tolist()]
    return Tracked(texts, history, expressions, (rise_bar, fall_bar))


def _fewest_uses(corpus: Corpus, settings: Settings) -> int:
    """Of a word that is tracked."""
    for_an_entry = settings.count_threshold(corpus.tokens)
    return min(_SHAREABLE_USES, for_an_entry) if settings.examples else max(_SHAREABLE_USES, for_an_entry)


def _words_and_pairs(corpus: Corpus, phrases: Phrases, dated: bool, settings: Settings) -> np.ndarray:
    """A run for each word, empty if it isn't tracked; then the phrases; then other pairs that might take off."""
    vocabulary = corpus.vocabulary
    least = _fewest_uses(corpus, settings)
    words = np.where(is_tracked(vocabulary) & (vocabulary.counts >= least), np.arange(len(vocabulary)), NONE)
    pairs = padded(np.column_stack([phrases.left, phrases.right]))
    others = _not_among(padded(phrases.attracted), pairs) if dated else pairs[:0]
    return np.concatenate([padded(words[:, None]), pairs, others])[:MOST_TERMS]


def _not_among(runs: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The runs of two words or more that aren't one of these pairs."""
    starts, known = (table[:, 0].astype(np.int64) << 32 | table[:, 1] for table in (runs, pairs))
    return runs[(runs[:, 2] != NONE) | ~np.isin(starts, known)]


def _review(corpus: Corpus, cells: Cells, history: History, settings: Settings) -> dict[int, Uses]:
    """Reads some uses of each term that rose or fell, marks names, and withdraws what a bot or one person made.

    Returns the uses of the terms whose changes stand.
    """
    terms = history.terms
    changed = np.flatnonzero((terms["rise"] > 0) | (terms["fall"] > 0))
    if not len(changed):
        return {}
    wanted, chances = Terms(history.runs[changed], len(corpus.vocabulary)), 2 * wording.SAMPLE / terms["uses"][changed]
    uses = sample_uses(corpus, cells, wanted, chances, settings.seed, settings.workers)
    uses = uses[uses.periods >= terms["takeoff"][changed][uses.terms]]
    bounds, counted, samples = uses.bounds(len(changed)), is_word(corpus.vocabulary), {}
    authors = np.concatenate([shard.authors for shard in corpus.shards])
    is_crowd = authors.max() + 1 >= FEWEST_AUTHORS
    for term, first, stop in zip(changed.tolist(), bounds, bounds[1:], strict=False):
        sample, length = uses[first:stop], len(history.run(term))
        is_one_persons = is_crowd and cells.mix.is_one_persons(authors[sample.posts], sample.communities)
        if is_one_persons or wording.is_formula(sample, length, counted, len(cells.names) > 1):
            history.withdraw(term)
        else:
            terms["name"][term], samples[term] = wording.is_name(sample, length), sample
    return samples


def _whole_runs(history: History, samples: dict[int, Uses], vocabulary: Vocabulary) -> list[Run]:
    """The distinct runs of two words or more that the pairs which took off are part of."""
    counted = is_word(vocabulary)
    risen = [term for term in samples if term >= len(vocabulary) and history.terms["rise"][term]]
    whole = (trimmed(wording.completed(history.run(term), samples[term], counted), vocabulary.words) for term in risen)
    return [run for run in dict.fromkeys(whole) if len(run) > 1]


def _plain_runs(
    whole: set[Run], history: History, samples: dict[int, Uses], vocabulary: Vocabulary, english: np.ndarray
) -> np.ndarray:
    """The terms that are whole runs of English words, and neither names nor headings."""
    counted, colon, plain = is_word(vocabulary), vocabulary.index.get(":", NONE), []
    for term, uses in samples.items():
        run = history.run(term)
        is_plain = run in whole and english[list(run)].all() and not history.terms["name"][term]
        if is_plain and not wording.is_heading(uses, len(run), counted, colon):
            plain.append(term)
    return np.array(plain, np.int64)
