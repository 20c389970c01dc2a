"""The tables in a model's change folder, each a NumPy record array. A term's number is its row in TERM."""

from __future__ import annotations

import numpy as np

NONE = -1
"""Stands for no period, community, term or post."""

RELATED = 6
"""Words that describe a sense."""
EXAMPLES = 2
"""Posts that show it."""
ERAS = 10
"""A sense's share is given for at most this many stretches of time: a sample of uses is too small for more."""

Z_95 = 1.96

TERM = np.dtype(
    [
        ("uses", "<i8"),
        ("posts", "<i4"),
        ("first_day", "<i4"),
        ("first_community", "<i4"),
        ("communities", "<i4"),
        ("dissemination", "<f4"),
        ("last_count", "<i8"),  # its rows of COUNT end here, and begin where the previous term's end
        ("status", "u1"),
        ("takeoff", "<i2"),
        ("peak", "<i2"),
        ("rise", "<f4"),  # the evidence for the takeoff
        ("growth", "<f4"),
        ("fall", "<f4"),
        ("name", "?"),  # mostly capitalized
        ("listed", "?"),  # false for other languages, bots' wording and ordinary collocations
    ]
)
COUNT = np.dtype([("period", "<u2"), ("communities", "<u2"), ("uses", "<u4"), ("damped", "<f4")])
USAGE = np.dtype(
    [("term", "<i4"), ("community", "<i4"), ("posts", "<i4"), ("log_odds", "<f4"), ("z", "<f4"), ("score", "<f4")]
)
EXPRESSION = np.dtype([("term", "<i4"), ("posts", "<i4", 5)])
SENSE = np.dtype(
    [("term", "<i4"), ("uses", "<i4"), ("related", "<i4", RELATED), ("posts", "<i4", EXAMPLES), ("eras", "<u2", ERAS)]
)
SHIFT = np.dtype(
    [
        ("term", "<i4"),
        ("against", "u1"),
        ("score", "<f4"),
        ("doubt", "<f4"),  # against time: the share of false ones among the shifts that score this high
        ("where", "<i4"),  # the period or the community
        ("related", "<i4", RELATED),
        ("usual", "<U24", RELATED),  # spelt out, since the built-in model and WordNet have words that the corpus lacks
        ("posts", "<i4", EXAMPLES),
    ]
)


def by_period(records: np.ndarray, counts: np.ndarray, terms: np.ndarray, periods: int) -> np.ndarray:
    """From the TERM and COUNT tables, these terms' COUNT records as (terms, periods), zero where there is none."""
    ends = records["last_count"]
    sizes = ends[terms] - np.where(terms > 0, ends[terms - 1], 0)
    found = counts[np.arange(sizes.sum()) + np.repeat(ends[terms] - np.cumsum(sizes), sizes)]
    dense = np.zeros((len(terms), periods), COUNT)
    dense[np.repeat(np.arange(len(terms)), sizes), found["period"]] = found
    return dense


def community_key(name: str) -> str:
    """What "nba", "NBA" and "/r/nba" have in common."""
    return name.strip().casefold().removeprefix("/").removeprefix("r/")
