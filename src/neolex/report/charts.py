"""Geometry for the SVG charts in templates/charts.html. Positions are percentages, so charts fit any width."""

from __future__ import annotations

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from neolex.change.findings import Trend
from neolex.corpus.periods import label

_DATE_LABELS = 4  # what fits on a phone
_HEADROOM = 1.5  # an interval may rise this far above the highest rate; thin periods have huge ones
_BRIDGED = 0.05  # of the span: the line breaks only at a longer stretch without posts
_UNIT_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}


def sparkline_path(sparkline: str) -> str:
    """Bars for a line of block characters, three units apart and up to 15 high. A blank stays a gap."""
    return "".join(
        f"M{3 * at + 1} 16v-{2 * (ord(bar) - ord('▁')) + 1}" for at, bar in enumerate(sparkline) if bar != " "
    )


@dataclass(frozen=True)
class TrendChart:
    line: str  # paths in a box of 1000 by 1000, broken where there are no posts
    band: str
    rates: list[tuple[float, str]]  # the axes' labels, each after its position
    dates: list[tuple[float, str]]
    takeoff: float | None
    peak: tuple[float, float] | None
    reaches: list[tuple[float, float]]  # the start and width of the strip that is nearest to each period


@dataclass(frozen=True)
class BarChart:
    bars: list[tuple[float, float]]  # each one's left and top
    width: float
    rates: list[tuple[float, str]]


def bar_chart(rates: Sequence[float]) -> BarChart:
    step, width = _round_step(max(rates) / 4), 100 / len(rates)
    bars = [(round(at * width, 2), round(100 - 25 * rate / step, 1)) for at, rate in enumerate(rates)]
    return BarChart(bars, round(width, 2), _rate_labels(step))


def trend_chart(trend: Trend) -> TrendChart | None:
    """None for a single period, which makes no line."""
    periods = trend.periods
    if len(periods) < 2:
        return None
    first, span = periods[0].start, _between(periods[0].start, periods[-1].start)
    step = _round_step(min(max(p.level_high for p in periods), _HEADROOM * max(p.level for p in periods)) / 4)
    top = 4 * step

    def x(day: datetime.date) -> float:
        return round(100 * min((day - first) / span, 1), 1)

    def point(day: datetime.date, rate: float) -> str:
        return f"{10 * x(day):.0f} {1000 * (1 - min(rate / top, 1)):.0f}"

    runs = [[periods[0]]]
    for period in periods[1:]:
        if _between(runs[-1][-1].start, period.start) > max(
            datetime.timedelta(_UNIT_DAYS[trend.unit]), _BRIDGED * span
        ):
            runs.append([])
        runs[-1].append(period)
    line = band = ""
    for run in runs:
        line += "M" + " ".join(point(p.start, p.level) for p in run) + "h0"  # a lone period shows as a dot
        edge = [point(p.start, p.level_high) for p in run] + [point(p.start, p.level_low) for p in reversed(run)]
        band += "M" + " ".join(edge) + "z"
    places = [x(period.start) for period in periods]
    edges = [0.0, *((left + right) / 2 for left, right in pairwise(places)), 100.0]
    highest = [period for period in periods if not trend.peak or period.start <= max(trend.peak, first)][-1]
    return TrendChart(
        line,
        band,
        _rate_labels(step),
        [(x(day), label(day, trend.unit)) for day in _spaced([period.start for period in periods])],
        x(max(p.start for p in periods if p.start <= max(trend.takeoff, first))) if trend.takeoff else None,
        (x(highest.start), round(100 * (1 - highest.level / top), 1)) if trend.peak else None,
        [(round(left, 2), round(right - left, 2)) for left, right in pairwise(edges)],
    )


def _rate_labels(step: float) -> list[tuple[float, str]]:
    return [(100 - 25 * n, _short(n * step)) for n in (0, 2, 4)]


def _between(start: datetime.date, end: datetime.date) -> datetime.timedelta:
    """Both are dates, or with hourly periods both are datetimes."""
    return end - start


def _spaced(days: list[datetime.date]) -> list[datetime.date]:
    """The first and last, and those between that lie near even spacing, so that labels never collide."""
    gap = (days[-1] - days[0]) / (_DATE_LABELS - 1)
    targets = [days[0] + n * gap for n in range(_DATE_LABELS)]
    nearest = [min(days, key=lambda day: abs(day - target)) for target in targets]
    return [day for day, target in zip(nearest, targets, strict=True) if abs(day - target) <= gap / 6]


def _round_step(least: float) -> float:
    power = 10 ** math.floor(math.log10(least)) if least > 0 else 1
    return next(step * power for step in (1, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10) if step * power >= least)


def _short(number: float) -> str:
    return f"{number / 1000:g}k" if number >= 1000 else f"{number:g}"
