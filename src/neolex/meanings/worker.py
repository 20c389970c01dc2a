"""Ranking meanings in another process, which opens the model's parts for itself and imports no compiler."""

import gc
from functools import cache
from pathlib import Path

from neolex.meanings.candidates import Observed
from neolex.meanings.interpreter import Interpreter, Meanings
from neolex.meanings.targets import Targets
from neolex.ngrams.model import LanguageModel
from neolex.settings import Settings
from neolex.vectors.space import Space


def rank(parts: Path, settings: Settings, observed: dict[str, Observed]) -> Meanings:
    return _interpreter(parts, settings).rank(observed)


@cache
def _interpreter(parts: Path, settings: Settings) -> Interpreter:
    gc.disable()  # ranking makes millions of small containers, and no cycles
    opened = Targets.load(parts / "targets"), Space.load(parts / "vectors"), LanguageModel.load(parts / "ngrams")
    return Interpreter(*opened, settings)
