"""A row of the table behind a timeline."""

from typing_extensions import TypedDict  # pydantic, in the HTTP API, refuses typing's before Python 3.12


class Point(TypedDict):
    """One term in one period of one community, which is None for all the posts together."""

    term: str
    community: str | None
    period: str
    start: str  # of the period, as an ISO date, with the time if periods are hours
    uses: int
    posts: int
    words: int  # all that were written there
    rate: float  # uses per million words
    low: float  # its 95% interval
    high: float
