"""What the API takes and gives. Field names are those of the Python interface."""

from __future__ import annotations

import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from neolex.change.findings import Shift, Spread, Trend
from neolex.meanings.meaning import Meaning
from neolex.normalize.edits import Result
from neolex.web.guard import LARGEST_REQUEST

MOST_TEXTS = 10_000

Text = Annotated[str, Field(max_length=LARGEST_REQUEST)]  # with any constraint, pydantic refuses lone surrogates
Number = Annotated[int, Field(ge=0, lt=2**31)]


class Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt option must not be silently dropped


class Problem(Answer):
    detail: str


class About(Answer):
    version: str
    builtin: bool
    posts: int
    tokens: int
    words: int
    min_confidence: float
    dated: bool
    examples: bool
    communities: list[str] = Field(description="The largest 1,000.")


class Example(Answer):
    text: str
    start: int
    end: int
    date: datetime.date | None
    community: str | None


class Cluster(Answer):
    id: int
    label: str
    cohesion: float | None
    words: list[str]
    known: list[str]


class PlacedCluster(Cluster):
    x: float
    y: float


class Sense(Answer):
    share: float
    related: list[str]
    examples: list[Example]
    over_time: dict[datetime.date, float]


class Entry(Answer):
    word: str
    headword: str
    category: str
    count: int
    reason: str
    probability: float = Field(description="That it is a coinage, variant or initialism.")
    keyness: float
    reviewed: bool
    meaning: Meaning | None = Field(description="The best meaning, or null if even that is unsure.")
    meanings: list[Meaning] = Field(description="Best first, doubtful ones too.")


class FullEntry(Entry):
    caution: str | None
    variants: list[str]
    related: list[str]
    examples: list[Example]
    cluster: Cluster | None
    trend: Trend | None
    communities: Spread | None
    senses: list[Sense]
    shifts: list[Shift]


class TrendRow(Answer):
    word: str
    status: str | None
    takeoff: datetime.date | None
    peak: datetime.date | None
    first_seen: datetime.date | None
    growth: float | None
    rate: float | None
    recent_rate: float | None
    sparkline: str | None
    count: int
    communities: int
    name: bool
    log_odds: float | None = Field(None, description="In the community that was asked for, against all others.")


class Listing(Answer):
    total: int = Field(description="Before `offset` and `limit`.")


class Entries(Listing):
    items: list[Entry]


class Clusters(Listing):
    items: list[PlacedCluster]


class Trends(Listing):
    items: list[TrendRow]


class Shifts(Listing):
    items: list[Shift]


class Options(Question):
    keep: list[Text] = Field([], max_length=10_000, description="Kinds, categories or words to leave as they are.")
    paraphrase: bool = False
    gloss: bool = False
    min_confidence: float | None = Field(None, ge=0, le=1)


class OneText(Options):
    text: Text


class ManyTexts(Options):
    texts: list[Text] = Field(max_length=MOST_TEXTS)


class Results(Answer):
    results: list[Result]


class NewDecision(Question):
    word: Text
    action: Literal["accept", "reject", "recategorize", "define", "reject-meaning", "clear"]
    category: Text | None = None
    meaning: Text | None = None
    kind: Text | None = None
    reviewer: Text = ""
    note: Text = ""


class Decision(Answer):
    id: int
    word: str
    action: str
    category: str | None
    meaning: str | None
    kind: str | None
    reviewer: str
    note: str
    time: str
    undoes: int | None


class Undo(Question):
    id: Number
    reviewer: Text = ""


class Estimate(Answer):
    measure: str
    hits: int
    total: int
    value: float | None
    low: float
    high: float
    summary: str


class Audit(Answer):
    estimates: list[Estimate]
    missed: list[str] = Field(description="Marked words that the lexicon lacks.")
    next_entry: Entry | None
    next_post: Example | None


class EntryVerdict(Question):
    word: Text
    is_new: bool | None = Field(description="Null for can't tell.")
    meaning: Text | None = Field(None, description="The meaning that was judged.")
    is_right: bool | None = None
    reviewer: Text = ""


class MarkedPost(Question):
    text: Text
    words: list[Text] = Field(description="Its new words, if any.")
    reviewer: Text = ""


class Item(Answer):
    word: Text
    text: Text
    start: Number
    end: Number


class Annotation(Question):
    item: Item
    normalizations: list[Text] = Field(description="Up to five; none for not sure.")
    annotator: Text
    kind: Text | None = None


class Annotating(Answer):
    next: Item | None
    progress: dict[str, int]


class Task(Answer):
    cluster: int
    words: list[str]
    batch: int


class Split(Question):
    cluster: Number
    groups: list[list[Text]]
    judge: Text
