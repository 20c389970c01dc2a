"""Text as words that know their readings. Each distinct chunk is tokenized once, and each key looked up once."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Protocol

import numpy as np

from neolex.meanings.reading import Reading
from neolex.ngrams.model import END, NOTHING
from neolex.normalize.choices import Choice, Chooser
from neolex.text import language
from neolex.text.case import LOWER, case_of
from neolex.text.tokens import ALNUM, BREAK, CODE, HYPHENATED, NUMBER, PUNCT, WORD, tokenize_chunk
from neolex.text.wordlists import wordlists

FREE, ATTACHED, FIXED = range(3)
"""How a word sits in its chunk: between ordinary punctuation, as in "(b)" or "4/5", or never to be changed."""

EDITABLE = (WORD, ALNUM, NUMBER, CODE, HYPHENATED)
STOPS = (".", "!", "?")

_LINE_BREAK = "\0"  # stands for a line break among chunks, since splitting on whitespace would lose it
_CHUNKS_REMEMBERED = 500_000  # about 200 MB
_CHAT = 0.8  # the chance of being informal from which a word marks its post as casual
_CODE_BEFORE = re.compile(r"(?:[=\\$#@]|[^\W_]\.)\Z")
_CODE_AFTER = re.compile(r"[=\\@]|\((?!\s*\Z)|\.[^\W_]")
_FREE_BEFORE = re.compile(r"""(?:[,!?…"“‘*]|^\(|\.\.|[^\x00-\u25ff])\Z""")
_FREE_AFTER = re.compile(r"""[,.!?…"”*;]|[^\x00-\u25ff]""")
_SOUNDED_DIGIT = re.compile(r"(?=(?:\d?[a-z]){3})[a-z]*[1248][a-z]*")


class Readings(Protocol):
    def __call__(self, keys: list[str], infer: bool = True) -> Sequence[Reading | None]:
        """Without `infer`, only what is stored: None for a word that would have to be worked out."""


Guess = Callable[[list[str]], Sequence[Reading | None]]
Scored = Callable[[str, Sequence[str]], dict[str, np.ndarray]]
"""The paper's three scores for a word's candidates, and for the further texts given."""


@dataclass(slots=True, eq=False)
class Lexeme:
    """What is known of a key, wherever it stands."""

    key: str
    type: int
    ids: tuple[int, ...]
    vote: int  # on its post's language
    reading: Reading | None = None
    choice: Choice | None = None
    unseen: bool = False  # has no stored reading, and none has been inferred yet
    casual: float = 0.0  # how far it marks its post as casual


@dataclass(slots=True, eq=False)
class Word:
    """A token of a chunk, with offsets into that chunk."""

    lexeme: Lexeme
    key: str
    start: int
    end: int
    case: int
    hold: int
    open: bool  # may need a decision
    casual: float


_NEW_LINE = Word(Lexeme("\n", BREAK, (END,), language.NO_VOTE), "\n", 0, 0, LOWER, FIXED, False, 0.0)


def split(masked: str) -> list[str]:
    return masked.replace("\n", f" {_LINE_BREAK} ").split()


def offsets(masked: str, chunks: Iterable[str]) -> list[int]:
    """Where each chunk starts."""
    starts, at, find = [], 0, masked.replace("\n", _LINE_BREAK).find
    for chunk in chunks:
        at = find(chunk, at)
        starts.append(at)
        at += len(chunk)
    return starts


class Words:
    def __init__(self, readings: Readings, chooser: Chooser, guess: Guess) -> None:
        self._readings, self._chooser, self._guess = readings, chooser, guess
        self._chunks: dict[str, tuple[Word, ...]] = {_LINE_BREAK: (_NEW_LINE,)}
        self._lexemes: dict[str, Lexeme] = {}
        self.of: Callable[[str], tuple[Word, ...]] = self._chunks.__getitem__
        """The words of a chunk in the last call to `learn`."""

    def learn(self, posts: Iterable[Sequence[str]]) -> None:
        """Make ready every chunk of these posts."""
        if len(self._chunks) > _CHUNKS_REMEMBERED:
            self._lexemes.clear()
            self._chunks.clear()
            self._chunks[_LINE_BREAK] = (_NEW_LINE,)
        known, lexemes = self._chunks, self._lexemes
        new = {chunk: tokenize_chunk(chunk) for chunk in set(chain.from_iterable(posts)).difference(known)}
        self._add({key: kind for tokens in new.values() for _, _, key, kind in tokens if key not in lexemes})
        for chunk, tokens in new.items():
            words, cased = [], not chunk.islower()
            for start, end, key, kind in tokens:
                lexeme = lexemes[key]
                case = case_of(chunk[start:end]) if cased else LOWER
                hold = FREE if kind in EDITABLE else FIXED
                if hold == FREE and end - start < len(chunk):
                    hold = _hold(chunk[max(start - 2, 0) : start], chunk[end : end + 2], end - start == 1)
                is_open = hold != FIXED and (lexeme.unseen or lexeme.choice is not None)
                casual = 1.0 if key == "i" and case == LOWER else lexeme.casual
                words.append(Word(lexeme, key, start, end, case, hold, is_open, casual))
            known[chunk] = tuple(words)

    def lexeme(self, key: str) -> Lexeme:
        """For a key that no chunk holds, such as an expression of several words."""
        if key not in self._lexemes:
            self._add({key: HYPHENATED})
        return self._lexemes[key]

    def infer(self, lexemes: Collection[Lexeme]) -> None:
        """Work out readings for unseen words."""
        ordered = sorted(lexemes, key=lambda lexeme: lexeme.key)
        readings = self._guess([lexeme.key for lexeme in ordered]) if ordered else []
        for lexeme, reading in zip(ordered, readings, strict=True):
            if reading is not None:
                lexeme.reading, lexeme.choice = reading, self._chooser.choice(lexeme.key, reading, seen=False)

    def _add(self, types: dict[str, int]) -> None:
        if not types:
            return
        keys, chooser, is_standard = sorted(types), self._chooser, wordlists().is_standard
        editable = [key for key in keys if types[key] in EDITABLE]
        readings = dict(zip(editable, self._readings(editable, infer=False), strict=True))
        for key, vote in zip(keys, language.votes(keys).tolist(), strict=True):
            kind, reading = types[key], readings.get(key)
            ids: tuple[int, ...] = (chooser.id(key),) if kind in EDITABLE or kind == PUNCT else (NOTHING,)
            if key in STOPS or kind == BREAK:
                ids = (*ids[: kind != BREAK], END)
            lexeme = self._lexemes[key] = Lexeme(key, kind, ids, vote if kind == WORD else language.NO_VOTE, reading)
            if reading is not None:
                lexeme.choice, lexeme.casual = chooser.choice(key, reading), _casual(reading)
            elif not chooser.as_published and key.isascii():
                lexeme.unseen = not is_standard(key) if kind == WORD else bool(_SOUNDED_DIGIT.fullmatch(key))


def _casual(reading: Reading) -> float:
    """Chat spellings mark a post as casual. Jargon and typos don't: careful writers have them too."""
    if reading.ambiguous or reading.informal < _CHAT or reading.category == "typo":
        return 0.0
    kind = reading.meanings[0].kind if reading.meanings else None
    return 1.0 if kind == "respelling" else 0.5 if reading.stay or kind == "initialism" else 0.0


@lru_cache(1 << 12)
def _hold(before: str, after: str, letter: bool) -> int:
    """By the two characters on either side, and whether the word is a single letter or digit."""
    if _CODE_BEFORE.search(before) or _CODE_AFTER.match(after):
        return FIXED
    if letter and before[-1:] in ('"', "“") and after[:1] in ('"', "”"):  # a letter that is mentioned
        return ATTACHED
    closes = not after or _FREE_AFTER.match(after) or after[0] == ")" and not letter
    return FREE if closes and (not before or _FREE_BEFORE.search(before)) else ATTACHED
