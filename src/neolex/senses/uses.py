"""What grouping needs to know of a word's uses: one use for each post, since a post keeps to one sense."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise

import numpy as np

from neolex.corpus.store import END, Corpus, Shard
from neolex.text import language
from neolex.text.case import LOWER

NO_CASE = 255
"""The use opens a sentence or stands among capitalized words, so its capitals say nothing."""

_AROUND = np.array([*range(-7, 0), *range(1, 8)])
_BEFORE = 6  # the place in a window of the token just before the use
_CAPITALIZED_TEXT = 0.7  # of the dictionary words around it


@dataclass(frozen=True, eq=False)
class Uses:
    words: np.ndarray
    posts: np.ndarray
    case: np.ndarray
    foreign: np.ndarray  # the post, or the words around the use, are in another language
    english: np.ndarray  # several words around it are English, and none isn't
    windows: np.ndarray  # (uses, tokens): the ids around it in its post, or END

    def __len__(self) -> int:
        return len(self.posts)

    def __getitem__(self, chosen: np.ndarray | slice) -> Uses:
        return Uses(*(getattr(self, field.name)[chosen] for field in fields(self)))


def uses_of(corpus: Corpus, words: Sequence[int], votes: np.ndarray) -> Iterator[Uses]:
    """The uses of each of these token ids in turn, in the order of their posts. `votes` has each id's language."""
    sought = np.zeros(len(corpus.vocabulary), bool)
    sought[words] = True
    parts = [_in_shard(sought, corpus.vocabulary.standard, votes, shard) for shard in corpus.shards]
    uses = Uses(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Uses)))
    uses = uses[np.argsort(uses.words, kind="stable")]
    bounds = [*np.flatnonzero(np.diff(uses.words, prepend=-1)).tolist(), len(uses)]
    for start, end in pairwise(bounds):
        yield uses[start:end]


def _in_shard(sought: np.ndarray, standard: np.ndarray, votes: np.ndarray, shard: Shard) -> Uses:
    ids, case, starts = shard.ids, shard.case, shard.starts
    at = np.flatnonzero(sought.take(ids))
    post = starts.searchsorted(at, "right") - 1
    firsts = np.unique(ids[at].astype(np.int64) << 32 | post, return_index=True)[1]
    at, post = at[firsts], post[firsts]
    places = at[:, None] + _AROUND
    inside = (places >= starts[post, None]) & (places < starts[post + 1, None])
    windows = np.where(inside, ids.take(places, mode="clip"), END)

    known = standard[windows].sum(axis=1)
    capitalized = (standard[windows] & (case.take(places, mode="clip") != LOWER)).sum(axis=1)
    among_capitals = (known >= 2) & (capitalized >= _CAPITALIZED_TEXT * known)
    is_silent = among_capitals | (windows[:, _BEFORE] == END) & (case[at] != LOWER)
    english = (votes[windows] == language.ENGLISH).sum(axis=1)
    abroad = ((votes[windows] > language.ENGLISH) & (windows != ids[at, None])).sum(axis=1)
    foreign = shard.foreign[post] | (abroad >= 2) & (abroad > english)
    its_case = np.where(is_silent, NO_CASE, case[at].astype(np.uint8))
    return Uses(ids[at], post + shard.first_post, its_case, foreign, ~foreign & (english >= 2) & (abroad == 0), windows)
