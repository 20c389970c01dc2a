"""A row of the table behind a timeline."""

from typing_extensions import TypedDict  # pydantic, in the HTTP API, refuses typing's before Python 3.12


class Point(TypedDict):
    """One term in one period.

    Attributes:
        term: The term.
        community: The community, or None for all the posts together.
        period: The period's name.
        start: Its first day as an ISO date, with the time if periods are hours.
        uses: The term's uses there.
        posts: The posts that hold one.
        words: All the words that were written there.
        rate: Uses per million of those words.
        low: The lower end of the rate's 95% interval.
        high: The upper end.
    """

    term: str
    community: str | None
    period: str
    start: str
    uses: int
    posts: int
    words: int
    rate: float
    low: float
    high: float
