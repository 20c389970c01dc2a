"""The stage that ranks meanings, for the words that need them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from neolex.corpus.store import Corpus
from neolex.detect.detector import Detector
from neolex.detect.evidence import Evidence
from neolex.detect.exclusions import Exclusions
from neolex.lexicon.parts import Parts
from neolex.lexicon.store import Store
from neolex.meanings.build import english_candidates, infer_meanings
from neolex.meanings.interpreter import Interpreter, Meanings
from neolex.meanings.meaning import Meaning
from neolex.paper.stages import RANKINGS
from neolex.pipeline.reuse import Reuse
from neolex.settings import Settings
from neolex.text.case import MIXED, UPPER

_FEW_WORDS = 3_000  # ranking them all takes a few seconds
_MAY_BE_INFORMAL = 0.05  # knowing its meanings seldom lifts a word from below this into the lexicon
_MAY_BE_INITIALS = 4  # letters
_IN_CAPITALS = 0.3  # of its uses


def find_meanings(
    corpus: Corpus, evidence: Evidence, interpreter: Interpreter, base: Parts | None, reuse: Reuse | None, folder: Path
) -> Meanings:
    """`base` is the built-in model, if the corpus is small enough to start from it."""
    settings = interpreter.settings
    ids = english_candidates(corpus, settings)
    ranks_all = _needs_all(settings) or len(ids) < _FEW_WORDS
    if reuse:
        ids = ids[[corpus.vocabulary.words[number] in reuse.stale for number in ids.tolist()]]
    if not ranks_all:
        ids = ids[_are_worth_ranking(corpus, ids, evidence)]
    known = partial(_known_meanings, base.store) if base else None
    kept = reuse.meanings() if reuse else {}
    return infer_meanings(corpus, ids, interpreter, folder, known, RANKINGS[settings.ranking].rank_words, kept)


def _needs_all(settings: Settings) -> bool:
    """`explain` ranks any other word from its posts, which a model without examples lacks. The paper ranks all."""
    is_default = (settings.detection, settings.ranking) == ("classifier", "trained")
    return settings.all_meanings or not settings.examples or not is_default


def _are_worth_ranking(corpus: Corpus, ids: np.ndarray, evidence: Evidence) -> np.ndarray:
    """All but plain names and jargon. A short or capitalized one may stand for something, and have other senses."""
    words, cases = [corpus.vocabulary.words[number] for number in ids.tolist()], corpus.vocabulary.cases[ids]
    worth = cases[:, UPPER] + cases[:, MIXED] > _IN_CAPITALS * cases.sum(axis=1)
    worth |= np.array([len(word) <= _MAY_BE_INITIALS or word.startswith("#") for word in words], bool)
    doubtful = np.flatnonzero(~worth)
    verdicts = Detector(evidence, Exclusions.of([])).judge([words[at] for at in doubtful.tolist()], {})
    worth[doubtful] = [verdict.informal >= _MAY_BE_INFORMAL for verdict in verdicts]
    return worth


def _known_meanings(store: Store, words: Iterable[str]) -> dict[str, tuple[int, Sequence[Meaning]]]:
    return {word: (record.uses, record.meanings) for word, record in store.records(words).items()}
