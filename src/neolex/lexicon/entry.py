"""All that a model says about one word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from neolex.collector import collector_paused
from neolex.definitions.citations import CITATIONS, citations
from neolex.definitions.composer import Composer, Description
from neolex.definitions.definition import Definition
from neolex.errors import InputError
from neolex.labels import LISTED, Category
from neolex.lexicon.notebook import entry_html
from neolex.lexicon.parts import Parts
from neolex.lexicon.regrouping import senses_in_force, uses_of
from neolex.lexicon.related import borrowed, related_words
from neolex.lexicon.rows import ClusterRow, EntryRow, ExampleRow, FullEntryRow
from neolex.lexicon.senses import Sense, senses_of
from neolex.lexicon.uses import MOST_POSTS, Read
from neolex.meanings.meaning import Meaning
from neolex.reviews.reviews import Reviews
from neolex.senses.store import GENERAL, StoredSense

if TYPE_CHECKING:
    from neolex.change.findings import Shift, Spread, Trend
    from neolex.clusters.cluster import Cluster
    from neolex.corpus.examples import Example
    from neolex.corpus.search import Uses

THIN = 5
"""With fewer uses than this, contexts say little about a word."""

_CLEAR = 0.7  # the chance that a word is new, or that it isn't, from which its category is stated as sure

BRIEF = 3
"""The citations for each entry of a listing."""

UNCOUNTED = "This model can't count its uses, because it doesn't hold its posts."


@dataclass(frozen=True)
class Entry:
    """All that a model says about one term. The properties are looked up when they are first read.

    Attributes:
        word: The term, in lower case.
        category: `coinage`, `variant` or `initialism` for a term of the lexicon; otherwise `typo`, `name`, `foreign`,
            `standard` or `junk`.
        count: Its uses in the model's posts. None if the model doesn't hold its posts and kept no count of it.
        headword: The form that stands for its family, as *yeet* does for *yeeted*.
        reason: Why it has its category, in a sentence.
        proposed: Its `meanings` without their composed definitions, which is quicker to read over a whole lexicon.
        probability: The chance that it is a coinage, variant or initialism.
        keyness: How particular it is to this corpus: the log of its count over the count that general English would
            give it.
        reviewed: Whether a person has reviewed it.
    """

    word: str
    category: str
    count: int | None
    headword: str
    reason: str
    proposed: tuple[Meaning, ...]
    probability: float
    keyness: float
    reviewed: bool
    parts: Parts = field(repr=False, compare=False)
    reviews: Reviews = field(repr=False, compare=False)
    composer: Composer = field(repr=False, compare=False)
    context: tuple[str, ...] = field(default=(), repr=False, compare=False)
    read: Read | None = field(default=None, repr=False, compare=False)  # asks the reader about some of its uses
    general: Entry | None = field(default=None, repr=False, compare=False)  # what `headed_by` made it from
    sentence: str = field(default="", repr=False)  # the post that it was asked about
    cited: tuple[int, ...] = field(default=(), repr=False, compare=False)  # the posts that show a second sense
    most_posts: int = field(default=MOST_POSTS, repr=False, compare=False)  # that are read to tell its senses apart

    @property
    def listed(self) -> bool:
        """Whether it is in the lexicon proper: a coinage, variant or initialism."""
        return self.category in LISTED

    @property
    def meanings(self) -> tuple[Meaning, ...]:
        """Its possible meanings, best first, doubtful ones too, each with its definition, part of speech and labels."""
        return self._description.meanings

    @property
    def definition(self) -> Definition:
        """The definition of its sure meaning, or else the best that can be composed."""
        return self._description.definition

    @cached_property
    def _description(self) -> Description:
        subject = self.composer.subject(self.word, self.category, self.sentence)
        return Description(self.composer, subject, self.proposed, lambda: self.related, self.reviewed)

    @property
    def sure(self) -> bool:
        """Whether its best meaning reaches the model's `min_confidence`."""
        meanings = self.meanings if self.sentence else self.proposed
        return bool(meanings) and self.is_sure(meanings[0])

    @property
    def meaning(self) -> Meaning | None:
        """The best meaning, or None if even that is unsure."""
        return self.meanings[0] if self.sure else None

    def is_sure(self, meaning: Meaning) -> bool:
        return meaning.confidence >= self.parts.settings.min_confidence

    @property
    def caution(self) -> str | None:
        """A sentence of warning if it has fewer than five uses, or they can't be counted."""
        if self.count is None:
            return UNCOUNTED
        if self.count >= THIN or self.reviewed or self.category == "standard":
            return None
        uses = {0: "It isn't in this model's posts", 1: "It is used only once"}.get(self.count)
        return f"{uses or f'It is used only {self.count} times'}, so the evidence from them is thin."

    @property
    def category_is_sure(self) -> bool:
        """False if it was judged by little more than its spelling, or is a close call between new and not."""
        is_given = self.reviewed or any(meaning.source in ("glossary", "terms") for meaning in self.proposed)
        if is_given or self.category == Category.STANDARD or not any(map(str.isalpha, self.word)):
            return True
        return (self.count or 0) >= THIN and (self.probability if self.listed else 1 - self.probability) >= _CLEAR

    @property
    def second_sense(self) -> bool:
        """Whether it is an ordinary word that is listed for a new sense. Its `count` has the ordinary uses too."""
        return bool(self.cited) and " " not in self.word

    @property
    def sense_count(self) -> int | None:
        """The uses of the second sense that it is listed for, if it is, and the reader can tell them from the rest.

        This reads its posts, so it is too slow for a whole lexicon.
        """
        if not self.second_sense or len(self.senses) < 2 and self.reviewed:
            return None
        listed = [sense for sense in self.senses if sense.listed]
        shown = [meaning.text for meaning in self.proposed[:1]]
        same = [sense for sense in listed if sense.meanings and sense.meanings[0].text in shown]
        return sum(sense.count or 0 for sense in same or listed) or None

    @property
    def form_of(self) -> str | None:
        """Its headword if that is another word, or for a typo the word that was meant."""
        if self.category == Category.TYPO and self.sure and self.proposed:
            return self.proposed[0].text
        return self.headword if self.headword != self.word else None

    @property
    def variants(self) -> tuple[str, ...]:
        """The other forms of its headword, commonest first."""
        return tuple(self._other_forms())

    @property
    def headword_count(self) -> int | None:
        """The uses of all its headword's forms."""
        others = sum(self._other_forms().values())
        return (self.count or 0) + others if others else self.count

    @property
    def folded_forms(self) -> tuple[str, ...]:
        """The forms that its row stands for, in a table that folds them: a headword's variants."""
        return self.variants if self.word == self.headword else ()

    @property
    def folded_count(self) -> int | None:
        """The uses that such a row shows."""
        return self.headword_count if self.word == self.headword else self.count

    def _other_forms(self) -> dict[str, int]:
        """A form that a reviewer took out of the lexicon has left its headword too."""
        forms = self.parts.store.forms(self.headword)
        others = {form: count for form, count in forms.items() if form != self.word}
        if not others or not self.listed:
            return {}
        reviews = self.reviews.current()
        return {form: count for form, count in others.items() if form not in reviews or not reviews[form].unlists}

    @cached_property
    def related(self) -> tuple[str, ...]:
        """The ten words that are used most like it, with the corpus's own first."""
        return related_words(self.parts.space, [self.word], self.context, self.parts.posts)[0]

    @property
    def borrowed(self) -> tuple[str, ...]:
        """Its last related words, which come from the built-in model and aren't in these posts."""
        return borrowed(self.parts.space, self.related)

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        """Up to twenty posts that use it, the most readable first."""
        return self.uses()

    @cached_property
    def citations(self) -> tuple[Example, ...]:
        """Up to five uses to quote: the earliest, if the posts have dates, and then whole, typical and varied ones.

        They show the senses that it is listed for. A second sense has the uses that most surely show it, since those
        that are typical of the word are in its ordinary sense.
        """
        if self.cited:
            return self.uses(CITATIONS)
        return citations(self.word, self._listed_uses or self.examples, self.earliest, self.parts.space)

    def brief_citations(self, readable: Sequence[Example] | None = None) -> tuple[Example, ...]:
        """Up to three, and far quicker to find: the earliest, and then the most `readable` of its `uses`."""
        uses = self._listed_uses or (self.uses(BRIEF) if readable is None else readable)
        return tuple(dict.fromkeys(filter(None, (self.earliest, *uses))))[:BRIEF]

    @cached_property
    def earliest(self) -> Example | None:
        """Its first dated use in a sense that it is listed for. That of a second sense is among its `senses`."""
        if self.cited:
            return None
        if not self._listed_senses:
            return self._whole.first_use
        firsts = self.uses_in([sense.first_post for sense in self._listed_senses if sense.first_post is not None])
        return min((use for use in firsts if use.date), key=lambda use: str(use.date), default=None)

    @cached_property
    def _listed_senses(self) -> list[StoredSense]:
        """Empty unless it also has a sense that doesn't belong in the lexicon, such as a name."""
        if not self.listed or not self.is_narrowed:
            return []
        return [sense for sense in senses_in_force(self.parts, self.reviews, self.word) if sense.listed]

    @property
    def _listed_uses(self) -> list[Example]:
        posts = [post for sense in self._listed_senses for post in sense.posts]
        return self.uses_in(posts) if posts else []

    def uses(self, limit: int | None = None) -> tuple[Example, ...]:
        if self.cited:
            return tuple(self.uses_in(self.cited[:limit]))
        return tuple(self.parts.examples.of(self.word, limit)) if self.parts.examples else ()

    def search(self, sense: str = "", forms: bool = False, charted: bool = False) -> Uses:
        """All its uses in the model's posts.

        Args:
            sense: Only the uses of the sense that has this `key`.
            forms: Add the uses of its variants.
            charted: Only the uses that its trend is drawn from, which leaves out those as a name or a foreign word.
        """
        from neolex.corpus.search import Uses

        if not (store := self.parts.posts):
            raise InputError("this model doesn't hold its posts, so it can't list their uses")
        if sense:
            found = {each.key: each.uses for each in self.senses}
            if sense not in found:
                raise InputError(f"{self.word!r} has no sense {sense[:40]!r}; choose one of {', '.join(found)}")
            uses = found[sense]
        elif charted and self.is_narrowed:
            listed = [each for each in self.parts.senses_of(self.word) if each.listed]
            uses = uses_of(Uses.of(store, self.word), *listed) if listed[0].members else None
        else:
            uses = Uses.of_any(store, [self.word, *self.variants] if forms else [self.word])
        if uses is None:
            raise InputError(f"this model doesn't know which posts have that sense of {self.word!r}")
        return uses

    @property
    def is_divided(self) -> bool:
        """Whether the build or a reviewer divided its uses among senses, which are then known without reading them."""
        return len(senses_in_force(self.parts, self.reviews, self.word)) > 1

    @property
    def is_narrowed(self) -> bool:
        """Whether its trend and communities leave out the uses that the build found to be a name or foreign."""
        return len({sense.listed for sense in self.parts.senses_of(self.word)}) > 1

    def uses_in(self, posts: Sequence[int]) -> list[Example]:
        """Its use in each of these posts, by number."""
        return self.parts.examples.at(posts, self.word) if self.parts.examples else []

    @cached_property
    def cluster(self) -> Cluster | None:
        """Its cluster of words that are used alike. None if it has no vector."""
        return self.parts.clusters.of(self.word)

    @cached_property
    def trend(self) -> Trend | None:
        """Its use over time. None if it has no dated uses."""
        return self.parts.change.trend(self.word) if self.parts.change else None

    @cached_property
    def communities(self) -> Spread | None:
        """The communities that use it. None if its posts name none."""
        return self.parts.change.communities(self.word) if self.parts.change else None

    @cached_property
    def senses(self) -> tuple[Sense, ...]:
        """Its senses, of which there is at least one. Those of the lexicon come first, and then the commonest."""
        of_word, of_senses = self.reviews.current().get(self.word), self.reviews.of_senses().get(self.word, {})
        stored = senses_in_force(self.parts, self.reviews, self.word)
        senses = senses_of(self._whole, stored, of_word, of_senses, self.read, self.most_posts)
        return tuple(sense.defined(self.composer) for sense in senses)

    @property
    def _whole(self) -> Sense:
        own = self.general or self
        return Sense(self.word, GENERAL, own.category, self.count, 1.0, own.proposed, self.parts, reviewed=own.reviewed)

    def headed_by(self, category: str, meanings: tuple[Meaning, ...], reason: str) -> Entry:
        """The entry as it stands in one use or community, or after a review of one sense. Its senses stay the same."""
        reason = self.reason if category == self.category else reason
        return replace(self, category=category, proposed=meanings, reason=reason, general=self.general or self)

    @cached_property
    def shifts(self) -> tuple[Shift, ...]:
        """Ways in which its use differs over time, between communities, or from general use."""
        return self.parts.change.shifts(self.word) if self.parts.change else ()

    @collector_paused()
    def row(self) -> FullEntryRow:
        """The entry as plain data. JSON Lines, the HTTP API, CSV and data frames are all made from this row."""
        return FullEntryRow(
            **vars(_row(self, self.examples, self.citations, self.trend)),
            borrowed=self.borrowed,
            variants=self.variants,
            caution=self.caution,
            communities=self.communities,
            senses=tuple(sense.row() for sense in self.senses),
            shifts=self.shifts,
            cluster=ClusterRow.of(self.cluster) if self.cluster else None,
        )

    def _repr_html_(self) -> str:
        return entry_html(self.row(), self.parts.settings.min_confidence)


