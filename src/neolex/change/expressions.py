"""Which of the runs of words that took off are new expressions, rather than names or ordinary collocations."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from neolex.change.history import History
from neolex.change.terms import Run
from neolex.corpus.vocabulary import Vocabulary
from neolex.english.function_words import function_words
from neolex.english.wordlists import stem
from neolex.english.wordnet import wordnet
from neolex.text.case import LOWER

_EVIDENCE = 13.0  # most of the false takeoffs lie just above the bar, and an entry should be surer than that
_NEW = 10.0  # times as common as before its takeoff
_OWN_RISE = 8.0  # times the rise of each of its words: "wearing masks" only rose with "masks"
_COHESION = 0.012  # of the posts with its rarest word: "beautiful eyes" is one of many such pairs
_BOUND = 0.4  # with this share it is what the word is for ("fidget spinner"), and may rise with it
_LEAST_DISSEMINATION = 0.25  # below this, it is one community's bot or ritual
_CAPITALIZED = 0.3  # of the uses of its words run together, which are then a name


def trimmed(run: Run, words: Sequence[str]) -> Run:
    """Without function words at its ends."""
    empty = function_words("empty")
    while run and words[run[0]] in empty and words[run[0]] not in function_words("opens_expression"):
        run = run[1:]
    while run and words[run[-1]] in empty and words[run[-1]] not in function_words("closes_expression"):
        run = run[:-1]
    return run


def new_expressions(candidates: np.ndarray, history: History, vocabulary: Vocabulary) -> list[int]:
    """The terms that deserve an entry, strongest rise first. Of "loot box" and "loot boxes", only the stronger does."""
    chosen: dict[tuple[str, ...], int] = {}
    for term in candidates[np.argsort(-history.terms["rise"][candidates], kind="stable")].tolist():
        words = [vocabulary.words[word] for word in history.run(term)]
        if _is_new(term, history) and not _is_known(words, vocabulary):
            chosen.setdefault(tuple(map(stem, words)), term)
    return list(chosen.values())


def _is_new(term: int, history: History) -> bool:
    record = history.terms[term]
    if record["rise"] < _EVIDENCE or record["growth"] < _NEW or 0 < record["dissemination"] < _LEAST_DISSEMINATION:
        return False
    series = history.series_of(np.array([term, *history.run(term)]))
    before, after = series[:, : record["takeoff"]].sum(axis=1) + 0.5, series[:, record["takeoff"] :].sum(axis=1) + 0.5
    growth, cohesion = after / before, after[0] / after[1:].min()
    return cohesion >= _BOUND or (cohesion >= _COHESION and growth[0] >= _OWN_RISE * growth[1:].max())


def _is_known(words: list[str], vocabulary: Vocabulary) -> bool:
    """Whether WordNet has it, or it is a name with a space put in ("door dash") or a censored word ("f ck")."""
    if any(len(word) == 1 and word not in function_words("empty") for word in words):
        return True
    if (joined := vocabulary.index.get("".join(words))) is not None:
        cases = vocabulary.cases[joined]
        if cases.sum() - cases[LOWER] > max(_CAPITALIZED * cases.sum(), 2):
            return True
    return bool(wordnet().synsets(" ".join(words)))
