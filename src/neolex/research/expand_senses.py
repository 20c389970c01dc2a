"""Words that belong to a field in one sense only, as *regarded* does among insults.

A word's vector follows its commonest sense, so these are found through their senses instead: the groups of uses that
the build told apart, and the glossary's senses where the reader finds them in these posts.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from neolex.change.store import Change
from neolex.corpus.posts import Posts
from neolex.corpus.search import Use, Uses
from neolex.english.wordlists import wordlists
from neolex.lexicon.lexicon import Lexicon
from neolex.research.expand_related import Field
from neolex.senses import reader

_IN_THE_FIELD = 0.35  # the mean score of the words that a group of uses resembles
_CLEAR_LEAD = 0.1  # of that mean over the score of the word itself
_ALIKE = 0.75  # the share of letters that a coded word has in common with the seed that it stands in for
_SAME_MEANING = 0.6  # the score from which a sense's text is as good as a seed
_USES_READ = 100
_LIKELY = 0.5
_SHOWN_WORDS = 3


class CodedSense(NamedTuple):
    word: str
    seed: str
    score: float
    reason: str
    citations: list[Use]  # uses in this sense


def coded_senses(lexicon: Lexicon, store: Posts, field: Field) -> list[CodedSense]:
    """At most one for a word."""
    if not field.seeds:
        return []
    defined = _defined(lexicon, field)
    found = {sense.word: sense for sense in _read(lexicon, store, defined)}
    if change := lexicon.parts.change:
        found |= {sense.word: sense for sense in _grouped(change, store, field, defined)}
    return list(found.values())


def _defined(lexicon: Lexicon, field: Field) -> dict[str, tuple[str, str, float]]:
    """The glossary's terms that can mean a seed or something near it, each with that meaning, the seed and a score."""
    senses = [(term, sense.text.lower()) for term in lexicon.glossary for sense in lexicon.glossary[term]]
    scores, seeds = field.scores_of([text for _, text in senses])
    found = {}
    for (term, text), score, seed in zip(senses, scores.tolist(), seeds.tolist(), strict=True):
        if text != term and (text in field.seeds or score >= _SAME_MEANING):
            found[term] = text, text if text in field.seeds else field.seeds[seed], score
    return found


def _read(lexicon: Lexicon, store: Posts, defined: dict[str, tuple[str, str, float]]) -> Iterator[CodedSense]:
    used = {word: uses for word in defined if len(uses := Uses.of(store, word))}
    if not used:
        return
    quick = reader.Reader(lexicon.sources(explains=False), lexicon.parts.language_model, lexicon.parts.space)
    for word, uses in used.items():
        text, seed, score = defined[word]
        sample = uses.take(uses.best(_USES_READ))
        readings = quick.read([reader.Use(use.text, use.start, use.end, use.community) for use in sample])
        meant = [
            (reading.confidence, use, reading.candidate.meaning.source)
            for use, reading in zip(sample, readings, strict=True)
            if reading and reading.confidence >= _LIKELY and reading.candidate.meaning.text.lower() == text
        ]
        if meant:
            meant.sort(key=lambda found: -found[0])
            source = "your terms say" if meant[0][2] == "terms" else "the glossary says"
            reason = f"{source} it can mean “{text}”, which fits {len(meant):,} of {len(sample):,} posts read"
            share = len(meant) / len(sample)
            yield CodedSense(word, seed, score * (0.7 + 0.3 * share), reason, [use for _, use, _ in meant])


def _grouped(change: Change, store: Posts, field: Field, defined: Collection[str]) -> Iterator[CodedSense]:
    """Groups are rough, so one counts only if the word also looks like a seed or the glossary gives it such a sense."""
    groups = change.tables["senses"]
    for term in np.unique(groups["term"]).tolist():
        word = change.texts[term]
        likeness = [Levenshtein.normalized_similarity(word, seed) for seed in field.seeds]
        if word in field.seeds or max(likeness) < _ALIKE and word not in defined or word not in wordlists().standard:
            continue
        senses = [sense for sense in change.senses(word) if sense.related]
        scored = [field.scores_of(sense.related) for sense in senses]
        means = [float(scores.mean()) for scores, _ in scored]
        as_a_whole = float(field.scores_of([word])[0][0])
        if not means or max(means) < max(_IN_THE_FIELD, as_a_whole + _CLEAR_LEAD):
            continue
        best = int(np.argmax(means))
        sense, (scores, seeds) = senses[best], scored[best]
        seed = np.argmax(likeness) if max(likeness) >= _ALIKE else seeds[scores.argmax()]
        uses = Uses.of(store, word)
        citations = uses.take(uses.firsts[np.isin(uses.posts[uses.firsts], sense.posts)])
        reason = f"about {sense.share:.0%} of its uses are like those of {', '.join(sense.related[:_SHOWN_WORDS])}"
        yield CodedSense(word, field.seeds[seed], float(scores.max()), reason, citations)
