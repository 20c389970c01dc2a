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
    """A term's use in one period. Nearly empty periods are pooled with their neighbours.

    Attributes:
        start: The period's first day, with the time in UTC if periods are hours.
        uses: The uses in it.
        rate: Uses per million words.
        low: The lower end of the rate's 95% interval. Repeats within a post or a burst don't narrow it.
        high: The upper end.
        damped: The rate with one use counted for each post, and with bursts capped. The trend is judged on this.
        communities: How many communities used the term.
        level: `damped`, smoothed. Charts draw this line, and its highest point is the peak.
        level_low: The lower end of the level's 95% interval.
        level_high: The upper end.
    """

    start: Start
    uses: int
    rate: float
    low: float
    high: float
    damped: float
    communities: int
    level: float
    level_low: float
    level_high: float


@dataclass(frozen=True)
class Trend:
    """A term's use over time.

    Attributes:
        first_seen: The day of its first use.
        takeoff: The start of the period in which a significant rise began, if one did.
        peak: The start of the period with the highest `level`. None with too little data.
        status: `emerging`, `established`, `fading` or `too little data`.
        rate: Uses per million words, over the whole span.
        recent_rate: The same over the last eighth of the periods.
        growth: How many times as common it was during the rise as before.
        unit: The length of a period: `hour`, `day`, `week`, `month`, `quarter` or `year`.
        sparkline: The damped rate as a line of bars, scaled to its own peak.
        summary: The trend in a sentence.
        periods: The figures for each period.
    """

    first_seen: date
    takeoff: Start | None
    peak: Start | None
    status: str
    rate: float
    recent_rate: float
    growth: float | None
    unit: str
    sparkline: str
    summary: str
    periods: tuple[Period, ...] = ()


@dataclass(frozen=True)
class Usage:
    """A term in one community, against all the others.

    Attributes:
        word: The term.
        community: The community.
        posts: Its posts that use the term.
        log_odds: The natural log of the odds ratio, above 0 if the term is likelier there than elsewhere.
        z: The strength of the evidence.
        score: The lower end of the 95% interval of `log_odds`, by which lists are ranked.
    """

    word: str
    community: str
    posts: int
    log_odds: float
    z: float
    score: float


@dataclass(frozen=True)
class Spread:
    """The communities that use a term.

    Attributes:
        first: The community of the earliest dated use.
        count: How many communities use it.
        dissemination: `count`, over the number that a term this common would reach by chance.
        characteristic: The communities that use it far more than the others do, the most marked first.
        summary: The same in a sentence.
    """

    first: str | None
    count: int
    dissemination: float
    characteristic: tuple[Usage, ...]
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
    """Evidence that a dictionary word has a sense that is new, local or unlisted.

    Attributes:
        word: The word.
        against: What its use differs from: its earlier use (`time`), that of other communities (`community`), that in
            the built-in model (`builtin`), or that of its relatives (`wordnet`).
        score: How much it differs. Scores compare within one `against`, and between `builtin` and `wordnet`.
        since: Against time, the start of the period from which it differs.
        community: Against community, where it differs.
        related: The words that it is used like now, or here.
        usual: The words that it was used like before, or is elsewhere.
        summary: The finding in a sentence.
        posts: The numbers of some posts that show the use that differs.
        doubt: Against time, the estimated share of false findings among those that score this high.
    """

    word: str
    against: str
    score: float
    since: Start | None
    community: str | None
    related: tuple[str, ...]
    usual: tuple[str, ...]
    summary: str
    posts: tuple[int, ...] = ()
    doubt: float | None = None
