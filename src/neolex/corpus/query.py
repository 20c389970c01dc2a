"""What a search asks for, and finding it in one post's text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from neolex.errors import InputError
from neolex.text.tokens import BREAK, HANDLE, PUNCT, URL, key_of, tokenize_chunk

NOT_MATCHED = (BREAK, PUNCT, URL, HANDLE)
"""The types of token that a pattern never matches."""

POSSESSIVE = "'s"

Token = tuple[int, int, str, int]
"""Its start, end, key and type."""

_LONGEST = 500  # characters
_SPACES = " \t\n\r\f\v"
_CHUNK = re.compile(f"[^{_SPACES}]+|\n")
_FIRST_LETTERS = re.compile("#?([a-z0-9]+)")
_WILDCARD = re.compile(r"(?<!\\)\*+")
_SURROGATE = re.compile("[\ud800-\udfff]")  # a byte of the command line that isn't UTF-8
_AROUND = '"“”,;!?()'


@dataclass(frozen=True)
class Pattern:
    """A token that holds these pieces in order, with anything between them. It starts and ends as they do."""

    pieces: tuple[str, ...]

    @cached_property
    def regex(self) -> re.Pattern[str]:
        first, *middle, last = map(re.escape, self.pieces)
        return re.compile(first + "".join(f"(?>.*?{piece})" for piece in middle) + f".*{last}")


Slot = tuple[str, ...] | Pattern
"""What one token must be: one of some keys, or a match of a pattern."""


@dataclass(frozen=True)
class Query:
    """Tokens in a row. The last word of a phrase may be possessive: "crooked Hillary's" uses *crooked hillary*."""

    text: str
    slots: tuple[Slot, ...]

    @classmethod
    def literal(cls, term: str) -> Query:
        """The term itself, in which a star is a star."""
        return cls._of(term, [slot for chunk in _chunks(term) for slot in _keys(chunk)])

    @classmethod
    def parse(cls, text: str) -> Query:
        r"""`*` stands for any characters within a token, or alone for any word; `\*` is a star."""
        if not isinstance(text, str):
            raise InputError(f"the query is {type(text).__name__}; give a word or phrase as a string")
        if len(text) > _LONGEST:
            raise InputError(f"the query has {len(text):,} characters; give a word or phrase of at most {_LONGEST}")
        slots: list[Slot] = []
        for chunk in _chunks(text):
            pieces = [piece.replace("\\*", "*") for piece in _WILDCARD.split(chunk)]
            if len(pieces) == 1:
                slots += _keys(pieces[0])
            else:
                pieces[0], pieces[-1] = pieces[0].lstrip(_AROUND), pieces[-1].rstrip(_AROUND)
                slots.append(Pattern(tuple(key_of(piece).replace("\ufe0f", "") for piece in pieces)))
        if all(isinstance(slot, Pattern) and not any(slot.pieces) for slot in slots):
            raise InputError(
                f"there is nothing to search for in {text!r}; give a word, a phrase or a pattern like rizz*"
            )
        return cls._of(text, slots)

    @classmethod
    def _of(cls, text: str, slots: list[Slot]) -> Query:
        if len(slots) > 1 and isinstance(last := slots[-1], tuple):
            slots[-1] = (*last, last[0] + POSSESSIVE)
        return cls(text, tuple(slots))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Each use in a post, in quotations and code too."""
        size, found = len(self.slots), []
        for tokens, starts in self._stretches(text) if size else ():
            for at in range(min(starts, len(tokens) - size + 1)):
                run = tokens[at : at + size]
                if all(map(_fills, run, self.slots)):
                    found.append((run[0][0], run[-1][1]))
        return found

    def _stretches(self, text: str) -> Iterator[tuple[list[Token], int]]:
        """Runs of tokens, each with how many of its first ones may start a use. The rest needn't be tokenized."""
        lowered = text.lower()
        # A key leaves out the mark U+FE0F, so its letters may be parted.
        if not self._openings or len(lowered) != len(text) or "\ufe0f" in text:
            tokens = every_token(text)
            yield tokens, len(tokens)
            return
        done = 0
        while places := [at for letters in self._openings if (at := lowered.find(letters, done)) >= 0]:
            start = min(places)
            while start and text[start - 1] not in _SPACES:
                start -= 1
            chunks = _CHUNK.finditer(text, start)
            first = next(chunks)
            tokens, done = _tokens_of(first), first.end()
            starts = len(tokens)
            while len(tokens) < starts + len(self.slots) - 1 and (following := next(chunks, None)):
                tokens += _tokens_of(following)
            yield tokens, starts

    @cached_property
    def _openings(self) -> list[str]:
        """The first token must hold one of these runs of letters. Empty if they aren't known."""
        first = self.slots[0]
        keys = first.pieces[:1] if isinstance(first, Pattern) else first
        letters = [found[1] for key in keys if (found := _FIRST_LETTERS.match(key))]
        return letters if len(letters) == len(keys) else []


def _fills(token: Token, slot: Slot) -> bool:
    _, _, key, kind = token
    if isinstance(slot, Pattern):
        return kind not in NOT_MATCHED and slot.regex.fullmatch(key) is not None
    return key in slot


def every_token(text: str) -> list[Token]:
    """The tokens that the index holds for a post."""
    return [token for chunk in _CHUNK.finditer(text) for token in _tokens_of(chunk)]


def _tokens_of(chunk: re.Match[str]) -> list[Token]:
    first = chunk.start()
    return [(first + start, first + end, key, kind) for start, end, key, kind in tokenize_chunk(chunk[0])]


def _chunks(text: str) -> list[str]:
    """Quotation marks around the whole are the way that other search engines ask for a phrase."""
    text = _SURROGATE.sub("\ufffd", text).strip()
    if len(text) > 2 and text[0] in '"“' and text[-1] in '"”':
        text = text[1:-1]
    return text.split()


def _keys(chunk: str) -> list[Slot]:
    return [(key,) for _, _, key, _ in tokenize_chunk(chunk)]
