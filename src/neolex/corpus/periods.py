"""The calendar of a corpus: how long a period is, and which periods have posts."""

from __future__ import annotations

import re
from calendar import monthrange
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np

from neolex.errors import InputError

HOUR = "hour"
UNITS = ("day", "week", "month", "quarter", "year")

UNDATED = "the posts have no dates; if they have a column for them, build again with --date-field"

FEWEST_PERIODS = 6
"""With fewer, shuffling the periods too often gives back the true order for any rise to stand out."""

_MOST_PERIODS = 200  # sixteen years of months
# For a longer unit to be worth its fuller periods
_ENOUGH_PERIODS = {"week": 12, "month": 12, "quarter": 24, "year": 24}
_MOST_HOURLY_DAYS = 8  # a week, with part of a day at either end
_FULL_HOUR = 200  # posts in the mean hour, for hours to be chosen where there are enough days too
_FILLED = 0.6  # the share of periods that must have posts: one day a month is monthly data, not daily
_THIN_POSTS = 1000  # in a smaller period, most words have no use at all
_THIN_SHARE = 0.2  # of the mean period's words
_STRAY = 0.005  # the share of posts at either end whose dates may be errors, such as 1970-01-01
_RECENT = 1 / 8  # of the periods, which stand for the present
_EPOCH = date(1970, 1, 1)
_BARS = "▁▂▃▄▅▆▇█"
_SPARKLINE_WIDTH = 24


def date_of(day: int) -> date:
    return _EPOCH + timedelta(int(day))


def day_of(when: date | str | int, last: bool = False) -> int:
    """Days since 1970 of a date, or of the first or last day of "2020" or "2020-03"."""
    if isinstance(when, date):
        return ((when.date() if isinstance(when, datetime) else when) - _EPOCH).days
    parts = re.fullmatch(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?", str(when).strip())
    try:
        if not parts:
            raise ValueError
        year, month = int(parts[1]), int(parts[2] or (12 if last else 1))
        day = int(parts[3] or (monthrange(year, month)[1] if last else 1))
        return day_of(date(year, month, day))
    except ValueError:
        raise InputError(f"{when!r} is not a date; write it like 2020, 2020-03 or 2020-03-15") from None


def label(start: date, unit: str) -> str:
    """A period's name, no more exact than the period."""
    if unit == HOUR and isinstance(start, datetime):
        return f"{start:%Y-%m-%d %H}:00"
    if unit == "quarter":
        return f"{start.year} Q{(start.month + 2) // 3}"
    return start.isoformat()[: {"year": 4, "month": 7}.get(unit, 10)]


def hours_of(days: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """Hours since 1970, in UTC. A post with no time of day counts towards its day's first hour."""
    return 24 * days.astype(np.int64) + np.maximum(seconds, 0) // 3600


def ordinals(days: np.ndarray, unit: str) -> np.ndarray:
    """The number of each day's period, counting from 1970. Weeks start on Monday."""
    if unit in ("day", "week"):
        return days if unit == "day" else (days + 3) // 7
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) // _months(unit)


def first_days(numbers: np.ndarray, unit: str) -> np.ndarray:
    if unit in ("day", "week"):
        return numbers if unit == "day" else numbers * 7 - 3
    return (numbers * _months(unit)).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)


def _months(unit: str) -> int:
    return {"month": 1, "quarter": 3, "year": 12}[unit]


def _without_strays(volumes: np.ndarray) -> np.ndarray:
    upto = np.cumsum(volumes)
    return (upto > _STRAY * upto[-1]) & (upto - volumes < (1 - _STRAY) * upto[-1])


def _choose_unit(days: np.ndarray, posts: np.ndarray) -> str:
    """The shortest unit whose periods are few enough, mostly filled and not thin."""
    days = days[_without_strays(posts)]
    filled = [np.unique(ordinals(days, unit)) for unit in UNITS]
    for unit, periods, next_unit, longer in zip(UNITS, filled, UNITS[1:], filled[1:], strict=False):
        full = len(periods) >= _FILLED * (periods[-1] - periods[0] + 1) and posts.sum() >= _THIN_POSTS * len(periods)
        merges_nothing = len(longer) == len(periods) > 1
        if len(periods) <= _MOST_PERIODS and not merges_nothing and (full or len(longer) < _ENOUGH_PERIODS[next_unit]):
            return unit
    return UNITS[-1]


def _pool(words: np.ndarray) -> list[int]:
    """The periods that stand alone or begin a pool of thin ones. The rest join the one before.

    A nearly empty period has wild rates, and hides a burst in its neighbour by being no contrast to it.
    """
    if not len(words):
        return []
    least, firsts, begun, pooled = _THIN_SHARE * words.mean(), [], 0, 0.0
    strays = ~_without_strays(words) & (words < least)
    for at in np.flatnonzero(~strays).tolist():
        if words[at] >= least:
            firsts.append(at)
            pooled = 0.0
            continue
        begun, pooled = begun if pooled else at, pooled + words[at]
        if pooled >= least:
            firsts.append(begun)
            pooled = 0.0
    return firsts


