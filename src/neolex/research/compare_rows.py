"""A row of a comparison."""

from collections.abc import Sequence

from typing_extensions import TypedDict  # pydantic, in the HTTP API, refuses typing's before Python 3.12


class Difference(TypedDict):
    word: str
    kind: str  # "word", "phrase", "hashtag" or "emoji"
    count_a: int
    count_b: int
    rate_a: float  # uses per million words
    rate_b: float
    posts_a: int
    posts_b: int
    authors_a: int | None  # None if the source doesn't say who wrote what
    authors_b: int | None
    log_odds: float  # above 0 for A
    low: float  # the 95% interval of the log-odds
    high: float
    z: float
    q: float  # the false discovery rate at which the term would just be listed
    distinctive: bool  # always true, unless all terms were asked for
    part_of: str | None  # the listed phrase that most of a word's uses are in; tables and labels show only that


def by_side(rows: Sequence[Difference]) -> tuple[list[Difference], list[Difference]]:
    """A's terms and B's, each with the strongest first, from rows that go from the highest z to the lowest."""
    return [row for row in rows if row["z"] > 0], [row for row in reversed(rows) if row["z"] <= 0]
