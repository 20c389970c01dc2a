"""Where a comparison's terms stand in the explorer's scatter plot. Positions are percentages."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from neolex.research.compare_rows import Difference
from neolex.web.labels import fitting

_MOST_POINTS = 300  # of each side
_SCREENS = {"wide": (640, 440), "narrow": (290, 340)}  # the least room that the plot has on each, in pixels


@dataclass(frozen=True)
class Point:
    word: str
    x: float
    y: float
    side: str
    row: Difference


@dataclass(frozen=True)
class Scatter:
    points: list[Point]  # the strongest first
    labels: dict[str, list[Point]]  # for each screen
    across: list[tuple[float, str]]  # the axes' labels, each after its position
    up: list[tuple[float, str]]


def scatter(of_a: Sequence[Difference], of_b: Sequence[Difference]) -> Scatter | None:
    """Each term's log-odds against its uses, both read as plain multiples. Each side comes strongest first."""
    rows = [row for row in chain.from_iterable(zip_longest(of_a[:_MOST_POINTS], of_b[:_MOST_POINTS])) if row]
    if not rows:
        return None
    sizes = [math.log10(row["count_a"] + row["count_b"]) for row in rows]
    least, most = math.floor(min(sizes) - 0.1), max(sizes) + 0.25
    reach = 1.15 * max(abs(row["log_odds"]) for row in rows)

    def x(size: float) -> float:
        return round(100 * (size - least) / (most - least), 1)

    def y(log_odds: float) -> float:
        return round(50 - 50 * log_odds / reach, 1)

    points = [
        Point(row["word"], x(size), y(row["log_odds"]), "a" if row["z"] > 0 else "b", row)
        for row, size in zip(rows, sizes, strict=True)
    ]
    base = 10 if reach > math.log(16) else 2
    steps = int(reach / math.log(base))
    return Scatter(
        points,
        {screen: fitting(points, *room) for screen, room in _SCREENS.items()},
        [(x(power), _short(10**power)) for power in range(max(least, 0), int(most) + 1)],
        [(y(n * math.log(base)), f"×{_short(base ** abs(n))}" if n else "even") for n in range(-steps, steps + 1)],
    )


def _short(number: int) -> str:
    return f"{number // 10**6}M" if number >= 10**6 else f"{number // 1000}k" if number >= 1000 else str(number)
