"""Cutting a run of letters into words."""

from collections.abc import Callable, Container

LONGEST_PART = 20

Split = tuple[float, tuple[str, ...]]
"""A log probability, and the words."""

ReadPart = Callable[[int, int, str], tuple[str, float] | None]
"""Given a start, an end and the word before: the word that those letters spell and its log probability, or None."""


def halves(word: str, known: Container[str]) -> list[tuple[str, str]]:
    """Each way to cut the word into two known words of two letters or more."""
    return [(word[:at], word[at:]) for at in range(2, len(word) - 1) if word[:at] in known and word[at:] in known]


def best_splits(length: int, read_part: ReadPart, most: int) -> list[Split]:
    """The likeliest ways to cut a text of this length into any number of words, best first: a beam search."""
    ending_at: list[list[Split]] = [[(0.0, ())]]
    for end in range(1, length + 1):
        ways = []
        for start in range(max(0, end - LONGEST_PART), end):
            for score, words in ending_at[start]:
                part = read_part(start, end, words[-1] if words else "")
                if part is None:
                    break
                ways.append((score + part[1], (*words, part[0])))
        ending_at.append(sorted(ways, reverse=True)[:most])
    return ending_at[-1]
