"""Finding the terms of an expanded list in new posts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from typing_extensions import TypedDict

from neolex.corpus.query import POSSESSIVE, every_token
from neolex.errors import InputError
from neolex.spelling.disguises import Finder


class Flag(TypedDict):
    """A use of a listed term in a new text.

    Attributes:
        start: Where it starts in the text.
        end: Where it ends.
        written: What stands there.
        word: The listed term that it is, or disguises.
        seed: The seed that this term belongs to.
        relation: `seed`, `spelling` or `related`.
        score: The listed term's score, which is 1 for a seed.
    """

    start: int
    end: int
    written: str
    word: str
    seed: str
    relation: str
    score: float


class Watchlist:
    def __init__(self, listed: Mapping[str, tuple[str, str, float]], rejected: Collection[str]) -> None:
        """`listed` has each term's seed, relation and score."""
        self._listed, self._rejected = listed, set(rejected)
        self._finder = Finder(term for term, (_, relation, _) in listed.items() if relation != "spelling")
        self._by_first_key: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for term in listed:
            keys = [key for _, _, key, _ in every_token(term)]
            if keys and "".join(keys) == term.replace(" ", ""):  # the tokens of f*** are only its f
                self._by_first_key[keys[0]].append((keys, term))

    def flags(self, text: str) -> list[Flag]:
        """In order. Of two that overlap, the earlier and then the longer stands."""
        if not isinstance(text, str):
            raise InputError(f"a text must be a string, not {type(text).__name__} ({text!r:.40})")
        kept: list[Flag] = []
        for flag in sorted(
            [*self._disguised(text), *self._plain(text)], key=lambda flag: (flag["start"], -flag["end"])
        ):
            if not kept or flag["start"] >= kept[-1]["end"]:
                kept.append(flag)
        return kept

    def _disguised(self, text: str) -> Iterator[Flag]:
        for start, end, disguise in self._finder.find(text):
            if text[start:end].lower() not in self._rejected:
                seed, relation, score = self._listed[disguise.word]
                relation = "spelling" if relation == "seed" else relation
                yield _flag(text, start, end, disguise.word, seed, relation, score * disguise.chance)

    def _plain(self, text: str) -> Iterator[Flag]:
        """A term counts as a hashtag and in the possessive too."""
        tokens = every_token(text)
        keys = [key for _, _, key, _ in tokens]
        for at, key in enumerate(keys):
            for first in {key, key.removeprefix("#"), key.removesuffix(POSSESSIVE)} & self._by_first_key.keys():
                for wanted, term in self._by_first_key[first]:
                    rest = [other.removesuffix(POSSESSIVE) for other in keys[at + 1 : at + len(wanted)]]
                    if wanted[1:] in (rest, keys[at + 1 : at + len(wanted)]):
                        start, end = tokens[at][0], tokens[at + len(wanted) - 1][1]
                        if self._listed[term][1] != "spelling" or text[start:end].lower() == term:
                            yield _flag(text, start, end, term, *self._listed[term])


def _flag(text: str, start: int, end: int, word: str, seed: str, relation: str, score: float) -> Flag:
    return Flag(
        start=start, end=end, written=text[start:end], word=word, seed=seed, relation=relation, score=round(score, 3)
    )
