"""The stage that finds each word's senses, and each sense's count, citations and history."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from neolex.change.store import Change
from neolex.corpus.posts import NONE, REBUILT, REPEATS, Posts
from neolex.corpus.search import Uses
from neolex.corpus.store import NO_DATE, Corpus
from neolex.detect.verdict import Verdict
from neolex.labels import LISTED
from neolex.meanings.meaning import Meaning
from neolex.parallel.workers import in_order
from neolex.posts.communities import community_key
from neolex.senses.communities import read_communities
from neolex.senses.cues import cues_of, usual_case
from neolex.senses.grouping import FEWEST_POSTS, Group, Word, group_uses
from neolex.senses.initialisms import FEWEST_POSTS as FEWEST_COMMUNITY_POSTS
from neolex.senses.initialisms import Proposer
from neolex.senses.members import pack_posts
from neolex.senses.store import GENERAL, LocalMeaning, Senses, StoredSense
from neolex.senses.topics import Topics
from neolex.senses.uses import uses_of
from neolex.settings import Settings
from neolex.vectors.space import Space

_EXAMPLES = 5
_HOME_POSTS = 3
_SHAREABLE_POSTS = 3  # without examples, a phrase from fewer posts would quote them

LocalMeanings = dict[str, dict[int, list[LocalMeaning]]]
"""By word, then by the community's number."""


def find_senses(
    corpus: Corpus,
    store: Posts,
    space: Space,
    meanings: Mapping[str, Sequence[Meaning]],
    verdicts: Mapping[str, Verdict],
    change: Change,
    settings: Settings,
    folder: Path,
) -> Senses:
    if settings.detection != "classifier":  # the paper's filter judges strings, and gives no chances to divide
        return Senses.write(folder, {}, {}, {})
    vocabulary, names = corpus.vocabulary, store.named.names
    topics = Topics.of(vocabulary, space)
    inferred = {word: (verdict.category, meanings.get(word, ())) for word, verdict in verdicts.items()}
    senses, listed_histories = {}, {}
    with threadpool_limits(1):  # the matrices are small, and the result mustn't depend on the library's threads
        local, community_topics = _in_communities(corpus, store, topics, inferred, settings)
        ids = np.array(sorted(vocabulary.index[word] for word in verdicts), np.int64)
        for uses in uses_of(corpus, ids[vocabulary.counts[ids] >= 2 * FEWEST_POSTS], settings.workers):
            text = vocabulary.words[uses.words[0]]
            contexts = change.senses(text) if text in local else ()
            word = Word(
                text=text,
                uses=uses,
                days=store.days[uses.posts],
                communities=store.communities[uses.posts],
                community_names=names,
                category=verdicts[text].category,
                probabilities=verdicts[text].probabilities,
                meanings=meanings.get(text, ()),
                local=local.get(text, {}),
                substitutes=[np.array([vocabulary.index[other] for other in group.related]) for group in contexts],
                topics=topics,
                community_topics=community_topics,
            )
            if len(groups := group_uses(word)) < 2:
                continue
            groups.sort(key=lambda group: (group.category not in LISTED, -group.members.sum()))
            every = Uses.of(store, text)
            labels = _labels(word, groups, every)
            senses[text] = [
                _described(word, group, every.only(labels == number), corpus, change, settings)
                for number, group in enumerate(groups)
            ]
            listed = sum(group.category in LISTED for group in groups)
            if 0 < listed < len(groups):
                listed_histories[text] = change.history_of(every.only(labels < listed))
    keys = [community_key(name) for name in names]
    by_key = {word: {keys[number]: its for number, its in found.items()} for word, found in local.items()}
    return Senses.write(folder, senses, by_key, listed_histories)


def _in_communities(
    corpus: Corpus,
    store: Posts,
    topics: Topics,
    inferred: Mapping[str, tuple[str, Sequence[Meaning]]],
    settings: Settings,
) -> tuple[LocalMeanings, np.ndarray]:
    """What initialisms mean in each community, and each one's topic. A small community has neither."""
    local: LocalMeanings = defaultdict(dict)
    community_topics = np.zeros((len(store.named.names) + 1, topics.table.shape[1]), np.float32)
    if len(store.named.names) < 2:
        return local, community_topics
    proposer = Proposer(corpus.vocabulary, topics, inferred)
    propose = partial(proposer.meanings, fewest_posts=1 if settings.examples else _SHAREABLE_POSTS)
    for batch in read_communities(corpus, store, FEWEST_COMMUNITY_POSTS):
        for community, found in zip(batch, in_order(propose, batch, settings.workers), strict=True):
            community_topics[community.number] = topics.of_counts(*community.counts)
            for word, meanings in found.items():
                local[word][community.number] = meanings
    return local, community_topics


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
