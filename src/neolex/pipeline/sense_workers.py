"""The work of the senses stage, in batches of communities and of words that any process can take."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from neolex.change.store import Change
from neolex.corpus.posts import NONE, POSTS, REBUILT, REPEATS, Posts
from neolex.corpus.search import Uses
from neolex.corpus.store import NO_DATE, Corpus
from neolex.detect.verdict import Verdict
from neolex.labels import LISTED
from neolex.meanings.meaning import Meaning
from neolex.parallel.workers import Worker
from neolex.posts.communities import community_key
from neolex.senses.communities import Community, read_communities
from neolex.senses.cues import cues_of, usual_case
from neolex.senses.grouping import Group, Word, group_uses
from neolex.senses.initialisms import Proposer
from neolex.senses.members import pack_posts
from neolex.senses.store import GENERAL, LocalMeaning, StoredSense
from neolex.senses.topics import Topics
from neolex.senses.uses import uses_of
from neolex.settings import Settings
from neolex.text import language

_EXAMPLES = 5
_HOME_POSTS = 3
_SHAREABLE_POSTS = 3  # without examples, a phrase from fewer posts would quote them


class CommunityFindings(NamedTuple):
    number: int
    topic: np.ndarray
    initialisms: dict[str, list[LocalMeaning]]


class Settled(NamedTuple):
    """In an update, the communities whose initialisms are known, but for the stale words in their new posts."""

    communities: frozenset[int] = frozenset()
    stale_ids: np.ndarray = np.zeros(0, int)
    first_new_post: int = 0

    def words_to_weigh(self, community: Community) -> np.ndarray | None:
        """Token ids, or None for all."""
        if community.number not in self.communities:
            return None
        return np.intersect1d(community.ids[community.posts >= self.first_new_post], self.stale_ids)


class Inferred(NamedTuple):
    """What is known of a word before its uses are grouped."""

    verdict: Verdict
    meanings: Sequence[Meaning]
    local: Mapping[int, Sequence[LocalMeaning]]  # by the community's number


class SplitWord(NamedTuple):
    text: str
    senses: list[StoredSense]
    listed_history: bytes | None  # if only some of its senses are listed


@dataclass(frozen=True, eq=False)
class _SensesWorker(Worker):
    parts: Path
    scratch: Path  # holds the topics, which must be the same on every machine
    settings: Settings

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.load(self.parts / "corpus")

    @cached_property
    def store(self) -> Posts:
        return Posts(self.parts / POSTS)

    @cached_property
    def topics(self) -> Topics:
        return Topics.load(self.scratch, self.corpus.vocabulary)


@dataclass(frozen=True, eq=False)
class CommunityWorker(_SensesWorker):
    inferred: Mapping[str, tuple[str, Sequence[Meaning]]]
    settled: Settled

    def __call__(self, posts: dict[int, np.ndarray]) -> list[CommunityFindings]:
        fewest_posts, found = 1 if self.settings.examples else _SHAREABLE_POSTS, []
        for community in read_communities(self.corpus, self.store, posts):
            only = self.settled.words_to_weigh(community)
            initialisms = self._proposer.meanings(community, fewest_posts, only) if only is None or len(only) else {}
            found.append(CommunityFindings(community.number, self.topics.of_counts(*community.counts), initialisms))
        return found

    @cached_property
    def _proposer(self) -> Proposer:
        return Proposer(self.corpus.vocabulary, self.topics, self.inferred)


@dataclass(frozen=True, eq=False)
class WordWorker(_SensesWorker):
    community_topics: np.ndarray

    def __call__(self, words: dict[int, Inferred]) -> list[SplitWord]:
        """Those of the words with these token ids that have several senses."""
        vocabulary, store, found = self.corpus.vocabulary, self.store, []
        for uses in uses_of(self.corpus, list(words), self._votes):
            text, (verdict, meanings, local) = vocabulary.words[uses.words[0]], words[uses.words[0]]
            contexts = self._change.senses(text) if local else ()
            word = Word(
                text=text,
                uses=uses,
                days=store.days[uses.posts],
                communities=store.communities[uses.posts],
                community_names=store.named.names,
                category=verdict.category,
                probabilities=verdict.probabilities,
                meanings=meanings,
                local=local,
                substitutes=[np.array([vocabulary.index[other] for other in group.related]) for group in contexts],
                topics=self.topics,
                community_topics=self.community_topics,
            )
            if len(groups := group_uses(word)) > 1:
                found.append(self._split(word, groups))
        return found

    def _split(self, word: Word, groups: list[Group]) -> SplitWord:
        groups.sort(key=lambda group: (group.category not in LISTED, -group.members.sum()))
        every = Uses.of(self.store, word.text)
        labels = _labels(word, groups, every)
        senses = [
            _described(word, group, every.only(labels == number), self.corpus, self._change, self.settings)
            for number, group in enumerate(groups)
        ]
        listed = sum(group.category in LISTED for group in groups)
        history = self._change.history_of(every.only(labels < listed)) if 0 < listed < len(groups) else None
        return SplitWord(word.text, senses, history)

    @cached_property
    def _change(self) -> Change:
        return Change.load(self.parts / "change")

    @cached_property
    def _votes(self) -> np.ndarray:
        return language.votes(self.corpus.vocabulary.words)


def _labels(word: Word, groups: Sequence[Group], every: Uses) -> np.ndarray:
    """The group of each use in the store. Grouping doesn't see quoted and repeated text, whose uses take the sense
    that is commonest in their community, or else the general one."""
    grouped = np.argmax([group.members for group in groups], axis=0)
    at = word.uses.posts.searchsorted(every.posts).clip(max=len(grouped) - 1)
    labels, unseen = grouped[at], word.uses.posts[at] != every.posts
    general = next((number for number, group in enumerate(groups) if group.key == GENERAL), 0)
    communities = every.communities
    for community in np.unique(communities[unseen]).tolist():
        others = grouped[word.communities == community] if community != NONE else grouped[:0]
        labels[unseen & (communities == community)] = np.bincount(others).argmax() if len(others) else general
    return labels


def _described(word: Word, group: Group, uses: Uses, corpus: Corpus, change: Change, settings: Settings) -> StoredSense:
    store, posts, contexts = uses.store, word.uses.posts[group.members], word.contexts[group.members]
    typical = posts[np.lexsort((-contexts @ contexts.mean(axis=0), store.flaws[posts] & (REPEATS | REBUILT)))]
    first = uses.posts[uses.by_time()[0]]
    return StoredSense(
        key=group.key,
        category=group.category,
        probability=round(group.probability, 3),
        count=len(uses),
        meanings=group.meanings,
        case=usual_case(word.uses[group.members]),
        cues=cues_of(word.uses, group.members, corpus.vocabulary, corpus.tokens),
        communities={} if group.key == GENERAL else _homes(word, group),
        first_post=int(first) if settings.examples and store.days[first] != NO_DATE else None,
        posts=tuple(typical[:_EXAMPLES].tolist()) if settings.examples else (),
        history=change.history_of(uses),
        members=pack_posts(uses.posts) if settings.examples else b"",
    )


def _homes(word: Word, group: Group) -> dict[str, float]:
    """The communities in which most uses have this sense, with its share there. One post is added for doubt."""
    numbers, counts = np.unique(word.communities[group.members], return_counts=True)
    homes = {}
    for number, count in zip(
        numbers[counts >= _HOME_POSTS].tolist(), counts[counts >= _HOME_POSTS].tolist(), strict=True
    ):
        share = count / (np.count_nonzero(word.communities == number) + 1)
        if number != NONE and share > 0.5:
            homes[community_key(word.community_names[number])] = round(float(share), 3)
    return homes
