"""A term's part of speech, from its ending, its full form, its vector and the sentence that it was given in."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from neolex.definitions.dictionary import pos_shares
from neolex.english.function_words import function_words
from neolex.english.inflection import inflect
from neolex.english.interjections import is_interjection
from neolex.english.wordlists import read_rows
from neolex.ngrams.model import NOTHING, START, UNKNOWN, LanguageModel
from neolex.text.tokens import BREAK, tokenize

if TYPE_CHECKING:
    from neolex.vectors.space import Space

DATA = Path(__file__).parent / "data"

OPEN = ("noun", "verb", "adjective", "adverb", "interjection", "name")
"""The classes that new words join. A score is a log odds for each of them."""

_PRIOR = np.log([0.5, 0.13, 0.15, 0.03, 0.05, 0.14])
_UNLISTED = 0.03  # the chance of a part of speech that WordNet doesn't give the full form
_ENDING_WEIGHT = 2.0
_VECTOR_WEIGHT = 6.0
_SENTENCE_WEIGHT = 1.2
_RIDGE = 1.0
_STAND_INS = 40
_INFLECTED = ("ing", "ed", "s")


@cache
def _table(section: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for kind, pos, members in read_rows(DATA / "parts_of_speech.tsv") + read_rows(DATA / "typical_words.tsv"):
        if kind == section:
            found.setdefault(pos, []).extend(members.split())
    return found


@cache
def _closed() -> dict[str, str]:
    return {word: pos for pos, words in _table("closed").items() for word in words}


def settled_pos(text: str) -> str | None:
    """That of a function word, an interjection or several words, which needs no weighing.

    >>> [settled_pos(text) for text in ("because", "mask mandates", "defund the police", "not my problem", "mask")]
    ['conjunction', 'noun', 'verb', 'phrase', None]
    """
    words = text.split()
    if len(words) < 2:
        return _closed().get(text) or ("interjection" if is_interjection(text) else None)
    if shares := pos_shares(text):
        return max(shares, key=shares.__getitem__)
    first, last = pos_shares(words[0]), pos_shares(words[-1])
    if words[0] in _closed():
        return "phrase"
    if words[1] in function_words("object") | function_words("article") and (not first or "verb" in first):
        return "verb"
    if any(word in _closed() and word not in ("of", "and") for word in words):
        return "phrase"
    if not last or "noun" in last or words[-1].endswith("ing"):
        return "noun"
    return "adjective" if "adjective" in last or words[-1].endswith("ed") else "phrase"


def by_ending(word: str) -> np.ndarray:
    scores = _PRIOR.copy()
    for pos, endings in _table("ending").items():
        if any(word.endswith(ending) and len(word) > len(ending) + 2 for ending in endings):
            scores[OPEN.index(pos)] += _ENDING_WEIGHT
    if word.endswith(_INFLECTED) and len(word) > 4:
        scores[OPEN.index("interjection")] -= _ENDING_WEIGHT
    return scores


def by_full_form(shares: Mapping[str, float]) -> np.ndarray:
    return np.log([shares.get(pos, 0) + _UNLISTED for pos in OPEN])


class ByVector:
    """A ridge regression from a model's vectors to the parts of speech of typical words, fitted on first use."""

    def __init__(self, space: Space) -> None:
        self._space = space

    @cached_property
    def _weights(self) -> np.ndarray:
        ids, classes = [], []
        for pos, words in _table("typical").items():
            endings = {"noun": ("s",), "verb": _INFLECTED}.get(pos, ())
            forms = [*words, *(inflect(word, ending) for ending in endings for word in words[::3])]
            found = self._space.ids(forms)
            ids += found[found >= 0].tolist()
            classes += [OPEN.index(pos)] * int((found >= 0).sum())
        rows = self._space.rows(ids)
        targets = np.eye(len(OPEN), dtype=np.float32)[np.array(classes, int)]
        return np.linalg.solve(rows.T @ rows + _RIDGE * np.eye(rows.shape[1]), rows.T @ targets)

    def scores(self, vector: np.ndarray) -> np.ndarray:
        return _VECTOR_WEIGHT * (vector @ self._weights)


def by_sentence(word: str, sentence: str, span: tuple[int, int], ngrams: LanguageModel) -> np.ndarray:
    """How well typical words of each class, with the same inflection, fit in the term's place."""
    before = [token.key for token in tokenize(sentence[: span[0]][-200:]) if token.type != BREAK]
    after = [*(token.key for token in tokenize(sentence[span[1] :][:200]) if token.type != BREAK), "</s>"][:2]
    u, v = [NOTHING, START, *ngrams.ids(before)][-2:]
    x, y = [*ngrams.ids(after), NOTHING][:2]
    ending = next((ending for ending in _INFLECTED if word.endswith(ending) and not word.endswith("ss")), "")
    scores = np.zeros(len(OPEN))
    for number, pos in enumerate(OPEN):
        inflects = pos == "verb" or (pos, ending) == ("noun", "s")
        ids = ngrams.ids(inflect(w, ending) if inflects else w for w in _table("typical")[pos][:_STAND_INS])
        ids = ids[ids != UNKNOWN]
        if not len(ids):  # as in a small model that was built without the built-in one
            return np.zeros(len(OPEN))
        fits = ngrams.logprob(u, v, ids) + ngrams.logprob(v, ids, x) + ngrams.logprob(ids, x, y)
        fits -= ngrams.frequencies[ids]  # logs too, so a class gains nothing from having commoner words
        scores[number] = np.median(fits)
    return _SENTENCE_WEIGHT * (scores - scores.max())
