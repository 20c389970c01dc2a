"""The places where the paper's methods plug into a build: for each value of a setting, the function that runs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neolex.corpus.pieces import Pieces
from neolex.corpus.store import Corpus
from neolex.detect.build import detect_words
from neolex.meanings.build import RankWords, rank_from_uses
from neolex.meanings.interpreter import Interpreter, Meanings
from neolex.meanings.target_selection import RADIUS_SAMPLE
from neolex.paper.filter_steps import filter_words
from neolex.paper.scores import rank_by_scores
from neolex.vectors.build import default_recipe
from neolex.vectors.skipgram import Recipe


@dataclass(frozen=True)
class Ranking:
    rank_words: RankWords
    radius_sample: int | None  # None finds each target's nearest neighbours exactly


def _rank_with_pieces(corpus: Corpus, ids: np.ndarray, interpreter: Interpreter, parts: Path) -> Meanings:
    words = [corpus.vocabulary.words[i] for i in ids.tolist()]
    return rank_by_scores(interpreter, words, Pieces.load(parts / "pieces").split)


def _word2vec_recipe(tokens: int) -> Recipe:
    return Recipe()


RANKINGS = {"trained": Ranking(rank_from_uses, RADIUS_SAMPLE), "scores": Ranking(_rank_with_pieces, None)}
DETECTIONS = {"classifier": detect_words, "filter": filter_words}
RECIPES: dict[str, Callable[[int], Recipe]] = {
    "default": default_recipe,
    "paper": _word2vec_recipe,
    "baseline": _word2vec_recipe,
}
