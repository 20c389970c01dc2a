"""One ranker for the candidates of every kind.

A small forest screens all candidates. A larger one then sees the survivors' fit to the word's contexts and their
standing among one another, and gives the chance that each is right. A third names the kind.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from neolex.learning.forests import Forest
from neolex.meanings.ranking.context_fit import fit
from neolex.meanings.ranking.features import Table
from neolex.ngrams.model import LanguageModel

DATA = Path(__file__).parent.parent / "data"
SURVIVORS = 10
_USES_PER_JOKE = 25
_FAMILIES = ("edited", "rewritten", "completed", "split", "affixed", "blended", "initials", "neighbour")


@cache
def forest(name: str) -> Forest:
    return Forest.load(DATA / f"{name}.npz")


def ask(name: str, table: Table) -> np.ndarray:
    return forest(name).scores(table.matrix(forest(name).names))


def ranks(table: Table, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows in order of word and falling score, and each one's rank within its word."""
    order = np.lexsort((-scores, table.owners))
    return order, np.arange(len(order)) - np.searchsorted(table.owners[order], table.owners[order])


def survivors(table: Table, scores: np.ndarray, places: Sequence[np.ndarray | None], model: LanguageModel) -> Table:
    """The best candidates by the screen's scores, with the features that are too dear to work out for all."""
    order, rank = ranks(table, scores)
    kept = order[rank < SURVIVORS]
    table, scores, rank = table.take(kept), scores[kept], rank[rank < SURVIVORS]
    features = table.features
    left, right, best = fit(table.texts, [places[owner] for owner in table.owners.tolist()], model).T
    features |= {"screen": scores, "rank": rank, "left_fit": left, "right_fit": right, "best_fit": best}
    features["fit"] = left + right
    top, second = table.best(scores), table.best(np.where(rank > 0, scores, -10))
    features["lead"] = scores - np.where(rank == 0, second, top)
    odds = np.exp(scores - top)
    features["share"] = odds / np.bincount(table.owners, odds)[table.owners]
    known = np.nan_to_num(features["fit"])
    features["fit_lead"] = features["fit"] - np.bincount(table.owners, known * features["share"])[table.owners]
    features["fit_gap"] = table.best(features["fit"]) - features["fit"]
    for name in _FAMILIES:
        features[f"top_{name}"] = table.best(np.where(features[name] > 0, scores, -10))
    return table


def on_writers_word(table: Table) -> np.ndarray:
    """The least confidence in an expansion that writers state, whatever the word means elsewhere.

    It shrinks as the word's uses grow, because a well-known initialism is mostly spelt out as a joke.
    """
    stated = table.features["defined"] * (table.features["initials"] > 0)
    doubt = 0.6 + table.features["word_count"] / _USES_PER_JOKE
    return stated / (np.bincount(table.owners, stated)[table.owners] + doubt)
