"""An entry as plain data. JSON, the HTTP API, CSV, workbooks, data frames and notebooks all start from these types."""

from __future__ import annotations

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict

from neolex.change.findings import Share, Shift, Spread, Trend
from neolex.corpus.periods import date_of, day_of
from neolex.definitions.definition import Definition
from neolex.meanings.meaning import Meaning

if TYPE_CHECKING:
    from neolex.clusters.cluster import Cluster
    from neolex.corpus.examples import Example


@dataclass(frozen=True)
class ExampleRow:
    """A use of a word, at text[start:end]."""

    text: str
    start: int
    end: int
    date: datetime.date | None
    community: str | None
    id: str | None

    @classmethod
    def of(cls, use: Example) -> ExampleRow:
        return cls(use.text, use.start, use.end, use.date, use.community, use.id)

    @property
    def cited(self) -> str:
        """The post on one line, and then where it is from."""
        source = ", ".join(str(part) for part in (self.community, self.date, self.id and f"id {self.id}") if part)
        text = " ".join(self.text.split())
        return f"{text}  ({source})" if source else text


def citations_cell(citations: Iterable[ExampleRow]) -> str:
    return " | ".join(citation.cited for citation in citations)


@dataclass(frozen=True)
class ClusterRow:
    id: int
    label: str
    size: int
    cohesion: float | None
    words: tuple[str, ...]
    known: tuple[str, ...]
    borrowed: tuple[str, ...]

    @classmethod
    def of(cls, cluster: Cluster) -> ClusterRow:
        words = cluster.words
        return cls(cluster.id, cluster.label, len(words), cluster.cohesion, words, cluster.known, cluster.borrowed)


@dataclass(frozen=True)
class SenseRow:
    """A group of a word's uses that mean one thing. `key` names it in a review.

    If it is `estimated`, its count and share are from a sample, and `over_time` stands in for its trend.
    """

    key: str
    category: str
    count: int | None
    share: float
    estimated: bool
    meaning: Meaning | None
    meanings: tuple[Meaning, ...]
    definition: Definition
    reviewed: bool
    case: str
    cues: tuple[str, ...]
    related: tuple[str, ...]
    first_use: ExampleRow | None
    examples: tuple[ExampleRow, ...]
    citations: tuple[ExampleRow, ...]
    trend: Trend | None
    communities: Spread | None
    over_time: tuple[Share, ...]


@dataclass(frozen=True)
class EntryRow:
    """An entry in a listing, as plain data. Each field is the one of that name on `Entry`.

    It has up to three `examples`, and as its `citations` the entry's `brief_citations`.
    `count` is the word's own uses, and `headword_count` those of all its forms. They are null for a term that the model
    can't count. `meanings` are best first, doubtful ones too. `meaning` is the best, or null if even that is unsure.
    `definition` is that of the sure meaning, or else the best that could be composed. `probability` is the chance that
    the word is a coinage, variant or initialism.
    """

    word: str
    category: str
    count: int | None
    headword: str
    headword_count: int | None
    reason: str
    meaning: Meaning | None
    meanings: tuple[Meaning, ...]
    definition: Definition
    probability: float
    keyness: float
    reviewed: bool
    sure: bool
    related: tuple[str, ...]
    examples: tuple[ExampleRow, ...]
    citations: tuple[ExampleRow, ...]
    trend: Trend | None
    second_sense: bool

    def cells(self) -> Cells:
        """The row with one plain value in each column."""
        best = self.meanings[0] if self.meanings else None
        return Cells(
            word=self.word,
            headword=self.headword,
            category=self.category,
            count=self.count,
            meaning=best.text if best else None,
            confidence=best.confidence if best else None,
            kind=best.kind if best else None,
            source=best.source if best else None,
            sure=self.sure,
            reviewed=self.reviewed,
            reason=self.reason,
            evidence="; ".join(best.evidence) if best else "",
            other_meanings="; ".join(meaning.text for meaning in self.meanings[1:]),
            related=", ".join(self.related),
            first_seen=self.trend.first_seen if self.trend else None,
            takeoff=date_of(day_of(self.trend.takeoff)) if self.trend and self.trend.takeoff else None,
            status=self.trend.status if self.trend else None,
            example=self.examples[0].text if self.examples else None,
            example_id=self.examples[0].id if self.examples else None,
            pos=self.definition.pos,
            definition=self.definition.text or None,
            definition_basis=self.definition.basis or None,
            definition_sure=self.definition.sure,
            labels=", ".join(self.definition.labels),
            formation=self.definition.formation,
            citations=citations_cell(self.citations),
            second_sense=self.second_sense,
        )


@dataclass(frozen=True)
class FullEntryRow(EntryRow):
    """An `EntryRow` with the details that take too long to find for a whole lexicon.

    It has all the `citations`, and adds `borrowed`, `variants`, `caution`, `communities`, `senses`, `shifts` and
    `cluster`.
    """

    borrowed: tuple[str, ...]  # the related words that only the built-in model has
    variants: tuple[str, ...]
    caution: str | None
    communities: Spread | None
    senses: tuple[SenseRow, ...]
    shifts: tuple[Shift, ...]
    cluster: ClusterRow | None


class Cells(TypedDict):
    """An entry with one plain value in each column, as CSV files, workbooks and data frames have it.

    Attributes:
        word: The term, in lower case.
        headword: The form that stands for its family.
        category: What kind of word it is.
        count: Its uses.
        meaning: Its best meaning, even if that is unsure.
        confidence: The chance that this meaning is right.
        kind: How the word was formed from this meaning.
        source: Where this meaning comes from.
        sure: Whether `confidence` reaches the model's `min_confidence`.
        reviewed: Whether a person has reviewed the word.
        reason: Why it has its category.
        evidence: The reasons for the meaning, with semicolons between them.
        other_meanings: The less likely meanings, with semicolons between them.
        related: The words that are used most like it, with commas between them.
        first_seen: The date of its first use.
        takeoff: The start of the period in which its rise began.
        status: `emerging`, `established`, `fading` or `too little data`.
        example: A post that uses it.
        example_id: The id or link that the source gave that post.
        pos: Its part of speech.
        definition: What it means, in a sentence.
        definition_basis: Where the definition comes from.
        definition_sure: Whether the definition is sure.
        labels: Its usage labels, with commas between them.
        formation: How it was formed, in words.
        citations: Up to three posts, each followed by its community, date and id, with bars between them.
        second_sense: Whether it is an ordinary word that is listed for a new sense. `count` has its other uses too.
    """

    word: str
    headword: str
    category: str
    count: int | None
    meaning: str | None
    confidence: float | None
    kind: str | None
    source: str | None
    sure: bool
    reviewed: bool
    reason: str
    evidence: str
    other_meanings: str
    related: str
    first_seen: datetime.date | None
    takeoff: datetime.date | None
    status: str | None
    example: str | None
    example_id: str | None
    pos: str | None
    definition: str | None
    definition_basis: str | None
    definition_sure: bool
    labels: str
    formation: str
    citations: str
    second_sense: bool


COLUMNS = list(Cells.__annotations__)
