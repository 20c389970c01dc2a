"""A word's senses, as an entry shows them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from neolex.change.findings import ContextGroup, Share, Spread, Trend
from neolex.labels import LISTED
from neolex.lexicon.parts import Parts
from neolex.lexicon.related import related_by_cues, related_words
from neolex.lexicon.rows import ExampleRow, SenseRow
from neolex.meanings.meaning import Meaning
from neolex.reviews.decisions import Review
from neolex.senses.store import GENERAL, StoredSense

if TYPE_CHECKING:
    from neolex.corpus.examples import Example

_EXAMPLES = 5


@dataclass(frozen=True)
class Sense:
    """A group of a word's uses that mean one thing. As it stands, this class is the only sense of its word."""

    word: str
    key: str  # names it among the word's senses, for reviews
    category: str
    count: int | None
    share: float  # of the word's uses
    meanings: tuple[Meaning, ...]  # best first, doubtful ones too
    parts: Parts = field(repr=False, compare=False)
    case: str = "any"  # how it is mostly typed, if that tells it from the others: lower, upper or title
    cues: tuple[str, ...] = ()  # words that stand near it far more often than near the others
    estimated: bool = False  # the count and share are from a sample of the word's uses
    reviewed: bool = False

    @property
    def listed(self) -> bool:
        return self.category in LISTED

    @property
    def meaning(self) -> Meaning | None:
        """The best meaning, or None if even that is unsure."""
        is_sure = self.meanings and self.meanings[0].confidence >= self.parts.settings.min_confidence
        return self.meanings[0] if is_sure else None

    @cached_property
    def first_use(self) -> Example | None:
        """The earliest citation. None if the model has no dated post that uses it."""
        from neolex.corpus.search import Uses

        uses = Uses.of(self.parts.posts, self.word) if self.parts.posts else None
        return self._dated(uses.posts[uses.by_time()[:1]].tolist()) if uses else None

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        return tuple(self.parts.examples.of(self.word, _EXAMPLES)) if self.parts.examples else ()

    @cached_property
    def trend(self) -> Trend | None:
        return self.parts.change.trend(self.word) if self.parts.change else None

    @cached_property
    def communities(self) -> Spread | None:
        return self.parts.change.communities(self.word) if self.parts.change else None

    @cached_property
    def related(self) -> tuple[str, ...]:
        """The words used most like it."""
        return related_words(self.parts.space, [self.word])[0]

    @property
    def over_time(self) -> tuple[Share, ...]:
        """For an estimated sense, which has no trend, its share of the word's sampled uses in each era."""
        return ()

    def row(self) -> SenseRow:
        return SenseRow(
            key=self.key,
            category=self.category,
            count=self.count,
            share=self.share,
            estimated=self.estimated,
            meaning=self.meaning,
            meanings=self.meanings,
            reviewed=self.reviewed,
            case=self.case,
            cues=self.cues,
            related=self.related,
            first_use=ExampleRow.of(self.first_use) if self.first_use else None,
            examples=tuple(map(ExampleRow.of, self.examples)),
            trend=self.trend,
            communities=self.communities,
            over_time=self.over_time,
        )

    def _cited(self, posts: Sequence[int]) -> tuple[Example, ...]:
        return tuple(self.parts.examples.at(posts, self.word)) if self.parts.examples else ()

    def _dated(self, posts: Sequence[int]) -> Example | None:
        return next((example for example in self._cited(posts) if example.date), None)


@dataclass(frozen=True, kw_only=True)
class GroupedSense(Sense):
    """One of several senses among which the build divided every use of the word."""

    stored: StoredSense = field(repr=False)

    @cached_property
    def first_use(self) -> Example | None:
        return None if self.stored.first_post is None else self._dated([self.stored.first_post])

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        return self._cited(self.stored.posts)

    @cached_property
    def trend(self) -> Trend | None:
        return self.parts.change.trend_in(self.stored.history) if self.parts.change else None

    @cached_property
    def communities(self) -> Spread | None:
        return self.parts.change.spread_in(self.stored.history, self.word) if self.parts.change else None

    @cached_property
    def related(self) -> tuple[str, ...]:
        return related_by_cues(self.parts.space, self.word, self.cues)


@dataclass(frozen=True, kw_only=True)
class SampledSense(Sense):
    """One of the groups into which a sample of a word's contexts fell. A sample can't tell its first use or spread."""

    group: ContextGroup = field(repr=False)

    @cached_property
    def first_use(self) -> Example | None:
        return None

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        return self._cited(self.group.posts)

    @cached_property
    def trend(self) -> Trend | None:
        return None

    @cached_property
    def communities(self) -> Spread | None:
        return None

    @cached_property
    def related(self) -> tuple[str, ...]:
        return self.group.related

    @property
    def over_time(self) -> tuple[Share, ...]:
        return self.group.over_time


def senses_of(whole: Sense, of_word: Review | None, reviews: Mapping[str, Review]) -> tuple[Sense, ...]:
    """The senses of a word, given as a `whole`: those that belong in the lexicon first, and then the commonest."""
    parts = whole.parts
    senses: list[Sense] = []
    if stored := parts.senses_of(whole.word):
        total = sum(sense.count for sense in stored)
        senses += [_grouped(whole, sense, total, of_word) for sense in stored]
    elif parts.change and not whole.listed:
        senses += [_sampled(whole, group) for group in parts.change.senses(whole.word)]
    senses = [_reviewed(sense, reviews[sense.key]) if sense.key in reviews else sense for sense in senses]
    return tuple(sorted(senses, key=lambda sense: not sense.listed)) or (whole,)


def sense_keys(parts: Parts, word: str) -> list[str]:
    """The senses that a review can name."""
    return [sense.key for sense in parts.senses_of(word)]


def _grouped(whole: Sense, stored: StoredSense, total: int, of_word: Review | None) -> Sense:
    """The general sense has the word's own category and meanings, with whatever the glossary and reviews say."""
    category, meanings = (
        (whole.category, whole.meanings) if stored.key == GENERAL else (stored.category, stored.meanings)
    )
    if of_word and stored.key != GENERAL and (of_word.unlists and stored.listed or not of_word.settled):
        category, meanings = of_word.apply(category, meanings or ())
    return GroupedSense(
        word=whole.word,
        key=stored.key,
        category=category,
        count=stored.count,
        share=round(stored.count / total, 3),
        meanings=meanings or (),
        parts=whole.parts,
        case=stored.case,
        cues=stored.cues,
        reviewed=whole.reviewed and stored.key == GENERAL,
        stored=stored,
    )


def _sampled(whole: Sense, group: ContextGroup) -> Sense:
    return SampledSense(
        word=whole.word,
        key=f"like {group.related[0]}",
        category=whole.category,
        count=round(group.share * whole.count) if whole.count else None,
        share=group.share,
        meanings=(),
        parts=whole.parts,
        estimated=True,
        group=group,
    )


def _reviewed(sense: Sense, review: Review) -> Sense:
    category, meanings = review.apply(sense.category, sense.meanings)
    return replace(sense, category=category, meanings=meanings, reviewed=True)
