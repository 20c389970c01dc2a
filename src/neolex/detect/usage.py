"""How words are used: their letter case, the words beside them, and their spread."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import partial
from typing import NamedTuple

import numpy as np

from neolex.corpus.sampling import Draw
from neolex.corpus.store import END, LOWER, MIXED, TITLE, UPPER, Corpus, Shard
from neolex.corpus.vocabulary import Vocabulary
from neolex.detect.evidence import AFTER, BEFORE, FULL, GROUPS, Evidence, keys_of
from neolex.english.function_words import function_words
from neolex.english.wordlists import wordlists
from neolex.meanings.sighting import Sighting
from neolex.parallel.workers import spread
from neolex.text import language
from neolex.text.tokens import BREAK, CODE, NUMBER, PUNCT, URL, WORD, WORDLIKE

SAMPLE = 100
"""About how many of a common word's uses are looked at. More would move no share by over a few points."""

_USES_AT_ONCE = 500_000
_AROUND = np.array([-1, 1, -2, *range(-7, -2), *range(2, 8)])  # rows 0, 1 and 2 are read by number
_CAPITALIZED_TEXT = 0.7  # with this share of the dictionary words around it capitalized, a capital says nothing
_CASELESS_CORPUS = 0.001  # with fewer capitals than this, the corpus was lower-cased and case says nothing
_KINDS = (*BEFORE, *AFTER, "pronoun", "number", "dictionary", "foreign", "unlisted", "symbols", "token")
_BIT = {kind: np.uint32(1 << place) for place, kind in enumerate(_KINDS)}


@dataclass(frozen=True)
class _Observations:
    """A row for each sampled use. A shard's are in order of word."""

    words: np.ndarray  # vocabulary ids
    signals: np.ndarray  # (uses, the signals of the group "uses") uint8
    case: np.ndarray
    cased: np.ndarray
    careful: np.ndarray
    before: np.ndarray
    after: np.ndarray
    post: np.ndarray
    community: np.ndarray

    @classmethod
    def of_words(cls, parts: list[_Observations], first: int, last: int) -> _Observations:
        """The shards' rows for the word ids from first to last."""
        rows = [slice(*part.words.searchsorted(np.array([first, last + 1], part.words.dtype))) for part in parts]
        columns = (
            [getattr(part, field.name)[at] for part, at in zip(parts, rows, strict=True)] for field in fields(cls)
        )
        return cls(*map(np.concatenate, columns))


class _Post(NamedTuple):
    """One post, laid out as a shard is."""

    ids: np.ndarray
    case: np.ndarray
    starts: np.ndarray
    foreign: np.ndarray
    communities: np.ndarray = np.array([-1])
    first_post: int = 0


def candidates(vocabulary: Vocabulary) -> np.ndarray:
    """The ids of the words outside the dictionary."""
    return np.flatnonzero(np.isin(vocabulary.types, WORDLIKE) & ~vocabulary.standard & (vocabulary.counts > 0))


def usage_evidence(corpus: Corpus, ids: np.ndarray, seed: int, workers: int) -> Evidence:
    """A table of the words with these rising ids."""
    keys, counts = keys_of([corpus.vocabulary.words[i] for i in ids.tolist()]), corpus.vocabulary.counts[ids]
    evidence = Evidence.blank(keys, corpus.tokens)
    evidence.counts[:, 0] = counts
    if len(ids):
        parts = _sample(corpus, ids, seed, workers)
        batches = np.cumsum(np.minimum(counts, SAMPLE)) // _USES_AT_ONCE
        for rows in np.split(np.arange(len(ids)), np.flatnonzero(np.diff(batches)) + 1):
            _tally(_Observations.of_words(parts, ids[rows[0]], ids[rows[-1]]), ids[rows], rows, evidence)
    return evidence.take(keys.argsort())


def sighted_evidence(word: str, sighting: Sighting) -> Evidence:
    """A table of one word, from its uses in one post that has it."""
    types = {"\n": BREAK} | {token.key: token.type for token in sighting.tokens}
    words, index = list(types), {key: number for number, key in enumerate(types)}
    tokens = [token for sentence in sighting.sentences() for token in (*sentence, ("\n", LOWER))]
    ids, case = np.array([index[key] for key, _ in tokens]), np.array([case for _, case in tokens])
    starts = np.array([0, len(ids)])
    post = _Post(ids, case, starts, language.are_foreign(language.votes(words)[ids], starts))
    kinds = _kinds(words, np.array(list(types.values())), np.array(list(map(wordlists().is_standard, words))))
    seen = _observe(post, np.flatnonzero(ids == index[word]), kinds, has_case=True)
    evidence = Evidence.blank(keys_of([word]))
    evidence.counts[0, 0] = len(seen.words)
    _tally(seen, np.array([index[word]]), np.array([0]), evidence)
    return evidence


def _sample(corpus: Corpus, ids: np.ndarray, seed: int, workers: int) -> list[_Observations]:
    """From each shard, a uniform sample of each of these words' uses, and all of a rare word's."""
    vocabulary = corpus.vocabulary
    chance = np.zeros(len(vocabulary), np.float32)
    chance[ids] = SAMPLE / vocabulary.counts[ids]
    by_case = vocabulary.cases.sum(axis=0)
    has_case = by_case.sum() - by_case[LOWER] > _CASELESS_CORPUS * by_case.sum()
    kinds = _kinds(vocabulary.words, vocabulary.types, vocabulary.standard)
    return list(spread(partial(_observe_sample, chance, kinds, has_case, seed), corpus.shards, workers))


