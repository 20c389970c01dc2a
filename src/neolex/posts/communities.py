"""Finding a community by its name, however that is written."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property

from neolex.errors import InputError

NO_COMMUNITIES = "the posts have no communities; build with --community-field, or from two or more files"

_SUGGESTED_AMONG = 5000  # the largest communities; comparing spellings with every name would take seconds
_SUGGESTIONS = 5
_MARKS = re.compile(r"^/?r/|^#|\.$")


def community_key(name: str) -> str:
    """What "nba", "NBA" and "/r/nba" have in common."""
    return _MARKS.sub("", unicodedata.normalize("NFKC", name).strip().casefold())


class Communities:
    """`names` come largest first, and a community's number is its place among them."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {community_key(name): number for number, name in enumerate(self.names)}

    def __contains__(self, name: str) -> bool:
        return community_key(name) in self._numbers

    def numbers(self, names: str | Sequence[str]) -> list[int]:
        """A string that isn't one community's name may list several, with commas between them."""
        if isinstance(names, str) or not isinstance(names, Iterable):  # a community's name may be a number
            names = [str(names)]
        return [self.number(name) for listed in names for name in self._split(listed)]

    def _split(self, listed: str) -> list[str]:
        return [listed] if community_key(str(listed)) in self._numbers else str(listed).split(",")

    def number(self, name: str) -> int:
        if not self.names:
            raise InputError(NO_COMMUNITIES)
        key = community_key(str(name))
        if key in self._numbers:
            return self._numbers[key]
        keys = list(self._numbers)
        near = get_close_matches(key, keys[:_SUGGESTED_AMONG], cutoff=0.7)
        near += [known for known in keys if key and key in known]
        hint = "the nearest are" if near else "the largest are"
        names = [self.names[self._numbers[known]] for known in list(dict.fromkeys(near or keys))[:_SUGGESTIONS]]
        raise InputError(f"there is no community {name!r}; {hint} {', '.join(names)}")
