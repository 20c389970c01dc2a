"""What the API takes and gives. Field names are those of the Python interface."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from neolex.change.rows import ShiftRow, TrendRow
from neolex.lexicon.rows import ClusterRow, EntryRow, ExampleRow
from neolex.normalize.edits import Result
from neolex.reviews.audits import Estimate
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


@dataclass(frozen=True)
class PlacedCluster(ClusterRow):
    x: float
    y: float


class Listing(Answer):
    total: int = Field(description="Before `offset` and `limit`.")


class Entries(Listing):
    items: list[EntryRow]


class Clusters(Listing):
    items: list[PlacedCluster]


class Trends(Listing):
    items: list[TrendRow]


class Shifts(Listing):
    items: list[ShiftRow]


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
    sense: Text = Field("", description="The key of one sense of the word. Empty for the whole word.")
    definition: Text = Field(
        "", description="With `pos` and `labels`, it says more about the meaning. `none` removes it."
    )
    pos: Text = ""
    labels: Text = Field("", description="With commas between them. `none` removes them all.")
    seen: Number | None = Field(
        None, description="The highest decision id when the word was shown, or 0. Changing a newer one then gets 409."
    )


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
    sense: str
    batch: str = Field(description="The `time` of the import that it belongs to, or empty.")
    definition: str
    pos: str
    labels: str


class Change(Answer):
    word: str
    line: int
    before: str
    after: str
    conflict: str = Field(description="Why somebody must choose between the two, or empty.")


class Preview(Answer):
    rows: int
    changes: list[Change]
    note: str


class Kind(Answer):
    kind: str
    replaces: bool = Field(description="Whether normalizing writes such a meaning in the word's place by default.")


class Undo(Question):
    id: Number
    reviewer: Text = ""


class UndoAnswer(Question):
    task: Literal["entries", "posts", "annotations", "skips"] = Field(description="The first two are the audits.")
    reviewer: Text = ""
    id: Number | None = Field(None, description="Null for this person's latest answer.")


class UndoSplit(Question):
    judge: Text
    words: list[Text] | None = Field(None, description="The cluster's words. Null for the one that was judged last.")


class Audit(Answer):
    estimates: list[Estimate]
    missed: list[str] = Field(description="Marked words that the lexicon lacks.")
    next_entry: EntryRow | None
    next_post: ExampleRow | None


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
