"""Several terms' rates over time, community by community, with intervals."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from neolex.corpus.posts import NONE, Posts, When
from neolex.corpus.search import GROUPINGS, periods_of, search
from neolex.errors import InputError
from neolex.metrics.intervals import poisson_interval
from neolex.research.compare_sides import Side
from neolex.research.timeline_rows import Point
from neolex.settings import FilePath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MILLION = 1e6


class Timelines(list[Point]):
    """A list of `Point`."""

    def plot(self, path: FilePath | None = None, replace: bool = False) -> Figure:
        """A panel for each term, with a line for each community. `path` ends in .svg, .pdf or .png."""
        from neolex.research.figures import save
        from neolex.research.timeline_chart import line_plot

        figure = line_plot(self)
        if path is not None:
            save(figure, Path(path), replace)
        return figure


def timelines(
    store: Posts,
    terms: Sequence[str],
    communities: str | Sequence[str] | None = None,
    since: When = None,
    until: When = None,
    by: str = "period",
) -> Timelines:
    """A period in which a community has no posts has no row. Uses by one author don't narrow an interval."""
    if by not in GROUPINGS or by == "community":
        raise InputError(f"can't follow terms over time by {by!r}; choose one of {', '.join(GROUPINGS[1:])}")
    periods, labels, starts = periods_of(store, by)
    names: list[str | None] = [
        store.named.names[number] for number in dict.fromkeys(store.named.numbers(communities or ()))
    ]
    rows = Timelines()
    for name in names or [None]:
        mask = store.within([name] if name else None, since, until) & (periods != NONE)
        if not store.sizes[mask].any() and len(names) > 1:
            continue
        side = Side.of(store, f"{name or 'the model'} for those dates", mask)
        words = np.bincount(periods[mask], store.sizes[mask], len(labels)).astype(np.int64)
        for term in [terms] if isinstance(terms, str) else dict.fromkeys(terms):
            found = search(store, term).posts
            found = found[mask[found]]
            uses, posts = (np.bincount(periods[of], minlength=len(labels)) for of in (found, np.unique(found)))
            cells = periods[found].astype(np.int64) << 32 | side.voices(store, found)
            voices, own_uses = np.unique(cells, return_counts=True)
            effect = np.maximum(np.bincount(voices >> 32, own_uses**2, len(labels)) / np.maximum(uses, 1), 1)
            low, high = poisson_interval(uses / effect)
            rates = np.stack([uses, low * effect, high * effect], axis=1) * _MILLION / np.maximum(words, 1)[:, None]
            for at in np.flatnonzero(words).tolist():
                rate, least, most = (float(f"{value:.4g}") for value in rates[at])
                rows.append(
                    Point(
                        term=term,
                        community=name,
                        period=labels[at],
                        start=starts[at].isoformat(),
                        uses=int(uses[at]),
                        posts=int(posts[at]),
                        words=int(words[at]),
                        rate=rate,
                        low=least,
                        high=most,
                    )
                )
    return rows
