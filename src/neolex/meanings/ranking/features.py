"""The signals that the ranker sees for each candidate. None of them tells which word is being explained."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import distance
from rapidfuzz.process import cpdist

from neolex.english.wordlists import FAMILY, ZIPF, wordlists
from neolex.meanings import targets as columns
from neolex.meanings.candidates import Candidate, Search
from neolex.meanings.clues import Clue
from neolex.meanings.similarity_scores import lexical, phonetic
from neolex.ngrams.model import NOTHING, UNKNOWN, LanguageModel
from neolex.spelling.letters import letter_signals
from neolex.spelling.similarity import letters, skeleton
from neolex.spelling.stretching import is_stretched, squeeze

_COLUMN = {clue: column for column, clue in enumerate(Clue)}
_WORD_NAMES = (  # noqa: SIM905
    "word_length word_count word_lower word_title word_upper word_vowels word_digits word_hashtag word_stretched "
    "word_plural word_level word_name_level word_abbreviation word_zipf word_foreign_zipf"
).split()
_ENDING = re.compile(r"(?:(ing|in)|(ed)|([^s]s)|(ly)|(y|ic|ish|ous|al)|(er))$")
_USES_PER_JOKE = 25
_ROUTES = (
    *(Clue.UNSTRETCHED, Clue.REWRITTEN, Clue.SOUND, Clue.EDITED, Clue.CONTRACTED, Clue.COMPLETED, Clue.PET_FORM),
    *(Clue.SPLIT, Clue.BLENDED, Clue.BLENDED_PHRASE, Clue.BLENDED_PAIR, Clue.AFFIXED, Clue.NEIGHBOUR, Clue.REVERSED),
    *(Clue.SYNONYM, Clue.DEFINED, Clue.BRACKETED, Clue.COLLOCATION, Clue.INITIALS),
)

Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Table:
    """The candidates of several words, a row each, word by word."""

    owners: np.ndarray  # the number of each row's word
    texts: list[str]
    candidates: list[Candidate]
    features: Features

    def take(self, rows: np.ndarray) -> Table:
        picked = rows.tolist()
        features = {name: column[rows] for name, column in self.features.items()}
        return Table(self.owners[rows], [self.texts[i] for i in picked], [self.candidates[i] for i in picked], features)

    def matrix(self, names: Sequence[str]) -> np.ndarray:
        return np.array([self.features[name] for name in names], np.float32).T

    def best(self, values: np.ndarray) -> np.ndarray:
        """For each row, the greatest value among its word's rows, or NaN if they have none."""
        greatest = np.full(self.owners.max(initial=0) + 1, np.nan)
        np.fmax.at(greatest, self.owners, values)
        return greatest[self.owners]


def tabulate(
    searches: Sequence[Search], similarity: np.ndarray | None, topicality: np.ndarray | None, vectors: np.ndarray | None
) -> Table:
    """`similarity` and `topicality` are (searches, targets + 1) cosines; the last column, like any unknown, is NaN.

    `vectors` are the targets'. All three are None for words that have no vector.
    """
    owners = np.repeat(np.arange(len(searches)), [len(search.found) for search in searches])
    texts = [text for search in searches for text in search.found]
    candidates = [candidate for search in searches for candidate in search.found.values()]
    given = np.zeros((len(Clue), len(texts)), np.float32)
    for row, candidate in enumerate(candidates):
        for clue, value in candidate.clues.items():
            given[_COLUMN[clue], row] = value
    features = {clue.value: column for clue, column in zip(Clue, given, strict=True)}
    features |= dict(zip(_WORD_NAMES, _of_words(searches)[owners].T, strict=True))
    table = Table(owners, texts, candidates, features)
    if texts:
        parts = [text.replace("-", " ").split() or [text] for text in texts]
        features |= _of_spelling([search.form for search in searches], owners, texts, parts)
        features |= _of_targets(searches, table, parts, similarity, topicality, vectors)
        features |= _of_wording(parts, searches[0].model)
        features["routes"] = np.sum([features[clue] > 0 for clue in _ROUTES], axis=0)
        features["stated_share"] = _stated_share(table)
        lettering = letter_signals([search.form for search in searches])
        features |= {f"word_{name}": column[owners] for name, column in lettering.items()}
        features["commoner"] = features["least_zipf"] - features["word_zipf"]
        for name in ("similarity", "topicality", "least_zipf", "lexical", "span_promise", "company", "centrality"):
            features[f"{name}_gap"] = table.best(features[name]) - features[name]
        for name in ("completed", "edited", "contracted", "split", "affixed", "blended", "initials"):
            features[f"best_{name}"] = table.best(np.where(features[name] > 0, features["similarity"], np.nan))
    return table


