"""The rows of `neolex trends` and `Model.trends`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple, NotRequired

import numpy as np
from typing_extensions import TypedDict  # pydantic, in the HTTP API, refuses typing's before Python 3.12

from neolex.change import summaries
from neolex.change.findings import COMPARISONS, EMERGING, FADING, Trend
from neolex.change.store import Change
from neolex.corpus.periods import FEWEST_PERIODS, UNDATED
from neolex.errors import InputError
from neolex.labels import Category


class TrendRow(TypedDict):
    """A rising, fading or characteristic term. Dates are ISO strings.

    Attributes:
        word: The term, in lower case.
        status: `emerging`, `established`, `fading` or `too little data`.
        takeoff: The start of the period in which a significant rise began.
        peak: The start of the period in which it was commonest.
        first_seen: The day of its first use.
        growth: How many times as common it was during the rise as before.
        rate: Uses per million words, over the whole span.
        recent_rate: The same over the last eighth of the periods.
        sparkline: The damped rate as a line of bars, scaled to its own peak.
        evidence: The log likelihood ratio of the rise or fall, by which rows are ranked within a status.
        count: Its uses.
        communities: How many communities use it.
        name: Whether its category is `name` or, if it has no entry, whether it is mostly capitalized.
        category: Its category, if it has an entry.
        community: The community that was asked about. Only then does a row have this field and the next three.
        posts: That community's posts that use the term.
        log_odds: The natural log of the odds ratio between that community and the others.
        z: The strength of the evidence for that.
    """

    word: str
    status: str | None
    takeoff: str | None
    peak: str | None
    first_seen: str | None
    growth: float | None
    rate: float | None
    recent_rate: float | None
    sparkline: str | None
    evidence: float
    count: int
    communities: int
    name: bool
    category: NotRequired[str]
    community: NotRequired[str]
    posts: NotRequired[int]
    log_odds: NotRequired[float]
    z: NotRequired[float]


class ShiftRow(TypedDict):
    """A dictionary word whose use has shifted. It has the fields of `Shift` except `posts`, and the word's `count`."""

    word: str
    against: str
    score: float
    since: str | None
    community: str | None
    related: list[str]
    usual: list[str]
    summary: str
    doubt: float | None
    count: int


class Table(NamedTuple):
    key: str
    title: str
    rows: list[Mapping[str, Any]]


_TITLES = {
    "emerging": "Emerging",
    "established": "Took off and stayed",
    "fading": "Fading",
    "characteristic": "Characteristic of {community}, with no trend",
    "time": "Used differently than before",
    "community": "Used differently in one community",
    "builtin": "Used differently than in the built-in model",
    "wordnet": "Used unlike their WordNet relatives",
}


def in_tables(rows: Sequence[Mapping[str, Any]]) -> list[Table]:
    """The rows under the headings that the command, the explorer and the report give them."""
    found: dict[str, list[Mapping[str, Any]]] = {key: [] for key in _TITLES}
    for row in rows:
        if "against" in row:
            found[row["against"]].append(row)
        elif row["status"] in ("emerging", "fading"):
            found[row["status"]].append(row)
        else:
            found["established" if row["takeoff"] or "community" not in row else "characteristic"].append(row)
    return [Table(key, _TITLES[key].format_map(its[0]), its) for key, its in found.items() if its]


def trend_rows(
    change: Change | None,
    since: date | str | int | None = None,
    community: str | None = None,
    senses: bool = False,
    against: str | None = None,
    all: bool = False,
    categories: Callable[[Sequence[str]], Mapping[str, str]] = lambda words: {},
) -> list[TrendRow] | list[ShiftRow]:
    """Rising and fading terms, a community's terms, or dictionary words with a shifted sense.

    No rows means too little data or no change, and `why_empty` says which. `categories` gives those of the words that
    have an entry. Any other counts as a name if it is mostly capitalized.
    """
    if change is None:
        raise InputError("the built-in model has no dates or communities; build a model from your posts and name it")
    day = None if since is None else change.day_in_corpus(since)
    if senses or against is not None:
        return _shift_rows(change, day, community, against)

    terms = change.tables["terms"]
    if community is None:
        usages = {}
        chosen = np.flatnonzero((terms["rise"] > 0) | (terms["status"] == FADING))
    else:
        usages = {usage.word: usage for usage in change.characteristic(community)}
        chosen = np.array([change.number(word) for word in usages], np.int64)
    chosen = chosen[terms["listed"][chosen] | all]
    if day is not None:
        chosen = chosen[change.takeoff_days()[chosen] >= day]
    records = terms[chosen]
    group = np.select([records["status"] == EMERGING, records["status"] == FADING, records["rise"] > 0], [0, 2, 1], 3)
    evidence = np.maximum(records["rise"], records["fall"] * (records["status"] == FADING))
    order = np.lexsort((-evidence, group))

    words = [change.texts[term] for term in chosen[order].tolist()]
    rows, known = [], categories(words)
    for word, trend, record, strength in zip(words, change.trends(words), records[order], evidence[order], strict=True):
        row = trend_row(
            word, trend, float(strength), int(record["uses"]), int(record["communities"]), bool(record["name"])
        )
        if word in known:
            row.update({"category": str(known[word]), "name": known[word] == Category.NAME})
        if usage := usages.get(word):
            row.update({"community": usage.community, "posts": usage.posts, "log_odds": usage.log_odds, "z": usage.z})
        rows.append(row)
    return rows


