"""Ranking meanings in another process, which opens the model's parts for itself and imports no compiler."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from neolex.meanings.candidates import Observed
from neolex.meanings.interpreter import Interpreter, Meanings
from neolex.meanings.targets import Targets
from neolex.ngrams.model import LanguageModel
from neolex.parallel.workers import Worker
from neolex.settings import Settings
from neolex.vectors.space import Space


@dataclass(frozen=True, eq=False)
class RankingWorker(Worker):
    parts: Path
    settings: Settings

    def __call__(self, observed: dict[str, Observed]) -> Meanings:
        return self._interpreter.rank(observed)

    @cached_property
    def _interpreter(self) -> Interpreter:
        targets, space = Targets.load(self.parts / "targets"), Space.load(self.parts / "vectors")
        return Interpreter(targets, space, LanguageModel.load(self.parts / "ngrams"), self.settings)
