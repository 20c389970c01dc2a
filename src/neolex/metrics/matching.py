"""When two wordings of a meaning count as the same (Zalmout et al., section 5.3)."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

_PUNCTUATION = re.compile(r"[^\w\s]")


@lru_cache(1 << 16)  # a word's meanings are compared again for each community
def relaxed(text: str) -> str:
    """The text without letter case, hyphens, other punctuation, or a final "s" on any word.

    >>> relaxed("Trumps") == relaxed("trump"), relaxed("Spider-Man")
    (True, 'spider man')
    """
    return " ".join(word.removesuffix("s") for word in _PUNCTUATION.sub("", text.lower().replace("-", " ")).split())


def is_right(word: str, answer: str | None, accepted: Iterable[str]) -> bool:
    """Giving nothing, or the word itself, is wrong."""
    return answer is not None and answer.lower() != word.lower() and relaxed(answer) in set(map(relaxed, accepted))


def agreed(answers: Iterable[Iterable[str]], least: int = 2) -> list[str]:
    """The normalizations that at least `least` annotators gave, most given first: the paper's two of three."""
    wording: dict[str, str] = {}
    votes: Counter[str] = Counter()
    for given in answers:
        own = {relaxed(text): text for text in reversed(list(given))}
        votes.update(own.keys())
        wording = own | wording
    return [wording[key] for key, count in votes.most_common() if key and count >= least]
