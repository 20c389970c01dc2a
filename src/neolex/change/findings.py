"""What a model can say about when, where and in what sense a word is used."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, datetime

Start = date | datetime
"""Of a period. It has a time of day, in UTC, only if the periods are hours."""

STATUSES = ("too little data", "established", "emerging", "fading")
TOO_LITTLE_DATA, ESTABLISHED, EMERGING, FADING = range(4)

MOST_DOUBT = 0.1
"""A shift over time is only stated as a finding at this false discovery rate; the ranking goes on beyond it."""

COMPARISONS = ("time", "community", "builtin", "wordnet")
"""What a word's use can differ from: its earlier use, other communities', the built-in model's, its relatives'."""


@dataclass(frozen=True)
class Period:
    """One period that has posts; nearly empty ones are pooled with their neighbours. Rates are per million words."""

    start: Start
    uses: int
    rate: float
    low: float  # the 95% interval of `rate`; repeats within a post or a burst don't narrow it
    high: float
    damped: float  # once per post and with bursts damped: what the trend is judged on
    communities: int
    level: float  # `damped`, smoothed: the line that charts draw, whose highest point is the peak
    level_low: float  # its 95% interval
    level_high: float


@dataclass(frozen=True)
class Trend:
    first_seen: date
    takeoff: Start | None  # the start of the period in which a significant rise began
    peak: Start | None  # the period with the highest `level`; None with too little data
    status: str  # one of STATUSES
    rate: float  # per million words, over the whole span
    recent_rate: float  # the same over the last eighth of the periods
    growth: float | None  # how many times as common it was during the rise as before
    unit: str  # hour, day, week, month, quarter or year
    sparkline: str
    summary: str  # one sentence for people
    periods: tuple[Period, ...] = ()


@dataclass(frozen=True)
class Usage:
    """A word in one community, against all the others."""

    word: str
    community: str
    posts: int
    log_odds: float
    z: float
    score: float  # the lower end of the 95% interval of log_odds, by which lists are ranked


@dataclass(frozen=True)
class Spread:
    first: str | None  # the community of the earliest dated use
    count: int  # communities that use the word
    dissemination: float  # count, over what a word this common would reach by chance
    characteristic: tuple[Usage, ...]  # most characteristic first
    summary: str


@dataclass(frozen=True)
class Share:
    """A sense's share of the sampled uses from `start` until the next share's start."""

    start: Start
    share: float
    uses: int  # sampled uses of the word, in any sense


@dataclass(frozen=True)
class ContextGroup:
    """Some of a word's sampled uses, in whose contexts the same words could stand in for it."""

    share: float
    related: tuple[str, ...]  # words that are used in the same contexts
    posts: tuple[int, ...]  # examples, by post number
    over_time: tuple[Share, ...]  # empty without dates


@dataclass(frozen=True)
class Shift:
    """Evidence that a dictionary word has a sense that is new, local or unlisted."""

    word: str
    against: str  # one of COMPARISONS
    score: float  # comparable among shifts with the same `against`, and between builtin and wordnet
    since: Start | None  # against time
    community: str | None  # against community
    related: tuple[str, ...]  # what the word is used like now, or here
    usual: tuple[str, ...]  # and what before, or elsewhere
    summary: str
    posts: tuple[int, ...] = ()  # examples of the use that differs
    doubt: float | None = None  # against time: the estimated share of false ones among the shifts that score this high
