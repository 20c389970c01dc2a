"""Dates in any common spelling, as a day since 1970 and a second of it, in UTC. Day and month are never guessed."""

from __future__ import annotations

import re
from calendar import monthrange
from datetime import UTC, date, datetime
from numbers import Real
from typing import NamedTuple

from neolex.errors import InputError

_EPOCH = date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH = date(1899, 12, 30).toordinal() - _EPOCH
_YEARS = range(1000, 2200)
_SERIALS = range(20_000, 80_000)  # spreadsheet days from 1954 to 2119
_SECONDS = (1e8, 7e9)  # Unix times from 1973 to 2191; each finer unit is a thousand times that
_MISSING = {"", "na", "n/a", "nan", "nat", "null", "none", "-", "0", "-1", "<na>"}
_NUMBER = re.compile(r"\d+(\.\d*)?(e\+?\d+)?")
_YEAR_LAST = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?(?![\d./-])(.*)")
_YEAR_FIRST = re.compile(r"(\d{4})[./] ?(\d\d?)[./] ?(\d\d?)\.?([ ,].*|)")
_TWITTER = re.compile(r"\w{3} (\w{3}) (\d\d) ([\d:]{8}) \+0000 (\d{4})")
_CLOCK = re.compile(r"(?<!\d)(\d\d?)(?:[:.]| ?h ?)([0-5]\d)(?:[:.]([0-5]\d))?")
_AFTERNOON = re.compile(r"(?i)(?<![a-z])p\.? ?m\b|nachm|abends|mittags|tarde|noite|noche|오후|下午|晚上|午後|ös|μ\.μ|م")
_MORNING = re.compile(r"(?i)(?<![a-z])a\.? ?m\b|vorm|morgens|madrugada|오전|上午|凌晨|午前|öö|π\.μ|ص")
_TO_ASCII = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९،", "0123456789" * 3 + ",", "\u200e\u200f")
_DAY_SECONDS = 86_400
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LONGEST = 80


Moment = tuple[int, int | None]
"""The day since 1970, and the second of that day if the source has one."""


class Either(NamedTuple):
    """A date such as 01/02/2024, read both ways. None where that way gives no date."""

    dmy: Moment | None
    mdy: Moment | None


def moment_of(value: object) -> Moment | Either | None:
    """None for an empty value, and ValueError for one that isn't a date. A time with no zone is taken as UTC."""
    if isinstance(value, str):
        value = value if value.isascii() else value.translate(_TO_ASCII)
        return _from_text(" ".join(value.strip().strip('"').lower().split()))
    if value is None or value != value:  # NaN and NaT
        return None
    if isinstance(value, datetime):
        return _from_datetime(value)
    if isinstance(value, date):
        return _day(value.year, value.month, value.day), None
    if isinstance(value, Real):
        return _from_number(float(value))
    return _from_text(str(value).lower())


def boundary(text: str, option: str, last: bool = False) -> int:
    """The first or last day of a year, month or day given as a filter."""
    try:
        parts = [int(part) for part in text.strip()[:10].split("-")][:3]
        year = parts[0]
        month = parts[1] if len(parts) > 1 else 12 if last else 1
        day = parts[2] if len(parts) > 2 else monthrange(year, month)[1] if last else 1
        return date(year, month, day).toordinal() - _EPOCH
    except (ValueError, OverflowError):
        raise InputError(f"{option} is {text!r}; write a date as 2024, 2024-03 or 2024-03-31") from None


def _from_datetime(value: datetime, has_time: bool = True) -> Moment:
    value = value.astimezone(UTC) if value.tzinfo and value.year in _YEARS else value
    second = 3600 * value.hour + 60 * value.minute + value.second
    return _day(value.year, value.month, value.day), second if has_time else None