def _observe_sample(chance: np.ndarray, kinds: np.ndarray, has_case: bool, seed: int, shard: Shard) -> _Observations:
    return _observe(shard, Draw.of_words(shard, chance, seed).positions, kinds, has_case)


def _tally(seen: _Observations, ids: np.ndarray, rows: np.ndarray, evidence: Evidence) -> None:
    """Record what the uses of these words show, in these rows of the evidence."""
    word = ids.searchsorted(seen.words)
    total = partial(np.bincount, minlength=len(ids))

    def record_means(group: str, chosen: np.ndarray | slice, values: list[np.ndarray]) -> None:
        weights = total(word[chosen])
        means = [total(word[chosen], value[chosen]) / np.maximum(weights, 1) for value in values]
        evidence.record(group, rows, weights, dict(zip(GROUPS[group], means, strict=True)))

    def record_matches(group: str, chosen: np.ndarray | slice, values: list[np.ndarray]) -> None:
        uses, matches = total(word[chosen]), []
        for value in values:
            cells, sizes = np.unique(word[chosen] << 32 | value[chosen], return_counts=True)
            matches.append(total(cells >> 32, sizes * (sizes - 1)) / np.maximum(uses * (uses - 1), 1))
        evidence.record(group, rows, np.maximum(uses - 1, 0), dict(zip(GROUPS[group], matches, strict=True)))

    cases = [seen.case == case for case in (TITLE, UPPER, MIXED)]
    record_means("uses", slice(None), [column / np.float16(FULL) for column in seen.signals.T])
    record_means("cased", seen.cased, cases)
    record_means("careful", seen.careful, [cases[0], cases[1] | cases[2]])
    record_matches("repeated", slice(None), [seen.before, seen.after, seen.post])
    record_matches("placed", seen.community >= 0, [seen.community])


def _kinds(words: list[str], types: np.ndarray, standard: np.ndarray) -> np.ndarray:
    """For each token id, a bit for each kind of token that it is."""
    is_word, index = types == WORD, {word: number for number, word in enumerate(words)}
    members = {
        "number": types == NUMBER,
        "dictionary": standard,
        "foreign": is_word & (language.votes(words) > language.ENGLISH),
        "unlisted": is_word & ~standard,
        "symbols": np.isin(types, (PUNCT, CODE, URL, NUMBER)),
        "token": slice(None),
    }
    for kind in (*BEFORE, *AFTER, "pronoun"):
        members[kind] = [index[word] for word in function_words(kind) if word in index]
    kinds = np.zeros(len(words), np.uint32)
    for kind, chosen in members.items():
        kinds[chosen] |= _BIT[kind]
    kinds[END] = 0
    return kinds


def _observe(shard: Shard | _Post, at: np.ndarray, kinds: np.ndarray, has_case: bool) -> _Observations:
    """What the uses at these positions show."""
    ids, case, starts = shard.ids, shard.case, shard.starts
    order = np.argsort(ids[at])
    at, post = at[order], (starts.searchsorted(at, "right") - 1)[order]
    places = at + _AROUND[:, None]
    inside = (places >= starts[post]) & (places < starts[post + 1])
    tokens = ids.take(places, mode="clip") * inside
    around = kinds[tokens]
    capital = (case.take(places, mode="clip") != LOWER) & inside

    def are(kind: str, rows: int | slice = slice(None)) -> np.ndarray:
        return around[rows] & _BIT[kind] > 0

    def count(found: np.ndarray) -> np.ndarray:
        return found.sum(axis=0, dtype=np.uint8)

    dictionary, opens, any_capital = are("dictionary"), tokens[0] == END, capital.any(axis=0)
    known, size = count(dictionary), np.maximum(count(are("token")), 1).astype(np.float32)
    all_capitalized = (known >= 2) & (count(dictionary & capital) >= _CAPITALIZED_TEXT * known)
    cased = ~opens & ~all_capitalized & has_case
    signals = {
        "foreign_post": shard.foreign[post],
        "opens": opens,
        "closes": tokens[1] == END,
        **{f"after_{kind}": are(kind, 0) for kind in (*BEFORE, "number")},
        **{f"before_{kind}": are(kind, 1) for kind in (*AFTER, "number")},
        "after_capital": capital[0] & cased & (tokens[2] != END),
        "before_capital": capital[1] & ~all_capitalized,
        **{f"among_{kind}": count(are(kind)) / size for kind in ("dictionary", "foreign", "symbols", "pronoun")},
        "among_unlisted": count(are("unlisted") & ~capital) / size,
        "among_lower_case": ~any_capital,
    }
    return _Observations(
        ids[at],
        np.column_stack([(signals[name] * np.float32(FULL)).astype(np.uint8) for name in GROUPS["uses"]]),
        case[at],
        cased,
        cased & any_capital,
        tokens[0].copy(),
        tokens[1].copy(),
        (post + shard.first_post).astype(np.uint32),
        shard.communities[post],
    )
