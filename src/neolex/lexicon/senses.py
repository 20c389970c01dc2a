"""A word's senses, as an entry shows them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from neolex.change.findings import ContextGroup, Share, Spread, Trend
from neolex.definitions.citations import citations
from neolex.definitions.composer import Composer, Description
from neolex.definitions.definition import Definition
from neolex.labels import LISTED, Category
from neolex.lexicon.parts import Parts
from neolex.lexicon.regrouping import can_regroup, uses_of
from neolex.lexicon.related import related_by_cues, related_words
from neolex.lexicon.rows import ExampleRow, SenseRow
from neolex.lexicon.uses import Read, ReadGroup, meanings_in, read_groups
from neolex.meanings.meaning import Meaning
from neolex.reviews.decisions import Review
from neolex.senses.store import GENERAL, StoredSense

if TYPE_CHECKING:
    from neolex.corpus.examples import Example
    from neolex.corpus.search import Uses

_EXAMPLES = 5


@dataclass(frozen=True)
class Sense:
    """A group of a term's uses that mean one thing. Most terms have only one.

    Attributes:
        word: The term.
        key: Its name among the term's senses, as a review gives it: `general`, `name`, `foreign`, its meaning, or
            `like` and a related word.
        category: The category of the term in this sense.
        count: Its uses. Those of all the senses add up to the term's.
        share: Its share of the term's uses.
        meanings: Its possible meanings, best first, doubtful ones too.
        case: How it is mostly typed, if that tells it from the other senses: `lower`, `upper` or `title`. Otherwise
            `any`.
        cues: Words that stand near it far more often than near the other senses.
        estimated: Whether the count and share come from a sample. It then has no first use, trend or communities.
        reviewed: Whether a person has reviewed it.
        definition: What it means, in a sentence.
    """

    word: str
    key: str
    category: str
    count: int | None
    share: float
    meanings: tuple[Meaning, ...]
    parts: Parts = field(repr=False, compare=False)
    case: str = "any"
    cues: tuple[str, ...] = ()
    estimated: bool = False
    reviewed: bool = False
    definition: Definition = Definition()
    is_apart: bool = False  # the build or a reviewer set it apart, so a review can name it by its key

    @property
    def listed(self) -> bool:
        return self.category in LISTED

    @property
    def meaning(self) -> Meaning | None:
        """The best meaning, or None if even that is unsure."""
        return self.meanings[0] if self.meanings and self.is_sure(self.meanings[0]) else None

    def is_sure(self, meaning: Meaning) -> bool:
        return meaning.confidence >= self.parts.settings.min_confidence

    @cached_property
    def uses(self) -> Uses | None:
        """Every use that has it. None if the model holds no posts, or knows the sense only from a sample."""
        from neolex.corpus.search import Uses

        return Uses.of(self.parts.posts, self.word) if self.parts.posts else None

    @property
    def can_regroup(self) -> bool:
        """Whether a reviewer can move its uses to another sense."""
        return (self.is_apart or self.share == 1) and can_regroup(self.parts, self.word)

    @cached_property
    def first_use(self) -> Example | None:
        """The earliest citation. None if the model has no dated post that uses it."""
        uses = self.uses
        return self._dated(uses.posts[uses.by_time()[:1]].tolist()) if uses else None

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        """Some typical posts that use it."""
        return tuple(self.parts.examples.of(self.word, _EXAMPLES)) if self.parts.examples else ()

    @cached_property
    def citations(self) -> tuple[Example, ...]:
        """Up to five uses to quote: the earliest, where it is known, and then whole, typical and varied ones."""
        return citations(self.word, self.examples, self.first_use, self.parts.space)

    @cached_property
    def trend(self) -> Trend | None:
        """Its use over time. None if it has no dated uses."""
        return self.parts.change.trend(self.word) if self.parts.change else None

    @cached_property
    def communities(self) -> Spread | None:
        """The communities that use it. None if its posts name none."""
        return self.parts.change.communities(self.word) if self.parts.change else None

    @cached_property
    def related(self) -> tuple[str, ...]:
        """The words used most like it."""
        return related_words(self.parts.space, [self.word])[0]

    @property
    def over_time(self) -> tuple[Share, ...]:
        """For an estimated sense, which has no trend, its share of the word's sampled uses in each era."""
        return ()

    def defined(self, composer: Composer) -> Sense:
        """The sense with its definition, and its meanings with theirs."""
        subject = composer.subject(self.word, self.category, cues=None if self.key == GENERAL else self.cues)
        description = Description(composer, subject, self.meanings, lambda: self.related, self.reviewed)
        return replace(self, meanings=description.meanings, definition=description.definition)

    def row(self) -> SenseRow:
        return SenseRow(
            key=self.key,
            category=self.category,
            count=self.count,
            share=self.share,
            estimated=self.estimated,
            meaning=self.meaning,
            meanings=self.meanings,
            definition=self.definition,
            reviewed=self.reviewed,
            case=self.case,
            cues=self.cues,
            related=self.related,
            first_use=ExampleRow.of(self.first_use) if self.first_use else None,
            examples=tuple(map(ExampleRow.of, self.examples)),
            citations=tuple(map(ExampleRow.of, self.citations)),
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
    """One of several senses among which the build, or the reader, divided the uses of a word."""

    stored: StoredSense = field(repr=False)

    @cached_property
    def uses(self) -> Uses | None:
        from neolex.corpus.search import Uses

        store = self.parts.posts
        return uses_of(Uses.of(store, self.word), self.stored) if store and self.stored.members else None

    @cached_property
    def first_use(self) -> Example | None:
        return None if self.stored.first_post is None else self._dated([self.stored.first_post])

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        return self._cited(self.stored.posts)

    @cached_property
    def trend(self) -> Trend | None:
        return self.parts.change.trend_in(self.stored.history) if self.parts.change and self.stored.history else None

    @cached_property
    def communities(self) -> Spread | None:
        return (
            self.parts.change.spread_in(self.stored.history, self.word)
            if self.parts.change and self.stored.history
            else None
        )

    @cached_property
    def related(self) -> tuple[str, ...]:
        if not self.cues and self.key == GENERAL:
            return related_words(self.parts.space, [self.word])[0]
        return related_by_cues(self.parts.space, self.word, self.cues)


@dataclass(frozen=True, kw_only=True)
class SampledSense(Sense):
    """One of the groups into which a sample of a word's contexts fell. A sample can't tell its first use or spread."""

    group: ContextGroup = field(repr=False)

    @cached_property
    def uses(self) -> Uses | None:
        return None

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


def senses_of(
    whole: Sense,
    stored: Sequence[StoredSense],
    of_word: Review | None,
    reviews: Mapping[str, Review],
    read: Read | None,
    most_posts: int,
) -> tuple[Sense, ...]:
    """The senses of a word, given as a `whole`: those that belong in the lexicon first, and then the commonest."""
    parts = whole.parts
    senses: list[Sense] = []
    if stored:
        total = sum(sense.count for sense in stored)
        senses = [_grouped(whole, sense, total, of_word) for sense in stored]
        if read and not of_word:
            senses = [_explained(sense, read) for sense in senses]
    elif not whole.listed:
        if read and any(meaning.source != "inferred" for meaning in whole.meanings):
            senses = _as_read(whole, read, most_posts)
        if parts.change and not senses:
            senses = [_sampled(whole, group) for group in parts.change.senses(whole.word)]
    senses = [_reviewed(sense, reviews[sense.key]) if stored and sense.key in reviews else sense for sense in senses]
    return tuple(sorted(senses, key=lambda sense: not sense.listed)) or (whole,)


def reviewed_senses(stored: Sequence[StoredSense], reviews: Mapping[str, Review]) -> list[StoredSense]:
    """The senses as the reader is to know them."""
    senses = list(stored)
    for number, sense in enumerate(senses):
        if review := reviews.get(sense.key):
            category, meanings = review.apply(sense.category, sense.meanings or ())
            senses[number] = msgspec.structs.replace(sense, category=category, meanings=meanings)
    return senses


def _explained(sense: Sense, read: Read) -> Sense:
    """A sense that was found by its topic alone takes the meanings that the reader sees in its citations."""
    if sense.key == GENERAL or sense.meaning or sense.category == Category.FOREIGN or not sense.examples:
        return sense
    meanings = meanings_in(sense.examples, read)
    if sense.key == Category.NAME:
        meanings = tuple(meaning for meaning in meanings if meaning.pos == "name")
    is_surer = meanings and (not sense.meanings or meanings[0].confidence > sense.meanings[0].confidence)
    return replace(sense, meanings=meanings) if is_surer else sense


def _as_read(whole: Sense, read: Read, most_posts: int) -> list[Sense]:
    """The senses that the glossary or a reviewer gave an ordinary word or a name, where the reader finds them."""
    from neolex.corpus.search import Uses

    if not whole.parts.posts or not whole.count:
        return []
    uses = Uses.of(whole.parts.posts, whole.word)
    groups = read_groups(uses, read, whole.parts.settings.min_confidence, most_posts)
    total = sum(len(group.uses) for group in groups)
    return [_of_group(whole, group, len(group.uses) / total, len(uses.firsts) > most_posts) for group in groups]


def _of_group(whole: Sense, group: ReadGroup, share: float, is_sample: bool) -> Sense:
    from neolex.senses.members import pack_posts

    candidate, change, uses = group.candidate, whole.parts.change, group.uses
    stored = StoredSense(
        key=(candidate.meaning.text or candidate.meaning.definition).lower() if candidate else GENERAL,
        category=candidate.category if candidate else whole.category,
        probability=group.confidence if candidate else 0.0,
        count=round(share * (whole.count or 0)),
        first_post=None if is_sample else int(uses.posts[uses.by_time()[0]]),
        posts=tuple(group.posts[:_EXAMPLES]),
        history=change.history_of(uses) if change and not is_sample else b"",
        members=b"" if is_sample else pack_posts(uses.posts),
    )
    return GroupedSense(
        word=whole.word,
        key=stored.key,
        category=stored.category,
        count=stored.count,
        share=round(share, 3),
        meanings=(replace(candidate.meaning, confidence=round(group.confidence, 3)),) if candidate else (),
        parts=whole.parts,
        case=candidate.case if candidate else "any",
        cues=candidate.cues if candidate else (),
        estimated=is_sample,
        stored=stored,
    )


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
        is_apart=True,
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
