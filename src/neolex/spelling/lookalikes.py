"""The common words that are an edit or two away from a spelling. Swapping two neighbouring letters is one edit."""

from collections import defaultdict
from functools import cache

from neolex.english.wordlists import wordlists
from neolex.spelling.sieve import Sieve

_TARGETS = 30_000  # the commonest dictionary words; a rarer one is seldom what was meant


def with_same_start(word: str, edits: int) -> list[str]:
    return list(_starting_with(word[:1]).near(word, edits))


def with_other_start(word: str) -> list[str]:
    """The words that one edit of the first letter makes."""
    by_tail, tail = _by_tail(), word[1:]
    found = [*by_tail.get(word, ()), *by_tail.get(tail, ())]
    found += [form for form in (tail, word[1:2] + word[:1] + word[2:]) if form in by_tail.get(form[1:], ())]
    return [other for other in found if other[0] != word[:1]]


@cache
def _by_tail() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in wordlists().by_frequency[:_TARGETS]:
        found[word[1:]].append(word)
    return found


@cache
def _starting_with(first: str) -> Sieve:
    return Sieve([word for word in wordlists().by_frequency[:_TARGETS] if word[0] == first])
