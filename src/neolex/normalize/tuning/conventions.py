"""What a user's annotations count up to."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from neolex.english.wordlists import wordlists
from neolex.text.tokens import ALNUM, BREAK, PUNCT, WORD


class AnnotatedUse(NamedTuple):
    """One annotated use of a key. `normal` is the key itself if it stays."""

    key: str
    normal: str
    before: str
    after: str


@dataclass(frozen=True)
class Conventions:
    normals: dict[str, dict[str, int]]  # key -> what it became -> how often
    beside: dict[str, dict[str, int]]  # the same for "before\tkey\t" and "\tkey\tafter", if the key goes several ways
    written: dict[str, int]  # how often each word stands in the normal text
    rules: dict[str, tuple[int, int]]  # "number is_standard" -> the distinct words it is right for, and applies to

    @classmethod
    def of(cls, uses: Iterable[AnnotatedUse], rewrites: Callable[[str], dict[str, set[int]]]) -> Conventions:
        uses = list(uses)
        normals: dict[str, dict[str, int]] = defaultdict(Counter)
        beside: dict[str, dict[str, int]] = defaultdict(Counter)
        for use in uses:
            normals[use.key][use.normal] += 1
        for use in uses:
            if len(normals[use.key]) > 1:
                for place in settings_of(use.key, use.before, use.after):
                    beside[place][use.normal] += 1
        right, applied = Counter[str](), Counter[str]()
        for key, counts in normals.items():
            for text, numbers in rewrites(key).items():
                names = [rule_name(number, key in wordlists().standard) for number in numbers]
                applied.update(names)
                right.update(names if text == max(counts, key=counts.__getitem__) else ())
        written = Counter(word for use in uses for word in use.normal.split())
        return cls(dict(normals), dict(beside), written, {name: (right[name], applied[name]) for name in sorted(right)})

    def usual(self, key: str) -> str:
        """The most frequent replacement."""
        counts = self.normals.get(key)
        return max(counts, key=counts.__getitem__) if counts else key


def settings_of(key: str, before: str, after: str) -> tuple[str, str]:
    return f"{before}\t{key}\t", f"\t{key}\t{after}"


def rule_name(number: int, is_standard: bool) -> str:
    """A rule is judged apart on dictionary words, where few rules are safe."""
    return f"{number} {int(is_standard)}"


def as_neighbour(key: str, kind: int) -> str:
    """Numbers, hashtags and the like are known by their type alone, and the end of a post or line by nothing."""
    if kind == BREAK:
        return ""
    return key if kind in (WORD, ALNUM, PUNCT) else f"<{kind}>"