@collector_paused()
def entry_rows(entries: Sequence[Entry], examples: int = 3) -> list[EntryRow]:
    """A row for each entry of one model. With no `examples`, it has no citations either.

    Trends and related words are found for all at once, which is far faster.
    """
    if not entries:
        return []
    parts, words = entries[0].parts, [entry.word for entry in entries]
    trends = parts.change.trends(words) if parts.change else [None] * len(entries)
    find_related(entries)
    rows = []
    for entry, trend in zip(entries, trends, strict=True):
        uses = entry.uses(max(examples, BRIEF)) if examples else ()
        rows.append(_row(entry, uses[:examples], entry.brief_citations(uses) if examples else (), trend))
    return rows


def find_related(entries: Sequence[Entry]) -> None:
    """Fill in `related` for some entries of one model, with one pass over its vectors and not one for each."""
    if waiting := [entry for entry in entries if "related" not in vars(entry) and not entry.context]:
        parts = waiting[0].parts
        found = related_words(parts.space, [entry.word for entry in waiting], posts=parts.posts)
        for entry, related in zip(waiting, found, strict=True):
            vars(entry)["related"] = related  # where cached_property keeps it


def _row(entry: Entry, examples: Sequence[Example], cited: Sequence[Example], trend: Trend | None) -> EntryRow:
    return EntryRow(
        word=entry.word,
        category=entry.category,
        count=entry.count,
        headword=entry.headword,
        headword_count=entry.headword_count,
        reason=entry.reason,
        meaning=entry.meaning,
        meanings=entry.meanings,
        definition=entry.definition,
        probability=entry.probability,
        keyness=entry.keyness,
        reviewed=entry.reviewed,
        sure=entry.sure,
        related=entry.related,
        examples=_example_rows(examples),
        citations=_example_rows(cited),
        trend=trend,
        second_sense=entry.second_sense,
    )


def _example_rows(uses: Sequence[Example]) -> tuple[ExampleRow, ...]:
    return tuple(ExampleRow.of(use) for use in uses)
