"""What the reader knows of a term and its candidates before it looks at any use. No signal says which word it is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import log

import numpy as np
from rapidfuzz.distance import OSA, LCSseq, Postfix, Prefix

from neolex.english.wordlists import ABBREVIATION, FOREIGN_ZIPF, LEVEL, NAME_LEVEL, ZIPF, wordlists
from neolex.labels import CATEGORIES, KINDS
from neolex.meanings.glossary import USAGES
from neolex.ngrams.model import NOTHING
from neolex.ngrams.walker import Walker
from neolex.senses.candidates import Candidate, Term
from neolex.senses.vocabulary import Table, Vocabulary
from neolex.spelling.letters import letter_signals
from neolex.spelling.speller import speller
from neolex.spelling.stretching import is_stretched, squeeze
from neolex.text.case import LOWER, TITLE, UPPER
from neolex.text.tokens import tokenize
from neolex.vectors.rows import unit

Signals = dict[str, np.ndarray]
MoreSignals = Callable[[Sequence[Term]], Signals]
"""Further columns, with a row for each candidate of each of these terms."""

MOST_CUES = 10
ANY_CASE = -1
ONE_WORD = -2
"""In place of the id before a meaning's last, where it has only one."""

_CASES = {"lower": LOWER, "title": TITLE, "upper": UPPER, "any": ANY_CASE}
_PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb", "preposition", "phrase", "interjection", "name")
_LABELS = ("aae", "established", "noise")
_TOPICLESS = 5.5  # Zipf
_RAREST = -20.0  # the log frequency of a word that the language model lacks
_LEAST_CHANCE = 0.01
_LEAST_AS_WRITTEN = 0.03
_NO_CUE = -2  # unlike any token's topic, even a missing one

_LINKS = np.dtype([("first", "i4"), ("before_last", "i4"), ("last", "i4"), ("case", "i4"), ("prior", "f4")])


class Descriptions:
    """A row for each candidate of the terms that have been met. The vocabulary says where a term's rows are."""

    def __init__(self, vocabulary: Vocabulary, walker: Walker, more: Sequence[MoreSignals]) -> None:
        self._vocabulary, self._walker, self._more = vocabulary, walker, more
        self.names: list[str] = []
        self.signals = Table(np.float32)
        self.links = Table(_LINKS)  # the meaning's ids in the language model, its usual case, and its log odds
        self.cues = Table(np.int32, (MOST_CUES,))  # rows of the vector space
        self.topics = Table(np.float32, (vocabulary.space.dimensions,))

    def describe(self, numbers: np.ndarray) -> None:
        """Make sure that the terms with these keys have their rows."""
        vocabulary = self._vocabulary
        new = sorted(set(numbers[vocabulary.keys.rows["rows"][numbers] == 0].tolist()))
        terms = [term for number in new if (term := vocabulary.terms[number])]
        if not terms:
            return
        pairs = [(term, candidate) for term in terms for candidate in term.candidates]
        sizes = np.array([len(term.candidates) for term in terms])
        words = [_words(candidate.meaning.text or term.word) for term, candidate in pairs]
        ids = [[vocabulary.id(word) for word in its] for its in words]

        of_terms = self._of_terms(terms)
        signals = {name: column.repeat(sizes) for name, column in of_terms.items()}
        signals |= _of_candidates([candidate for _, candidate in pairs])
        signals |= _of_spelling([term.word for term, _ in pairs], [" ".join(its) for its in words])
        signals |= self._of_meanings([term.word for term, _ in pairs], words, ids)
        signals["frequency_gain"] = signals["frequency"] - signals["own_frequency"]
        signals["zipf_gain"] = signals["rarest_zipf"] - signals["zipf"]
        signals["closed_lead"] = (signals["zipf"] - 9) * log(10) - signals["frequency"]
        for more in self._more:
            signals |= more(terms)
        if not self.names:
            self.names, self.signals = list(signals), Table(np.float32, (len(signals),))

        priors = [odds for term in terms for odds in log_odds([c.meaning.confidence for c in term.candidates])]
        links = [
            (its[0], its[-2] if len(its) > 1 else ONE_WORD, its[-1], _CASES[candidate.case], odds)
            for its, (_, candidate), odds in zip(ids, pairs, priors, strict=True)
        ]
        cues = self._cue_ids(pairs, words)
        self.links.extend(np.array(links, _LINKS))
        self.cues.extend(cues)
        self.topics.extend(self._topics(cues))
        first = self.signals.extend(np.array(list(signals.values()), np.float32).T)
        vocabulary.keys.rows["row"][new] = first + sizes.cumsum() - sizes
        vocabulary.keys.rows["rows"][new] = sizes

    def _of_terms(self, terms: Sequence[Term]) -> Signals:
        words = [term.word for term in terms]
        facts = wordlists().facts(words)
        signals = _columns([self._term_row(term) for term in terms], _OF_TERM)
        categories = np.array([term.category for term in terms])
        signals |= {f"term_{category}": categories == category for category in CATEGORIES}
        for name, column in _FACTS.items():
            signals[name] = facts[:, column]
        signals["foreign_lead"] = facts[:, FOREIGN_ZIPF] - facts[:, ZIPF]
        return signals | letter_signals(words)

    def _term_row(self, term: Term) -> tuple[float, ...]:
        word, standard, parts = term.word, wordlists().standard, term.word.split()
        is_unlisted = word not in standard and not term.candidates[0].usage
        stem, suffix = speller().stem(word) if is_unlisted else ("", "")
        return (
            len(word),
            len(parts),
            word in standard,
            word.isdigit(),
            not word.isalpha(),
            sum(map(word.count, "aeiouy")) / len(word),
            is_stretched(word),
            stem in standard and suffix in ("plural", "participle"),
            stem in standard,
            is_unlisted and bool(speller().prefix(word)),
            term.informal,
            log(1 + min(term.uses, 200)),
            self._frequency([self._vocabulary.id(part) for part in parts]),
            len(term.candidates),
            term.candidates[0].meaning.confidence,
            sum(c.meaning.confidence for c in term.candidates if c.is_rival),
            any(candidate.usage for candidate in term.candidates),
        )

    def _of_meanings(self, terms: list[str], words: list[list[str]], ids: list[list[int]]) -> Signals:
        space, lists = self._vocabulary.space, wordlists()
        rows = [
            (self._frequency(its_ids), min(map(lists.zipf, its)), lists.standard.issuperset(its), len(its))
            for its, its_ids in zip(words, ids, strict=True)
        ]
        own = space.ids(terms)
        meant = np.array([space.index.get(" ".join(its), space.index.get(its[-1], NOTHING)) for its in words])
        cosines = np.einsum("ij,ij->i", space.rows(own), space.rows(meant))
        signals = _columns(rows, ("frequency", "rarest_zipf", "meaning_standard", "meaning_words"))
        return signals | {"cosine": np.where((own >= 0) & (meant >= 0), cosines, -1)}

    def _frequency(self, ids: list[int]) -> float:
        return self._walker.alone(ids) + _RAREST * ids.count(NOTHING)

    def _cue_ids(self, pairs: list[tuple[Term, Candidate]], words: list[list[str]]) -> np.ndarray:
        """A meaning's own words are cues too: the posts that write it out are about the same things."""
        index, zipf = self._vocabulary.space.index, wordlists().zipf
        cues = np.full((len(pairs), MOST_CUES), _NO_CUE, np.int32)
        for row, ((term, candidate), its) in enumerate(zip(pairs, words, strict=True)):
            telling = [*candidate.cues, *(word for word in its if zipf(word) < _TOPICLESS)]
            known = [index[word] for word in telling if word in index and word != term.word][:MOST_CUES]
            cues[row, : len(known)] = known
        return cues

    def _topics(self, cues: np.ndarray) -> np.ndarray:
        topics = np.zeros((*cues.shape, self._vocabulary.space.dimensions), np.float32)
        topics[cues >= 0] = self._vocabulary.space.topical(cues[cues >= 0])
        return unit(topics.sum(axis=1))


