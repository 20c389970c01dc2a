"""The build stage that finds when, where and in what sense words are used."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from neolex.change.cells import Cells
from neolex.change.records import SENSE, SHIFT
from neolex.change.store import Change
from neolex.change.takeoffs import track_terms
from neolex.corpus.phrases import Phrases
from neolex.corpus.store import Corpus
from neolex.settings import Settings

if TYPE_CHECKING:
    from neolex.vectors.space import Space


def track_change(
    corpus: Corpus, phrases: Phrases, space: Space, settings: Settings, folder: Path, base: Space | None = None
) -> Change:
    """`base` is the built-in model's space, with whose senses this corpus's are compared."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    cells = Cells.of(corpus)
    tracked = track_terms(corpus, phrases, cells, settings, folder)
    senses, shifts = np.zeros(0, SENSE), np.zeros(0, SHIFT)
    history = tracked.history
    return Change.save(
        folder,
        cells.calendar,
        cells.names,
        tracked.texts,
        terms=history.terms,
        counts=history.counts,
        usages=history.usages[np.lexsort((-history.usages["score"], history.usages["term"]))],
        expressions=tracked.expressions,
        senses=senses,
        shifts=shifts,
    )