def _period_of(starts: np.ndarray, days: np.ndarray) -> np.ndarray:
    """Days before the first period count towards it."""
    return np.maximum(starts.searchsorted(days, side="right") - 1, 0)


@dataclass(frozen=True, eq=False)
class Calendar:
    """A period lasts until the next one's start. None is empty, so a missing month is neither a fall nor a zero."""

    unit: str
    starts: np.ndarray  # each period's first day
    words: np.ndarray  # and how many words were written in it
    hours: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # since 1970, if the periods are hours

    @classmethod
    def of(cls, days: np.ndarray, posts: np.ndarray, words: np.ndarray) -> Calendar:
        """The calendar for these rising days, each with so many posts and words."""
        unit = _choose_unit(days, posts) if len(days) else "month"
        numbers, period = np.unique(ordinals(days, unit), return_inverse=True)
        starts = first_days(numbers, unit)[_pool(np.bincount(period, words))]
        return cls(unit, starts, np.bincount(_period_of(starts, days), words).astype(np.int64))

    @classmethod
    def of_timed(cls, hours: np.ndarray, posts: np.ndarray, words: np.ndarray) -> Calendar:
        """The same for rising hours, if the posts have times of day. A short span is divided into hours."""
        days, day = np.unique(hours // 24, return_inverse=True)
        daily = cls.of(days, np.bincount(day, posts), np.bincount(day, words))
        if daily.unit != "day" or not len(daily) or daily.span >= _MOST_HOURLY_DAYS:
            return daily
        # Every hour of a chat's busy spells stands alone, or a flood in one of them would pool all the others.
        starts = hours[_pool(np.minimum(words, np.median(words)))]
        is_fuller = len(daily) < FEWEST_PERIODS or posts.sum() >= _FULL_HOUR * len(starts)
        if is_fuller and max(FEWEST_PERIODS, len(days) + 1) <= len(starts) <= _MOST_PERIODS:
            return cls(HOUR, starts // 24, np.bincount(_period_of(starts, hours), words).astype(np.int64), starts)
        return daily

    @classmethod
    def from_summary(cls, summary: Mapping[str, Any]) -> Calendar:
        arrays = (np.array(summary.get(name, ()), np.int64) for name in ("starts", "words", "hours"))
        return cls(summary["unit"], *arrays)

    def summary(self) -> dict[str, object]:
        """For a JSON file."""
        return {"unit": self.unit} | {name: getattr(self, name).tolist() for name in ("starts", "words", "hours")}

    def moments(self, days: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """When some posts were written, as exactly as this calendar needs it: as hours since 1970, or else days."""
        return hours_of(days, seconds) if self.unit == HOUR else days

    def period_of(self, moments: np.ndarray) -> np.ndarray:
        return _period_of(self.hours if self.unit == HOUR else self.starts, moments)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def dates(self) -> list[date]:
        """Each period's start, which is a datetime in UTC if the periods are hours."""
        if self.unit == HOUR:
            return [datetime(1970, 1, 1) + timedelta(hours=hour) for hour in self.hours.tolist()]
        return [date_of(day) for day in self.starts.tolist()]

    @property
    def recent(self) -> int:
        """The first of the periods that stand for the present."""
        return max(0, len(self) - max(2, round(len(self) * _RECENT)))

    @property
    def span(self) -> int:
        """In days."""
        return int(np.ptp(self.starts))

    def bins(self, most: int) -> np.ndarray:
        """Each period's place among at most so many equal stretches of time."""
        if not len(self):
            return np.zeros(0, np.int64)
        numbers = self.hours if self.unit == HOUR else ordinals(self.starts, self.unit)
        length = np.ptp(numbers) + 1
        return (numbers - numbers[0]) * min(most, length) // length

    def sparklines(self, counts: np.ndarray) -> list[str]:
        """A line for each row of counts by period. The lowest bar is no use; a blank has next to no posts."""
        bins = self.bins(_SPARKLINE_WIDTH)
        spread = np.eye(bins.max() + 1, dtype=np.float32)[bins]
        words = self.words @ spread
        rates = counts @ spread / np.maximum(words, 1)
        heights = np.ceil((len(_BARS) - 1) * (rates / np.maximum(rates.max(axis=1, keepdims=True), 1e-30)))
        marks = np.array([*_BARS, " "])[np.where(words > 0, heights.astype(np.intp), len(_BARS))]
        return np.ascontiguousarray(marks).view(f"U{len(words)}").ravel().tolist()
