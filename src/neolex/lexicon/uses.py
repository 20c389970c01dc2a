"""Asking the reader about a term's uses in a model's own posts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from neolex.meanings.meaning import Meaning
from neolex.senses.candidates import Candidate
from neolex.text.tokens import find_keys, tokenize

if TYPE_CHECKING:
    import numpy as np

    from neolex.corpus.examples import Example
    from neolex.corpus.posts import Posts
    from neolex.corpus.search import Uses
    from neolex.senses.reader import Reading, Use

Read = Callable[[Sequence["Example"]], Sequence["Reading | None"]]

MOST_POSTS = 1_500
"""Of one term, that are read while someone waits. A commoner term's senses are estimated from a sample."""

_SAMPLE = 600
_COMMUNITY_POSTS = 30
_FEWEST_POSTS = 2
_WORTH_KEEPING = 0.05


class ReadGroup(NamedTuple):
    """The uses that the reader gives one sense, or with no candidate all the others."""

    candidate: Candidate | None
    confidence: float  # the mean over its posts
    uses: Uses
    posts: list[int]  # the surest first


def uses_to_read(store: Posts | None, word: str, context: str | None, community: str | None) -> list[Use]:
    """The word's first use in the context, or without one some of its uses in the community, if the store has any."""
    from neolex.corpus.query import Query
    from neolex.corpus.search import Uses
    from neolex.senses.reader import Use

    if context:
        span = find_keys(context, [token.key for token in tokenize(word)] or [word])
        return [Use(context, *span)] if span else []
    if not store or not community or community not in store.named:
        return []
    uses = Uses(store, Query.literal(word), [community])
    return [Use(use.text, use.start, use.end) for use in uses.take(uses.best(_COMMUNITY_POSTS))]


def meanings_in(examples: Sequence[Example], read: Read) -> tuple[Meaning, ...]:
    """Each meaning with its mean chance in these uses, best first."""
    chances: dict[Meaning, float] = defaultdict(float)
    readings = [reading for reading in read(examples) if reading]
    for reading in readings:
        for candidate, chance in zip(reading.term.candidates, reading.chances, strict=True):
            if candidate.meaning in reading.term.meanings:
                chances[candidate.meaning] += chance / len(readings)
    likely = [
        replace(meaning, confidence=round(chance, 3)) for meaning, chance in chances.items() if chance >= _WORTH_KEEPING
    ]
    return tuple(sorted(likely, key=lambda meaning: -meaning.confidence))


def read_groups(uses: Uses, read: Read, least: float, most_posts: int) -> list[ReadGroup]:
    """A group for each sense that the reader is `least` sure of in some posts, and then one for the rest.

    Between them they have every use, or beyond `most_posts` those of a sample. Empty if no sense is found.
    """
    import numpy as np

    from neolex.corpus.examples import Example

    numbers: np.ndarray = uses.firsts
    if len(numbers) > most_posts:
        numbers = np.sort(np.random.default_rng(0).choice(numbers, min(_SAMPLE, most_posts), replace=False))
    posts = uses.posts[numbers].tolist()
    chances: dict[str, dict[int, float]] = defaultdict(dict)
    candidates: dict[str, Candidate] = {}
    for post, reading in zip(posts, read([Example.of(use) for use in uses.take(numbers)]), strict=True):
        if reading and reading.confidence >= least and reading.candidate.meaning in reading.term.meanings:
            key = reading.candidate.meaning.text or reading.candidate.meaning.definition
            chances[key][post], candidates[key] = reading.confidence, reading.candidate

    def group(candidate: Candidate | None, found: dict[int, float]) -> ReadGroup:
        surest = sorted(found, key=found.__getitem__, reverse=True)
        return ReadGroup(candidate, sum(found.values()) / len(found), uses.only(np.isin(uses.posts, surest)), surest)

    groups = [group(candidates[key], found) for key, found in chances.items() if len(found) >= _FEWEST_POSTS]
    taken = {post for found in groups for post in found.posts}
    rest = {post: -float(uses.store.flaws[post]) for post in posts if post not in taken}
    groups.sort(key=lambda found: -len(found.uses))
    return [*groups, group(None, rest)] if groups and rest else groups
