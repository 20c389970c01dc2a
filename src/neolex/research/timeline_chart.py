"""Terms over time: a panel for each term, and in it a line with intervals for each community."""

from __future__ import annotations

import math
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from neolex.errors import InputError
from neolex.research.figures import STYLE, drawable
from neolex.research.timeline_rows import Point

_LINES = (
    {"color": "#004c7a", "linestyle": "-", "marker": "o"},
    {"color": "#d55e00", "linestyle": "--", "marker": "s", "markerfacecolor": "white"},
    {"color": "#007a59", "linestyle": ":", "marker": "^"},
    {"color": "#b0578a", "linestyle": "-.", "marker": "D", "markerfacecolor": "white"},
    {"color": "black", "linestyle": (0, (6, 2)), "marker": "x"},
)  # each differs from the others in grey too
_MOST_TERMS = 12
_IN_ONE_COLUMN = 4
_MOST_MARKS = 30  # up to so many periods, each has a mark and an error bar; more get a band
_DODGE = 0.09  # of a period, between the communities' error bars
_THIN = 0.1  # of the words of a community's median period; a thinner one would show a fall or a spike that isn't there
_GAP = 3.5  # times the usual step between periods; a line isn't drawn across a longer stretch without posts
_HEADROOM = 1.6  # times the highest rate; a thin period's interval may run off the top


@matplotlib.rc_context(STYLE)
def line_plot(points: Sequence[Point]) -> Figure:
    terms = list(dict.fromkeys(point["term"] for point in points))
    communities = list(dict.fromkeys(point["community"] for point in points))
    if not 0 < len(terms) <= _MOST_TERMS or len(communities) > len(_LINES):
        raise InputError(f"a chart has room for 1 to {_MOST_TERMS} terms and up to {len(_LINES)} communities")
    columns = 1 if len(terms) <= _IN_ONE_COLUMN else 2
    rows = math.ceil(len(terms) / columns)
    figure = Figure(figsize=(7.5, 1.6 + 1.7 * rows), layout="constrained")
    panels: list[Axes] = []
    for place, term in enumerate(terms, 1):
        axes = figure.add_subplot(rows, columns, place, sharex=panels[0] if panels else None)
        panels.append(axes)
        lines = [_line(points, term, community) for community in communities]
        bars = max(map(len, lines)) <= _MOST_MARKS
        own = [point for line in lines for point in line]
        highest, widest = max(point["rate"] for point in own), max(point["high"] for point in own)
        top = min(1.05 * widest, _HEADROOM * highest or math.inf)
        for number, line in enumerate(lines):
            _draw(axes, line, _LINES[number], bars, _DODGE * (number - (len(lines) - 1) / 2), top)
        axes.set_ylim(0, top)
        axes.set_title(drawable(term), loc="left", fontsize=10, fontweight="bold")
        axes.yaxis.set_major_formatter(FuncFormatter(lambda rate, _: f"{rate:,.10g}"))
        axes.tick_params(labelsize=8)
    locator = dates.AutoDateLocator(minticks=3, maxticks=12 // columns + 1)
    panels[0].xaxis.set_major_locator(locator)
    panels[0].xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
    figure.supylabel("Uses per million words, with 95% intervals", fontsize=10)
    if communities != [None]:
        names = [drawable(str(name), 24) for name in communities]
        across = len(names) if sum(map(len, names)) < 40 else 3
        figure.legend(
            panels[0].lines, names, loc="outside upper center", ncols=across, frameon=False, fontsize=9, handlelength=3
        )
    return figure


def _line(points: Sequence[Point], term: str, community: str | None) -> list[Point]:
    own = [point for point in points if (point["term"], point["community"]) == (term, community)]
    least = _THIN * np.median([point["words"] for point in own])
    return [point for point in own if point["words"] >= least]


def _draw(axes: Axes, points: Sequence[Point], style: dict, bars: bool, dodge: float, top: float) -> None:
    starts = dates.date2num(np.array([point["start"] for point in points], "datetime64[s]"))
    table = np.column_stack([starts, [(point["rate"], point["low"], point["high"]) for point in points]])
    step = np.quantile(np.diff(starts), 0.25) if len(starts) > 1 else 0
    table[:, 0] += bars * dodge * step
    when, rate, low, high = np.insert(table, np.flatnonzero(np.diff(starts) > _GAP * step) + 1, np.nan, axis=0).T
    gaps = np.pad(np.isnan(when), 1, constant_values=True)
    barred = bars | (gaps[:-2] & gaps[2:])  # a period between two gaps has neither line nor band
    marked = barred | (np.arange(len(when)) % math.ceil(len(when) / _MOST_MARKS) == 0)
    if not bars:
        axes.fill_between(when, low, high, color=style["color"], alpha=0.16, linewidth=0)
    axes.vlines(when[barred], low[barred], high[barred], style["color"], alpha=0.55, linewidth=0.8)
    if (is_cut := barred & (high > top)).any():  # or the bar would seem to end there
        axes.scatter(when[is_cut], np.full(is_cut.sum(), top), 16, style["color"], marker="^", clip_on=False)
    axes.plot(when, rate, linewidth=1.2, markersize=3.5, markevery=marked, clip_on=False, **style)