_FACTS = {"level": LEVEL, "name_level": NAME_LEVEL, "abbreviation": ABBREVIATION, "zipf": ZIPF}
_OF_TERM = (
    *("length", "tokens", "standard", "is_number", "has_marks", "vowels", "stretched", "inflected", "derived"),
    *("prefixed", "informal", "uses", "own_frequency", "candidates", "best_confidence", "rivals", "in_glossary"),
)
_OF_SPELLING = (
    *("edits", "squeezed_edits", "growth", "letters_kept", "same_start", "same_end", "only_marks", "only_g"),
    *("only_ending", "number_differs"),
)


def _columns(rows: Sequence[Sequence[float]], names: Sequence[str]) -> Signals:
    return dict(zip(names, np.array(rows, np.float32).T, strict=True))


def _words(text: str) -> list[str]:
    if text.replace(" ", "").replace("'", "").isalpha():
        return text.lower().split()
    return [token.key for token in tokenize(text.replace("-", " "))] or [text]


def log_odds(confidences: Sequence[float]) -> list[float]:
    """Of each of a term's candidates, against its being right as written."""
    chances = [max(confidence, _LEAST_CHANCE) for confidence in confidences]
    as_written = max(1 - sum(chances), _LEAST_AS_WRITTEN)
    return [log(chance / as_written) for chance in chances]


def _of_candidates(candidates: Sequence[Candidate]) -> Signals:
    rows = [
        (
            candidate.meaning.confidence,
            candidate.inferred,
            candidate.slip,
            USAGES.index(candidate.usage) + 1 if candidate.usage else 0,
            candidate.is_rival,
            candidate.category == "typo",
            candidate.category == "foreign",
            len(candidate.cues),
            candidate.meaning.text[:1].isupper(),
            *(label in candidate.meaning.labels for label in _LABELS),
        )
        for candidate in candidates
    ]
    names = ("confidence", "inferred", "slip", "usage", "rival", "typo", "foreign", "cues", "capitalized", *_LABELS)
    kinds = np.array([candidate.meaning.kind for candidate in candidates])
    parts = np.array([candidate.meaning.pos or "" for candidate in candidates])
    signals = _columns(rows, names) | {kind: kinds == kind for kind in KINDS}
    return signals | {f"is_{part}": parts == part for part in _PARTS_OF_SPEECH}


def _of_spelling(words: list[str], texts: list[str]) -> Signals:
    rows = []
    for word, text in zip(words, texts, strict=True):
        letters = text.replace(" ", "").replace("'", "")
        rows.append(
            (
                OSA.distance(word, text),
                OSA.distance(squeeze(word), squeeze(text)),
                len(text) - len(word),
                LCSseq.similarity(word, text) / len(word),
                Prefix.similarity(word, text),
                Postfix.similarity(word, text),
                letters == word.replace(" ", "").replace("'", ""),
                text == word + "g",
                word.startswith(text) and not is_stretched(word) and word[-1] != text[-1],
                word.endswith(("s", "z")) != text.endswith("s"),
            )
        )
    return _columns(rows, _OF_SPELLING)
