"""A corpus read one community at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neolex.corpus.posts import NONE, Posts
from neolex.corpus.store import Corpus

_MOST_POSTS = 50_000  # of one community, evenly spread; by then its common phrases have all been seen
_POSTS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Community:
    """The tokens of its English posts, end to end."""

    number: int  # in the store
    name: str
    ids: np.ndarray
    case: np.ndarray
    posts: np.ndarray  # each token's post

    @cached_property
    def counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Its distinct token ids, rising, and the uses of each."""
        return np.unique(self.ids, return_counts=True)

    def count(self, ids: np.ndarray) -> np.ndarray:
        distinct, counts = self.counts
        at = distinct.searchsorted(ids).clip(max=len(distinct) - 1)
        return np.where(distinct[at] == ids, counts[at], 0)


def community_batches(corpus: Corpus, store: Posts, fewest_posts: int) -> Iterator[dict[int, np.ndarray]]:
    """The English posts of each community that has enough, by its number, in batches that fit in memory."""
    of_post = np.where(np.concatenate([shard.foreign for shard in corpus.shards]), NONE, store.communities)
    order = np.argsort(of_post, kind="stable")
    bounds = of_post[order].searchsorted(np.arange(len(store.named.names) + 1))
    batch: dict[int, np.ndarray] = {}
    size = 0
    for number in np.flatnonzero(np.diff(bounds) >= fewest_posts).tolist():
        posts = order[bounds[number] : bounds[number + 1]]
        batch[number] = posts[:: -(-len(posts) // _MOST_POSTS)]
        size += len(batch[number])
        if size >= _POSTS_AT_ONCE:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def read_communities(corpus: Corpus, store: Posts, posts: dict[int, np.ndarray]) -> list[Community]:
    pieces: dict[int, list[tuple[np.ndarray, ...]]] = {number: [] for number in posts}
    for shard, local in corpus.locate(np.concatenate(list(posts.values()))):
        local = local[np.argsort(store.communities[local + shard.first_post], kind="stable")]
        starts = shard.starts
        sizes = starts[local + 1] - starts[local]
        places = ranges(starts[local], sizes)
        ids, case = shard.ids[places], shard.case[places]
        numbers = np.repeat((local + shard.first_post).astype(np.uint32), sizes)
        communities, firsts = np.unique(store.communities[local + shard.first_post], return_index=True)
        cuts = np.append(0, np.cumsum(sizes))[np.append(firsts, len(local))].tolist()
        for community, start, end in zip(communities.tolist(), cuts, cuts[1:], strict=False):
            pieces[community].append((ids[start:end], case[start:end], numbers[start:end]))
    found = []
    for number, its in pieces.items():
        ids, case, numbers = map(np.concatenate, zip(*its, strict=True))
        found.append(Community(number, store.named.names[number], ids, case, numbers))
    return [community for community in found if len(community.ids)]


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each range of `size` numbers from its start, end to end.

    >>> ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
