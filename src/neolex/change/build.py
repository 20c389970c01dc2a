"""The build stage that finds when, where and in what sense words are used."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from neolex.change.carrying import can_carry, carried
from neolex.change.cells import Cells
from neolex.change.history import History
from neolex.change.norms import against_norms, used_like
from neolex.change.profiles import Profiles
from neolex.change.records import ERAS, NONE, RELATED, SENSE, SHIFT, narrowed
from neolex.change.senses import group_senses
from neolex.change.shifts import Gains, by_community, over_time, with_doubt
from neolex.change.store import Change
from neolex.change.takeoffs import track_terms
from neolex.corpus.phrases import Phrases
from neolex.corpus.store import Corpus
from neolex.parallel.workers import in_order
from neolex.settings import Settings
from neolex.vectors.space import Space


def track_change(
    corpus: Corpus,
    phrases: Phrases,
    space: Space,
    settings: Settings,
    folder: Path,
    base: Space | None = None,
    earlier: Change | None = None,
) -> Change:
    """`base` is the built-in model's space, with whose senses this corpus's are compared.

    `earlier` was found in most of this corpus, and its senses are kept.
    """
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    cells = Cells.of(corpus, settings.workers)
    tracked = track_terms(corpus, phrases, cells, settings, folder)
    history = tracked.history
    if earlier and can_carry(earlier, cells.calendar):
        senses, shifts, eras = carried(earlier, corpus.vocabulary, cells)
    else:
        with threadpool_limits(1):  # the work is split between threads, and the result mustn't depend on the library's
            senses, shifts = _find_senses(corpus, cells, history, space, base, settings)
        eras = cells.calendar.bins(ERAS)
    if not settings.examples:  # the numbers of posts would tell which words share one
        senses["posts"] = shifts["posts"] = NONE
    return Change.save(
        folder,
        corpus.calendar,
        cells.mix,
        cells.names,
        tracked.texts,
        tracked.bars,
        eras,
        terms=history.terms,
        counts=narrowed(history.counts),
        usages=history.usages[np.lexsort((-history.usages["score"], history.usages["term"]))],
        expressions=tracked.expressions,
        senses=senses[np.argsort(senses["term"], kind="stable")],
        shifts=shifts[np.lexsort((shifts["against"], shifts["term"]))],
    )


def _find_senses(
    corpus: Corpus, cells: Cells, history: History, space: Space, base: Space | None, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """The SENSE and SHIFT records."""
    profiles = Profiles.of(corpus, cells, space, settings)
    if profiles is None:
        return np.zeros(0, SENSE), np.zeros(0, SHIFT)

    alike = np.zeros((len(profiles.ids), RELATED), np.int64)

    def examine(words: np.ndarray) -> tuple[np.ndarray, Gains, np.ndarray]:
        batch = profiles.batch(words)
        alike[words] = used_like(profiles, batch)
        gained = over_time(profiles, batch, history)
        return group_senses(profiles, batch, gained.hints), gained, by_community(profiles, batch)

    groups, gains, local = zip(*in_order(examine, profiles.groups(), settings.workers), strict=True)
    gained = with_doubt(gains)
    return np.concatenate(groups), np.concatenate([gained, *local, against_norms(profiles, alike, space, base)])
