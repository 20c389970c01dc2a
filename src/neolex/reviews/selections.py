"""The uses of a word that a reviewer puts under one sense."""

from __future__ import annotations

import msgspec

from neolex.reviews.sampling import digest


class Cited(msgspec.Struct, frozen=True, array_like=True):
    """A post. Its number changes in a rebuild, and then its day and the digest of its text find it again."""

    post: int
    day: int
    digest: str


class Selection(msgspec.Struct, frozen=True, omit_defaults=True):
    """Either some posts, or the uses that a sense has: all, or those in one community."""

    posts: tuple[Cited, ...] = ()
    sense: str = ""
    community: str = ""

    @classmethod
    def read(cls, saved: str) -> Selection:
        return msgspec.json.decode(saved, type=cls)

    def saved(self) -> str:
        return msgspec.json.encode(self).decode()

    @property
    def summary(self) -> str:
        if self.posts:
            return f"{len(self.posts):,} citation{'s' if len(self.posts) > 1 else ''} moved here"
        if self.community:
            return f"the uses of “{self.sense}” in {self.community} moved here"
        return f"the sense “{self.sense}” merged into it"


def digest_of(text: str) -> str:
    return digest(text, size=8)