def trend_row(word: str, trend: Trend | None, evidence: float, count: int, communities: int, name: bool) -> TrendRow:
    return TrendRow(
        word=word,
        status=trend.status if trend else None,
        takeoff=_iso(trend.takeoff) if trend else None,
        peak=_iso(trend.peak) if trend else None,
        first_seen=_iso(trend.first_seen) if trend else None,
        growth=trend.growth if trend else None,
        rate=trend.rate if trend else None,
        recent_rate=trend.recent_rate if trend else None,
        sparkline=trend.sparkline if trend else None,
        evidence=round(evidence, 1),
        count=count,
        communities=communities,
        name=name,
    )


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _shift_rows(change: Change, day: int | None, community: str | None, against: str | None) -> list[ShiftRow]:
    """One row for each word, under its first flag: over time, then in a community, then against either norm."""
    asked = {against, "time" if day is not None else None, "community" if community is not None else None} - {None}
    if against is not None and against not in COMPARISONS:
        raise InputError(f"against is {against!r}; choose one of {', '.join(COMPARISONS)}")
    if len(asked) > 1:
        raise InputError("senses are compared in one way at a time; give only one of since, community and against")
    shifts = change.tables["shifts"]
    if asked:
        shifts = shifts[shifts["against"] == COMPARISONS.index(asked.pop())]
    if day is not None:
        shifts = shifts[change.calendar.starts[shifts["where"]] >= day]
    if community is not None:
        shifts = shifts[shifts["where"] == change.community_number(community)]
    shifts = shifts[np.lexsort((-shifts["score"], np.minimum(shifts["against"], COMPARISONS.index("builtin"))))]
    rows = []
    for record in shifts[np.sort(np.unique(shifts["term"], return_index=True)[1])]:
        shift = change.shift(record)
        rows.append(
            ShiftRow(
                word=shift.word,
                against=shift.against,
                score=shift.score,
                since=_iso(shift.since),
                community=shift.community,
                related=list(shift.related),
                usual=list(shift.usual),
                summary=shift.summary,
                doubt=shift.doubt,
                count=int(change.tables["terms"]["uses"][record["term"]]),
            )
        )
    return rows


def why_empty(
    change: Change,
    since: date | str | int | None = None,
    community: str | None = None,
    senses: bool = False,
    against: str | None = None,
    all: bool = False,
) -> str:
    """Why `trend_rows` gave no rows for the same arguments."""
    senses = senses or against is not None
    periods, posts = len(change.calendar), f"{change.calendar.words.sum():,} dated words"
    if against == "community" and len(change.community_names) < 2:
        return f"Nothing to show: {summaries.ONE_COMMUNITY}."
    if since is not None or against == "time" or not (senses or community):
        if not periods:
            return f"Too little data for trends: {UNDATED}."
        if periods < FEWEST_PERIODS:
            return f"Too little data for trends: they need posts from {FEWEST_PERIODS} dates, and these have {periods}."
    where = "".join(f" {word} {value}" for word, value in (("in", community), ("since", since)) if value is not None)
    if senses:
        return (
            f"No dictionary word's use differs clearly{where}. There may be too little data: it takes dozens of uses."
        )
    if since is None and community is not None:
        return f"Too little data: no word is clearly more common{where} than elsewhere."
    return f"No word rose or fell by more than chance{where}. {posts} may be too little data to show it."
