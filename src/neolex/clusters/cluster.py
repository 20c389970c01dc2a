"""A cluster of words, and the result of clustering."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, overload

from neolex.english.offensive import is_slur, mask
from neolex.english.wordlists import wordlists
from neolex.errors import InputError

MEAN_SIZE = 10  # Hwang et al. found that clusters of about ten words show the clearest relations
NO_VECTOR = "no usable vector"
LABEL_WORDS = 3
_TYPICAL_WORDS = 20  # a large cluster's label comes from no further down than this
_SHARED_START = 4  # letters; "laugh, laughing, laughs" would say one thing three times


def default_k(words: int) -> int:
    """A tenth of the words, or their square root for a list so short that a tenth would tell nothing apart."""
    return round(max(words / MEAN_SIZE, words**0.5))


def is_known(key: str) -> bool:
    """Whether the word may be offered as a clue to what its cluster means."""
    return key in wordlists().standard and not is_slur(key)


@dataclass(frozen=True)
class Cluster:
    """Words that are used alike.

    Attributes:
        id: Its number.
        words: Its words, commonest first.
        known: Those that are in the dictionary, without slurs.
        cohesion: The mean cosine between two of its words. None without vectors.
        path: For Brown clusters, its place in the tree, as bits.
        borrowed: Its last words, which only the built-in model has.
    """

    id: int
    words: tuple[str, ...]
    known: tuple[str, ...]
    cohesion: float | None
    path: str | None = None
    borrowed: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """Its commonest known words or, failing those, its commonest words of any kind.

        A known word in the rarer half doesn't count: it is more often a stray than a clue.
        """
        commoner = set(self.words[: max(LABEL_WORDS, min(len(self.words) // 2, _TYPICAL_WORDS))])
        typical = [word for word in self.known if word in commoner]
        distinct: dict[str, str] = {}
        for word in typical or self.words:
            distinct.setdefault(word.removesuffix("s")[:_SHARED_START], word)
            if len(distinct) == LABEL_WORDS:
                break
        label = ", ".join(distinct.values())
        return label if typical else mask(label)

    def as_dict(self) -> dict[str, Any]:
        row = {"id": self.id, "label": self.label, "size": len(self.words), "cohesion": self.cohesion}
        path = {} if self.path is None else {"path": self.path}
        return row | path | {"words": list(self.words), "known": list(self.known), "borrowed": list(self.borrowed)}


@dataclass(frozen=True, repr=False)
class Clusters(Sequence[Cluster]):
    """A sequence of `Cluster`. Every word that was asked for is in exactly one, or in `missing`.

    Attributes:
        missing: The words that couldn't be clustered.
        lacking: Why they couldn't.
        guessed: The words that were clustered by a vector that comes from their spelling alone.
    """

    clusters: tuple[Cluster, ...]
    missing: tuple[str, ...] = ()
    lacking: str = NO_VECTOR
    guessed: tuple[str, ...] = ()
    uses: Mapping[str, int] = field(default_factory=dict)  # the counts behind Brown clusters
    recut: Callable[[int], Clusters] | None = field(default=None, compare=False)

    def __len__(self) -> int:
        return len(self.clusters)

    def __iter__(self) -> Iterator[Cluster]:
        return iter(self.clusters)

    @overload
    def __getitem__(self, at: int) -> Cluster: ...
    @overload
    def __getitem__(self, at: slice) -> tuple[Cluster, ...]: ...
    def __getitem__(self, at: int | slice) -> Cluster | tuple[Cluster, ...]:
        return self.clusters[at]

    def __repr__(self) -> str:
        return f"<{len(self):,} clusters of {len(self._homes):,} words; {len(self.missing):,} missing>"

    def _repr_html_(self) -> str:
        from neolex.text.display import SHOWN, block, table

        rows = ((c.id, c.label, len(c.words), c.cohesion, ", ".join(c.words[:SHOWN])) for c in self[:SHOWN])
        return block(table(("cluster", "label", "size", "cohesion", "words"), rows, len(self)))

    @cached_property
    def _homes(self) -> dict[str, Cluster]:
        return {word: cluster for cluster in self for word in cluster.words}

    def of(self, word: str) -> Cluster | None:
        """The cluster that holds this word, if any does."""
        return self._homes.get(word)

    def cut(self, k: int) -> Clusters:
        """The same tree cut into k clusters, without clustering again."""
        if self.recut is None:
            raise InputError("these clusters have no tree to cut; use the method agglomerative or brown")
        return self.recut(k)
