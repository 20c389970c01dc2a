"""The places where the paper's methods plug into a build: for each value of a setting, the function that runs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neolex.corpus.pieces import Pieces
from neolex.corpus.store import Corpus
from neolex.detect.build import gather_evidence
from neolex.detect.detector import Detector
from neolex.detect.evidence import Evidence
from neolex.detect.exclusions import Rule
from neolex.detect.rules import own_lists
from neolex.meanings.build import RankWords, rank_from_uses
from neolex.meanings.interpreter import Interpreter, Meanings
from neolex.meanings.target_selection import RADIUS_SAMPLE
from neolex.ngrams.model import LanguageModel
from neolex.paper.filter_steps import filter_evidence, filter_rules
from neolex.paper.scores import rank_by_scores
from neolex.settings import Settings
from neolex.vectors.build import default_recipe
from neolex.vectors.skipgram import Recipe
from neolex.vectors.space import Space


@dataclass(frozen=True)
class Ranking:
    rank_words: RankWords
    radius_sample: int | None  # None finds each target's nearest neighbours exactly


@dataclass(frozen=True)
class Detection:
    evidence: Callable[[Corpus, Space, Settings, Detector | None], Evidence]
    rules: Callable[[Corpus, LanguageModel, Settings], list[Rule]]


def _own_rules(corpus: Corpus, language_model: LanguageModel, settings: Settings) -> list[Rule]:
    return own_lists(settings)


def _rank_with_pieces(
    corpus: Corpus, ids: np.ndarray, interpreter: Interpreter, parts: Path, kept: Meanings
) -> Meanings:
    words = [corpus.vocabulary.words[i] for i in ids.tolist()]
    return rank_by_scores(interpreter, words, Pieces.load(parts / "pieces").split)


def _word2vec_recipe(tokens: int) -> Recipe:
    return Recipe()


RANKINGS = {"trained": Ranking(rank_from_uses, RADIUS_SAMPLE), "scores": Ranking(_rank_with_pieces, None)}
DETECTIONS = {"classifier": Detection(gather_evidence, _own_rules), "filter": Detection(filter_evidence, filter_rules)}
RECIPES: dict[str, Callable[[int], Recipe]] = {
    "default": default_recipe,
    "paper": _word2vec_recipe,
    "baseline": _word2vec_recipe,
}
