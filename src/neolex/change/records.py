"""The tables in a model's change folder, each a NumPy record array. A term's number is its row in TERM."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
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

FEWEST_AUTHORS = 5
"""A corpus or large community with fewer is about those very people, so one of them can make a trend in it."""

FAIR_SHARES = 3.0
"""A cell counts for at most this many times its share of the period's posts with the term, and always for one post."""
FEW_POSTS = 10  # the share is taken of at least this many, so a corpus of a few large communities is barely damped
BURST = 3.0  # times the cap; if that is also most of the community's use of the term ever, the cell doesn't count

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
        ("peak", "<i2"),  # unused, and kept for the layout: the peak is read from the counts, as a chart is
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
EXPRESSION = np.dtype([("term", "<i4")])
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


@dataclass(frozen=True)
class Tally:
    """The counts of a range of terms, numbered from 0 here."""

    first_term: int
    total_uses: np.ndarray
    total_posts: np.ndarray
    first_days: np.ndarray  # NO_DATE without a dated use
    first_communities: np.ndarray

    # (terms, periods)
    uses: np.ndarray
    damped: np.ndarray
    communities: np.ndarray

    # One item for each term in each community that uses it, in order of term
    local_terms: np.ndarray
    local_communities: np.ndarray
    local_posts: np.ndarray


class Records(NamedTuple):
    """What the tables say of some terms."""

    terms: np.ndarray  # TERM
    counts: np.ndarray  # COUNT, as (terms, periods)
    usages: np.ndarray  # USAGE

    def packed(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode([table.tobytes() for table in self]))

    @classmethod
    def unpacked(cls, packed: bytes) -> Records:
        """Those of one term."""
        terms, counts, usages = msgspec.msgpack.decode(zlib.decompress(packed))
        return cls(np.frombuffer(terms, TERM), np.frombuffer(counts, COUNT)[None], np.frombuffer(usages, USAGE))


def narrowed(counts: np.ndarray) -> np.ndarray:
    """COUNT records with the smallest integers that hold them, since a large corpus has millions."""
    whole = [(name, np.min_scalar_type(counts[name].max(initial=0))) for name in ("period", "communities", "uses")]
    return counts.astype([*whole, ("damped", COUNT["damped"])])


def by_period(records: np.ndarray, counts: np.ndarray, terms: np.ndarray, periods: int) -> np.ndarray:
    """From the TERM and COUNT tables, these terms' COUNT records as (terms, periods), zero where there is none."""
    ends = records["last_count"]
    sizes = ends[terms] - np.where(terms > 0, ends[terms - 1], 0)
    found = counts[np.arange(sizes.sum()) + np.repeat(ends[terms] - np.cumsum(sizes), sizes)]
    dense = np.zeros((len(terms), periods), COUNT)
    dense[np.repeat(np.arange(len(terms)), sizes), found["period"]] = found
    return dense
