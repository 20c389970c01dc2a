"""A row of a comparison."""

from collections.abc import Sequence

from typing_extensions import TypedDict  # pydantic, in the HTTP API, refuses typing's before Python 3.12


class Difference(TypedDict):
    """One term on the two sides of a comparison.

    Attributes:
        word: The term.
        kind: `word`, `phrase`, `hashtag` or `emoji`.
        count_a: Its uses on side A, as `search` counts them.
        count_b: Its uses on side B.
        rate_a: Its uses per million words on side A.
        rate_b: The same on side B.
        posts_a: The posts of side A that use it.
        posts_b: The same on side B.
        authors_a: The different writers of those posts on side A. None if the source doesn't say who wrote what.
        authors_b: The same on side B.
        log_odds: The natural log of the odds ratio, above 0 for A.
        low: The lower end of the 95% interval of `log_odds`.
        high: The upper end.
        z: The strength of the evidence, above 0 for A.
        q: The false discovery rate at which the term would just be listed.
        distinctive: Whether it tells the sides apart. It is always true unless all terms were asked for.
        part_of: The listed phrase that most of this word's uses are in. Tables and charts show only the phrase.
    """

    word: str
    kind: str
    count_a: int
    count_b: int
    rate_a: float
    rate_b: float
    posts_a: int
    posts_b: int
    authors_a: int | None
    authors_b: int | None
    log_odds: float
    low: float
    high: float
    z: float
    q: float
    distinctive: bool
    part_of: str | None


def by_side(rows: Sequence[Difference]) -> tuple[list[Difference], list[Difference]]:
    """A's terms and B's, each with the strongest first, from rows that go from the highest z to the lowest."""
    return [row for row in rows if row["z"] > 0], [row for row in reversed(rows) if row["z"] <= 0]
