"""Choosing the points of a plot that get a label."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, TypeVar

_TRIED = 300
_LETTER, _LINE = 7.5, 24  # pixels that a label takes


class Placed(Protocol):
    """Positions are percentages."""

    @property
    def word(self) -> str: ...
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...


Point = TypeVar("Point", bound=Placed)


def fitting(points: Sequence[Point], width: int, height: int, chosen: Point | None = None) -> list[Point]:
    """The first points whose labels, centred above them, neither overlap nor leave the plot.

    The chosen point always has its own, and no other label comes near enough to be taken for it.
    """

    def half(point: Point) -> float:
        return 50 * _LETTER * (len(point.word) + 2) / width

    def collide(point: Point, other: Point) -> bool:
        lines = 2 if other is chosen else 1
        return abs(other.y - point.y) < lines * line and abs(other.x - point.x) < half(point) + half(other)

    line, placed = 100 * _LINE / height, [chosen] if chosen else []
    for point in points[:_TRIED]:
        is_inside = half(point) <= point.x <= 100 - half(point) and point.y >= line
        if is_inside and not any(collide(point, other) for other in placed):
            placed.append(point)
    return placed
