"""One ranker for the candidates of every kind.

A small forest screens all candidates. A larger one then sees the survivors' fit to the word's contexts and their
standing among one another, and gives the chance that each is right. A third names the kind, and a fourth weighs
the meanings that words borrow from one another (chains.py).
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from neolex.learning.forests import Forest
from neolex.meanings.clues import Clue
from neolex.meanings.ranking.context_fit import fit
from neolex.meanings.ranking.features import Table
from neolex.ngrams.model import LanguageModel

DATA = Path(__file__).parent.parent / "data"
SURVIVORS = 10
FORESTS = ("screen", "confidence", "kinds", "chains")
_FAMILIES = ("edited", "rewritten", "completed", "split", "affixed", "blended", "initials", "neighbour")


@dataclass(frozen=True)
class Ranker:
    screen: Forest
    confidence: Forest
    kinds: Forest
    chains: Forest
    wordings: dict[str, float]  # how often each stock wording was right in training

    @classmethod
    def load(cls, folder: Path) -> Ranker:
        screen, confidence, kinds, chains = (Forest.load(folder / f"{name}.npz") for name in FORESTS)
        return cls(screen, confidence, kinds, chains, json.loads((folder / "wordings.json").read_bytes()))

    def save(self, folder: Path) -> None:
        for name in FORESTS:
            getattr(self, name).save(folder / f"{name}.npz")
        (folder / "wordings.json").write_text(json.dumps(self.wordings, indent=0, sort_keys=True) + "\n")

    def screened(self, table: Table, places: Sequence[np.ndarray | None], model: LanguageModel) -> Table:
        """Each word's best candidates. `places` are the contexts of each word's uses."""
        table.features["wording_rate"] = wording_rates(table, self.wordings)
        return survivors(table, ask(self.screen, table)[:, 0], places, model)


@cache
def shipped_ranker() -> Ranker:
    return Ranker.load(DATA)


def ask(forest: Forest, table: Table) -> np.ndarray:
    return forest.scores(table.matrix(forest.names))


def wordings_of(table: Table) -> list[str]:
    """Each candidate's stock wording: an affix's paraphrase, or a word given as a synonym. "" if it has none."""
    found = []
    for text, candidate in zip(table.texts, table.candidates, strict=True):
        if candidate.derivation:
            found.append(f"{candidate.derivation.affix.name} {candidate.derivation.template}")
        else:
            found.append(text if Clue.NEIGHBOUR in candidate.clues else "")
    return found


def wording_rates(table: Table, rates: dict[str, float]) -> np.ndarray:
    return np.array([rates.get(wording, np.nan) for wording in wordings_of(table)], np.float32)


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