def _of_words(searches: Sequence[Search]) -> np.ndarray:
    rows = []
    for search in searches:
        word, cases = search.form, search.observed.cases
        shares = [(count + 0.1) / (sum(cases) + 0.3) if sum(cases) else np.nan for count in cases[:3]]
        vowels = sum(map(word.count, "aeiouy")) / max(len(word), 1)
        shape = (not word.isalpha(), word != search.word, is_stretched(word), word.endswith("s"))
        rows.append((len(word), search.observed.count, *shares, vowels, *shape))
    facts = wordlists().facts([search.form for search in searches])[:, :FAMILY]
    return np.hstack([np.array(rows, np.float32).reshape(len(searches), -1), facts])


def _of_spelling(forms: list[str], owners: np.ndarray, texts: list[str], parts: list[list[str]]) -> Features:
    def each(values: list[str]) -> list[str]:
        return [values[owner] for owner in owners.tolist()]

    forms = list(map(letters, forms))
    words, joined = each(forms), list(map(letters, texts))
    length, own = np.array(list(map(len, joined))), np.array(list(map(len, forms)))[owners]
    shared = cpdist(words, joined, scorer=distance.LCSseq.similarity)
    prefix = cpdist(words, joined, scorer=distance.Prefix.similarity)
    suffix = cpdist(words, joined, scorer=distance.Postfix.similarity)
    initials = ["".join([word[:1] for word in part]) if len(part) > 1 else "" for part in parts]
    ending, own_ending = _endings(texts), _endings(forms)[owners]
    stem = each([form.removesuffix("s") for form in forms])
    return {
        "words": np.array(list(map(len, parts))),
        "length": length,
        "longer": length - own,
        "shortest_part": np.array([min(map(len, part)) for part in parts]),
        "edits": cpdist(words, joined, scorer=distance.OSA.distance),
        "squeezed_edits": cpdist(
            each(list(map(squeeze, forms))), list(map(squeeze, joined)), scorer=distance.OSA.distance
        ),
        "consonant_edits": cpdist(
            each(list(map(skeleton, forms))), list(map(skeleton, joined)), scorer=distance.OSA.distance
        ),
        "jaro_winkler": cpdist(words, joined, scorer=distance.JaroWinkler.similarity),
        "lexical": lexical(words, joined),
        "phonetic": phonetic(words, joined),
        "unshared": own - shared,
        "shared": shared / np.maximum(own, 1),
        "prefix": prefix,
        "after_prefix": own - prefix,
        "suffix": suffix,
        "before_suffix": own - suffix,
        "initials_edits": np.minimum(
            *(cpdist(w, initials, scorer=distance.Levenshtein.distance) for w in (words, stem))
        ),
        "ending": ending,
        "word_ending": own_ending,
        "same_ending": (ending == own_ending) * (1 + (ending > 0)),
        "apostrophes": np.array(["'" in text for text in texts]),
        "possessive": np.array([text.endswith("'s") for text in texts]),
    }


def _endings(texts: list[str]) -> np.ndarray:
    return np.array([(match.lastindex if (match := _ENDING.search(text[-3:])) else 0) for text in texts])