def _from_number(number: float) -> Moment | None:
    if number in (0, -1):
        return None
    for unit in (1, 1e3, 1e6, 1e9):
        if _SECONDS[0] <= number / unit < _SECONDS[1]:
            return divmod(int(number / unit), _DAY_SECONDS)
    if not 0 < number < _SECONDS[0]:
        raise ValueError(number)
    whole = int(number)
    if whole in _SERIALS:
        day, second = divmod(round(number * _DAY_SECONDS), _DAY_SECONDS)
        return day + _SPREADSHEET_EPOCH, None if number == whole else second
    year, month, day = (whole, 1, 1) if whole in _YEARS else (whole // 10_000, whole // 100 % 100, whole % 100)
    return _day(year, month, day), None


def _day(year: int, month: int, day: int) -> int:
    if year not in _YEARS:
        raise ValueError(year)
    return date(year, month, day).toordinal() - _EPOCH


def _from_text(text: str) -> Moment | Either | None:
    if text in _MISSING:
        return None
    if len(text) > _LONGEST:
        raise ValueError(text)
    if _NUMBER.fullmatch(text):
        return _from_number(float(text))
    if found := _YEAR_LAST.fullmatch(text):
        first, _, second, year, time = found.groups()
        year = year if len(year) == 4 else ("19" if year >= "70" else "20") + year
        either = Either(_or_none(year, second, first, time), _or_none(year, first, second, time))
        if either == (None, None):
            raise ValueError(text)
        return either.dmy if either.dmy == either.mdy else either
    if found := _YEAR_FIRST.fullmatch(text):
        if not (moment := _or_none(*found.groups())):
            raise ValueError(text)
        return moment
    if found := _TWITTER.fullmatch(text):
        return _day(int(found[4]), _MONTHS.index(found[1]) + 1, int(found[2])), second_of(found[3])
    try:
        return _from_datetime(datetime.fromisoformat(text.upper()), has_time=len(text) > len("2024-03-31"))
    except ValueError:
        return _spelled_out(text)


def _or_none(year: str, month: str, day: str, time: str) -> Moment | None:
    try:
        plain = _day(int(year), int(month), int(day))
        has_zone = re.search(r":.*[+-]\d\d:?\d\d$", time)  # only a time zone can move the day
        return _spelled_out(f"{year}-{month}-{day} {time}") if has_zone else (plain, second_of(time))
    except ValueError:
        return None


def second_of(text: str) -> int | None:
    """The second of the day in a time such as 21:05, 21.05.30 or 9:05 p.m.; None if there is no such time."""
    clock = _CLOCK.search(text)
    if not clock or int(clock[1]) > 23:
        return None
    hour = int(clock[1])
    if _AFTERNOON.search(text):
        hour = hour % 12 + 12
    elif _MORNING.search(text):
        hour %= 12
    return 3600 * hour + 60 * int(clock[2]) + int(clock[3] or 0)


def _spelled_out(text: str) -> Moment:
    from dateutil import parser

    # A bare run of numbers must open with its year, or the parser would guess which of them is the month.
    if not re.match(r"\d{4}", text) and not any(month in text for month in _MONTHS):
        raise ValueError(text)
    moment = parser.parse(text.upper(), default=datetime(1, 1, 1), tzinfos=lambda name, offset: offset or 0)
    return _from_datetime(moment, has_time=":" in text)


class DayOrder:
    """Whether one file writes the day or the month first, settled by any date that can be read one way only."""

    def __init__(self, file: str, given: str | None) -> None:
        self.file, self.given, self.order = file, given, given
        self.doubt: tuple[int, object] | None = None

    def learn(self, either: Either, line: int, value: object) -> None:
        shown = "dmy" if either.mdy is None else "mdy" if either.dmy is None else None
        if shown and self.order not in (None, shown):
            against = f"--date-order {self.given}" if self.given else "earlier dates; write them all as 2024-03-31"
            raise InputError(f"the order of day and month in {value!r} contradicts {against}", self.file, line)
        self.order = self.order or shown
        self.doubt = None if self.order else self.doubt or (line, value)

    def require(self) -> None:
        if self.doubt:
            line, value = self.doubt
            cause = f"{value!r} could have the day or the month first; give --date-order dmy or --date-order mdy"
            raise InputError(cause, self.file, line)
