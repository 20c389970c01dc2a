"""A comparison as a labelled scatter plot, after the funnel plots of Monroe, Colaresi and Quinn (2008)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, zip_longest

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from neolex.research.compare_rows import Difference, by_side
from neolex.research.figures import STYLE, drawable

_SIDES: tuple[dict, dict] = (
    {"marker": "^", "color": "#004c7a", "linestyle": "", "markeredgewidth": 0},
    {"marker": "v", "color": "#b34700", "linestyle": "", "markerfacecolor": "white"},
)
_DISTANCES = (4, 11, 19, 28, 40)  # points from a mark at which its label is tried; beyond the first, a line joins them
_DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7))
_MARGIN = 1.5  # points around a label
_MARK = 2.5  # points from a mark's centre to its edge
_MOST_SHAPES = 3000  # more grey dots than this are drawn as one image, or the file would be megabytes


@matplotlib.rc_context(STYLE)
def scatter_plot(comparison: Sequence[Difference], side_names: tuple[str, str], labels: int) -> Figure:
    """Each term's log-odds against its uses, with up to so many labels for each side."""
    figure = Figure(figsize=(7.5, 6.5), dpi=72, layout="constrained")  # so that a pixel is a point
    FigureCanvasAgg(figure)
    axes = figure.subplots()
    names = [drawable(name, 24) for name in side_names]
    if names[0] == names[1]:  # two periods of one community differ only at the end
        names = [drawable(name, len(name) + 1) for name in side_names]
    sides = [[row for row in rows if row["distinctive"]] for rows in by_side(comparison)]
    for rows, name, style in zip(sides, names, _SIDES, strict=True):
        axes.plot(*_points(rows).T, alpha=0.35, markersize=3.2, label=f"More in {name}", **style)
    if alike := [row for row in comparison if not row["distinctive"]]:
        many = len(alike) > _MOST_SHAPES
        axes.plot(
            *_points(alike).T, ".", color="0.82", markersize=2.5, zorder=1, label="No clear difference", rasterized=many
        )
    axes.axhline(0, color="0.4", linewidth=0.6)
    axes.set(xscale="log", xlabel="Uses on both sides", ylabel=f"Log-odds ratio, {names[0]} against {names[1]}")
    axes.margins(0.07, 0.1)
    axes.set_xlim(None if comparison else 1, max(axes.get_xlim()[1], 110))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    legend = figure.legend(
        loc="outside upper center", ncols=3, frameon=False, fontsize=9, markerscale=2, handlelength=1
    )
    for line in legend.get_lines():
        line.set_alpha(1)

    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # labels are placed by where things are now
    in_turn = chain.from_iterable(
        zip_longest(*([row for row in rows if not row["part_of"]][:labels] for rows in sides))
    )
    _label(axes, [row for row in in_turn if row], _points(sides[0] + sides[1]))
    return figure


def _points(rows: Sequence[Difference]) -> np.ndarray:
    return np.array([(row["count_a"] + row["count_b"], row["log_odds"]) for row in rows]).reshape(-1, 2)


def _label(axes: Axes, rows: Sequence[Difference], marks: np.ndarray) -> None:
    """Gives each row in turn the nearest free place that hides fewest marks. A row with no free place goes without."""
    marks, anchors = axes.transData.transform(marks), axes.transData.transform(_points(rows))
    taken = np.hstack([anchors - _MARK / 2, anchors + _MARK / 2])  # boxes, as left, bottom, right, top
    directions = np.tile(_DIRECTIONS, (len(_DISTANCES), 1))
    distances = np.repeat(_DISTANCES, len(_DIRECTIONS))
    frame, to_data = axes.get_window_extent().extents, axes.transData.inverted().transform
    axes.autoscale(False)
    for row, anchor in zip(rows, anchors, strict=True):
        text = axes.text(0, 0, drawable(row["word"], 30), fontsize=8, ha="center", va="center", zorder=5)
        half = np.array(text.get_window_extent().size) / 2 + _MARGIN
        ends = anchor + directions * distances[:, None]
        centres = ends + np.sign(directions) * half
        boxes = np.hstack([centres - half, centres + half])
        lines = anchor + np.linspace(0.25, 0.9, 8)[:, None, None] * (ends - anchor)
        free = (boxes[:, :2] >= frame[:2]).all(axis=1) & (boxes[:, 2:] <= frame[2:]).all(axis=1)
        free &= ~_overlaps(boxes, taken).any(axis=1)
        for points in lines:
            free &= ~_overlaps(np.hstack([points, points]), taken[len(rows) :]).any(axis=1)
        if not free.any():
            text.remove()
            continue
        hidden = _overlaps(boxes, np.hstack([marks - _MARK, marks + _MARK])).sum(axis=1)
        best = np.where(free, distances + 6 * hidden, np.inf).argmin()
        text.set_position(tuple(to_data(centres[best])))
        text.set_bbox({"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.5})
        axes.plot(*to_data(anchor), markersize=4.8, zorder=6, **_SIDES[row["z"] < 0])
        taken = np.vstack([taken, boxes[best]])
        if distances[best] > _DISTANCES[0]:
            axes.plot(*to_data([anchor, ends[best]]).T, color="0.25", linewidth=0.5, zorder=4)
            taken = np.vstack([taken, np.hstack([lines[:, best], lines[:, best]])])


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    meet = (boxes[:, None, :2] < others[:, 2:]) & (boxes[:, None, 2:] > others[:, :2])
    return meet[..., 0] & meet[..., 1]
