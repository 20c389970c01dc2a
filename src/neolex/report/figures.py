"""Hwang et al.'s two figures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from neolex.research.figures import COLOURS, STYLE, save

_SIZE_EDGES = (1, 2, 3, 6, 11, 21, 51, 101, 301)  # where each bar's range of cluster sizes starts


@matplotlib.rc_context(STYLE)
def plot_sizes(sizes: Mapping[str, Sequence[int]], path: Path, replace: bool = False) -> None:
    """Figure 1: how the sizes of each method's clusters are spread, counting clusters and counting words."""
    figure = Figure(figsize=(8, 5.6), layout="constrained")
    by_cluster, by_word = figure.subplots(2, sharex=True)
    ranges = [str(low) if high == low + 1 else f"{low}–{high - 1}" for low, high in pairwise(_SIZE_EDGES)]
    places, width = np.arange(len(_SIZE_EDGES)), 0.8 / len(sizes)
    for number, (name, found) in enumerate(sizes.items()):
        bars = np.searchsorted(_SIZE_EDGES, found, "right") - 1
        for axes, weights in ((by_cluster, None), (by_word, found)):
            counts = np.bincount(bars, weights, len(places))
            label = f"{name} (largest {max(found):,})"
            at = places - 0.4 + (number + 0.5) * width
            axes.bar(at, counts / counts.sum(), width, label=label, color=COLOURS[number % len(COLOURS)])
    for axes, what in ((by_cluster, "clusters"), (by_word, "words")):
        axes.set_ylabel(f"Share of {what}")
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    by_word.set_xticks(places, [*ranges, f"{_SIZE_EDGES[-1]}+"])
    by_word.set_xlabel("Words in the cluster")
    figure.legend(*by_word.get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    save(figure, path, replace)


@matplotlib.rc_context(STYLE)
def plot_splits(
    precisions: Mapping[str, Sequence[float]],
    scores: Sequence[float],
    sizes: Sequence[int],
    path: Path,
    replace: bool = False,
) -> None:
    """Figure 2: each judged cluster's Cluster Split Score against its precision, with a panel for each resource."""
    figure = Figure(figsize=(1.6 + 4.2 * len(precisions), 4.2), layout="constrained")
    panels = figure.subplots(1, len(precisions), sharey=True, squeeze=False)[0]
    for axes, (resource, found) in zip(panels, precisions.items(), strict=True):
        dots = axes.scatter(found, scores, 22, sizes, norm="log", alpha=0.75, linewidths=0)
        axes.set(xlabel=f"Precision against {resource}", xlim=(0, 1.02), ylim=(0.72, 1.01))  # no score is under 0.731
    panels[0].set_ylabel("Cluster Split Score")
    ticks = np.unique(np.geomspace(min(sizes), max(sizes), 5).round())
    figure.colorbar(dots, ax=list(panels), label="Words in the cluster", ticks=ticks, format="%d").minorticks_off()
    save(figure, path, replace)
