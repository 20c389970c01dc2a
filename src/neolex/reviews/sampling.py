"""What people's work needs of an entry, and the random order in which audits and annotations show entries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TYPE_CHECKING, Protocol, TypeVar

from neolex.meanings.meaning import Meaning

if TYPE_CHECKING:
    from neolex.corpus.examples import Example


class Reviewable(Protocol):
    @property
    def word(self) -> str: ...
    @property
    def category(self) -> str: ...
    @property
    def meaning(self) -> Meaning | None: ...
    def uses(self, limit: int | None = None) -> Sequence[Example]: ...


AnEntry = TypeVar("AnEntry", bound=Reviewable)


def digest(text: str, size: int = 12) -> str:
    """Of `size` bytes. Saved reviews hold these digests, so a change here would lose them."""
    return blake2b(text.encode("utf-8", "replace"), digest_size=size).hexdigest()


def shuffled(entries: Iterable[AnEntry], purpose: str, seed: int) -> list[AnEntry]:
    """In a random order that depends only on the words and the seed, so that a rebuild keeps the same sample."""
    return sorted(entries, key=lambda entry: digest(f"{purpose} {seed} {entry.word}"))
