"""A word as someone gave it to us: how they wrote it, and the post that it came in."""

from dataclasses import dataclass
from functools import cached_property

from neolex.text.case import case_of
from neolex.text.tokens import BREAK, Token, tokenize

_SENTENCE_ENDS = (".", "!", "?")


@dataclass(frozen=True)
class Sighting:
    written: str = ""
    post: str = ""

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.post)

    @cached_property
    def keys(self) -> list[str]:
        return [token.key for token in self.tokens if token.type != BREAK]

    def spellings(self, word: str) -> list[str]:
        """The word as written, with its capitals."""
        return [self.written, *(self.post[token.start : token.end] for token in self.tokens if token.key == word)]

    def sentences(self) -> list[list[tuple[str, int]]]:
        """Each token's key and case."""
        found: list[list[tuple[str, int]]] = [[]]
        for token in self.tokens:
            if token.type != BREAK:
                found[-1].append((token.key, case_of(self.post[token.start : token.end])))
            if token.type == BREAK or token.key in _SENTENCE_ENDS:
                found.append([])
        return [sentence for sentence in found if sentence]

    def cases(self, word: str) -> tuple[int, ...]:
        """The word's uses inside sentences, by text.case."""
        inner = [case for sentence in self.sentences() for key, case in sentence[1:] if key == word]
        return tuple(inner.count(case) for case in range(4))