def _of_targets(
    searches: Sequence[Search],
    table: Table,
    parts: list[list[str]],
    similarity: np.ndarray | None,
    topicality: np.ndarray | None,
    vectors: np.ndarray | None,
) -> Features:
    """A candidate is described by itself if it is a target, and by the first and last of the words at its core."""
    targets = searches[0].targets
    find = targets.index.get
    cores = [found.core or part for found, part in zip(table.candidates, parts, strict=True)]
    whole = np.array([find(text, -1) for text in table.texts])
    first, last = (np.array([find(core[end], -1) for core in cores]) for end in (0, -1))
    facts = [np.where(ids[:, None] >= 0, targets.facts[ids], np.nan) for ids in (whole, first, last)]
    features = {f"whole_{name}": facts[0][:, column] for column, name in enumerate(columns.COLUMNS)}
    features["general_zipf"] = wordlists().facts([core[-1] for core in cores])[:, ZIPF]
    for column, name in enumerate(columns.COLUMNS[:-1]):
        features[f"least_{name}"] = np.minimum(facts[1][:, column], facts[2][:, column])
        features[f"most_{name}"] = np.fmax(facts[1][:, column], facts[2][:, column])
    for name, cosines in (("similarity", similarity), ("topicality", topicality)):
        unknown = np.full(len(whole), np.nan, np.float32)
        own, one, two = (unknown if cosines is None else cosines[table.owners, ids] for ids in (whole, first, last))
        features |= {f"first_{name}": one, f"last_{name}": two, f"least_{name}": np.minimum(one, two)}
        features[name] = np.where(np.isnan(own), (one + two) / 2, own)
    features |= _of_vectors(searches, table.owners, first, last, vectors)
    features["composed"] = features["similarity"] * np.sqrt(2 / (1.001 + features["parts_similarity"]))
    one, two = _lifts(searches, table.owners, first, last)
    features |= {"company": np.minimum(one, two), "most_company": np.maximum(one, two)}
    features["within_radius"] = features["similarity"] - np.where(
        whole >= 0, features["whole_radius"], facts[2][:, columns.RADIUS]
    )
    return features


def _of_vectors(
    searches: Sequence[Search], owners: np.ndarray, first: np.ndarray, last: np.ndarray, vectors: np.ndarray | None
) -> Features:
    """How alike a candidate's two ends are, and how near they lie to the middle of the word's neighbours."""
    if vectors is None:
        return dict.fromkeys(("parts_similarity", "centrality"), np.full(len(owners), np.nan, np.float32))
    centres = np.array([vectors[search.nearest].sum(axis=0) / max(len(search.nearest), 1) for search in searches])
    one, two = vectors[first], vectors[last]
    return {"parts_similarity": (one * two).sum(axis=1), "centrality": ((one + two) * centres[owners]).sum(axis=1) / 2}


def _stated_share(table: Table) -> np.ndarray:
    """A full form's share of those that writers state. A word with many uses is mostly spelt out as a joke."""
    stated = table.features[Clue.DEFINED]
    doubt = 0.6 + table.features["word_count"] / _USES_PER_JOKE
    return stated / (np.bincount(table.owners, stated)[table.owners] + doubt)


def _lifts(searches: Sequence[Search], owners: np.ndarray, *wanted: np.ndarray) -> list[np.ndarray]:
    """Each target's log lift in its word's posts: 0 if it has none there, NaN if the word has no posts."""
    lifts = [np.full(len(owners), np.nan, np.float32) for _ in wanted]
    table = np.zeros(len(searches[0].targets) + 1, np.float32)
    bounds = owners.searchsorted(np.arange(len(searches) + 1)).tolist()
    for search, start, stop in zip(searches, bounds, bounds[1:], strict=False):
        if search.observed.cooccurring is not None:
            ids, values = search.observed.cooccurring
            table[ids] = values
            for found, targets in zip(lifts, wanted, strict=True):
                found[start:stop] = table[targets[start:stop]]
            table[ids] = 0
    return lifts


def _of_wording(parts: list[list[str]], model: LanguageModel) -> Features:
    """How well a candidate's own words go together in standard English."""
    ids = model.ids(word for part in parts for word in part)
    lengths = np.array(list(map(len, parts)))
    firsts = np.cumsum(lengths) - lengths
    place = np.arange(len(ids)) - np.repeat(firsts, lengths)
    inner = np.flatnonzero(place > 0)
    gains = np.zeros(len(ids))
    before = np.where(place[inner] > 1, ids[inner - 2], NOTHING)
    gains[inner] = model.logprob(before, ids[inner - 1], ids[inner]) - model.frequencies[ids[inner]]
    return {
        "cohesion": np.where(lengths > 1, np.add.reduceat(gains, firsts) / np.maximum(lengths - 1, 1), np.nan),
        "log_probability": np.add.reduceat(gains + model.frequencies[ids], firsts),
        "unknown_words": np.add.reduceat(ids == UNKNOWN, firsts, dtype=np.int64),
    }
