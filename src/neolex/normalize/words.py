"""Text as words that know their readings. Each distinct chunk is tokenized once, and each key looked up once."""

from __future__ import annotations

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple, Protocol

import numpy as np
from msgspec import Struct

from neolex.english.wordlists import wordlists
from neolex.meanings.reading import Reading
from neolex.ngrams.model import END, NOTHING
from neolex.normalize.choices import Choice, Chooser
from neolex.normalize.joining import fingerprint
from neolex.text import language
from neolex.text.case import LOWER, case_of
from neolex.text.tokens import ALNUM, BREAK, CODE, HYPHENATED, NUMBER, PUNCT, WORD, tokenize_chunk

FREE, ATTACHED, FIXED = range(3)
"""How a word sits in its chunk: between ordinary punctuation, as in "(b)" or "4/5", or never to be changed."""

EDITABLE = (WORD, ALNUM, NUMBER, CODE, HYPHENATED)
STOPS = (".", "!", "?")

_REMEMBERED = 1_200_000  # chunks and their words together; about 200 MB
_CHAT = 0.8  # the chance of being informal from which a word marks its post as casual
_CODE_BEFORE = re.compile(r"(?:[=\\$#@]|[^\W_]\.)\Z")
_CODE_AFTER = re.compile(r"[=\\@]|\((?!\s*\Z)|\.[^\W_]")
_FREE_BEFORE = re.compile(r"""(?:[,!?…"“‘*]|^\(|\.\.|[^\x00-\u25ff])\Z""")
_FREE_AFTER = re.compile(r"""[,.!?…"”*;]|[^\x00-\u25ff]""")
_SPACE = re.compile(r"\s")
_SOUNDED_DIGIT = re.compile(r"(?=(?:\d?[a-z]){3})[a-z]*[1248][a-z]*")


class Readings(Protocol):
    def __call__(self, keys: list[str], infer: bool = True) -> Sequence[Reading | None]:
        """Without `infer`, only what is stored: None for a word that would have to be worked out."""


Guess = Callable[[list[str]], Sequence[Reading | None]]
Scored = Callable[[str, Sequence[str]], dict[str, np.ndarray]]
"""The paper's three scores for a word's candidates, and for the further texts given."""


class Lexeme(Struct, eq=False, gc=False):
    """What is known of a key, wherever it stands."""

    key: str
    type: int
    ids: tuple[int, ...]
    vote: int  # on its post's language
    fingerprint: tuple[int, int]
    reading: Reading | None = None
    choice: Choice | None = None
    unseen: bool = False  # has no stored reading, and none has been inferred yet
    casual: float = 0.0  # how far it marks its post as casual


class Word(Struct, eq=False, gc=False):
    """A token of a chunk, with offsets into that chunk."""

    lexeme: Lexeme
    key: str
    start: int
    end: int
    case: int
    hold: int
    casual: float


class Running(NamedTuple):
    """A text's words in order, as arrays."""

    numbers: np.ndarray  # in `Words.known`
    offsets: np.ndarray  # of their chunks
    open: np.ndarray  # whether each may need a decision
    votes: np.ndarray
    residues: np.ndarray
    factors: np.ndarray


class Words:
    def __init__(self, readings: Readings, chooser: Chooser, guess: Guess) -> None:
        self._readings, self._chooser, self._guess = readings, chooser, guess
        self._forget()

    def _forget(self) -> None:
        self.known: list[Word] = []  # chunk after chunk's
        self._lexemes: dict[str, Lexeme] = {}
        self._numbers: dict[str, int] = defaultdict(count().__next__)  # of chunks, in the order met
        self._chunk_rows = array("i")  # for each, its first word, how many it has, and how far on the next one starts
        self._word_rows = array("i")  # for each known word, the last four fields of `Running`

    def read(self, masked: str) -> Running:
        if len(self._numbers) + len(self.known) > _REMEMBERED:
            self._forget()
        chunks = masked.replace("\n", " \n ").split(" ")
        numbers = np.fromiter(map(self._numbers.__getitem__, chunks), np.int64, len(chunks))
        if new := len(self._numbers) - len(self._chunk_rows) // 3:
            self._learn(list(islice(reversed(self._numbers), new))[::-1])
        firsts, sizes, steps = _rows(self._chunk_rows, 3, numbers)
        words = (firsts + sizes - sizes.cumsum()).repeat(sizes)
        words += np.arange(len(words))
        return Running(words, (steps.cumsum() - steps).repeat(sizes), *_rows(self._word_rows, 4, words))

    def _learn(self, chunks: list[str]) -> None:
        tokenized, lexemes = list(map(tokenize_chunk, chunks)), self._lexemes
        self._add({key: kind for tokens in tokenized for _, _, key, kind in tokens if key not in lexemes})
        words: list[Word] = []
        chunk_rows, word_rows, known = list[int](), list[int](), len(self.known)
        for chunk, tokens in zip(chunks, tokenized, strict=True):
            size, cased = len(chunk), not chunk.islower()
            chunk_rows += known + len(words), len(tokens), 0 if chunk == "\n" else size + 1  # its spaces are our own
            for start, end, key, kind in tokens:
                lexeme = lexemes[key]
                case = case_of(chunk[start:end]) if cased else LOWER
                hold = FREE if kind in EDITABLE else FIXED
                if hold == FREE and end - start < size:
                    hold = _hold(chunk[max(start - 2, 0) : start], chunk[end : end + 2], end - start == 1)
                casual = 1.0 if key == "i" and case == LOWER else lexeme.casual
                words.append(Word(lexeme, key, start, end, case, hold, casual))
                word_rows += hold != FIXED and (lexeme.unseen or lexeme.choice is not None), lexeme.vote
                word_rows += lexeme.fingerprint
        self._word_rows[4 * known :] = array("i", word_rows)  # in this order, an interruption spoils nothing
        self.known += words
        self._chunk_rows.fromlist(chunk_rows)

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
            lexeme = Lexeme(key, kind, ids, vote if kind == WORD else language.NO_VOTE, fingerprint(key), reading)
            if reading is not None:
                lexeme.choice, lexeme.casual = chooser.choice(key, reading), _casual(reading)
            elif not chooser.as_published and key.isascii():
                lexeme.unseen = not is_standard(key) if kind == WORD else bool(_SOUNDED_DIGIT.fullmatch(key))
            self._lexemes[key] = lexeme


def _rows(table: array[int], width: int, rows: np.ndarray) -> np.ndarray:
    """These rows of a flat table, as columns."""
    return np.frombuffer(table, np.int32).reshape(-1, width).take(rows, axis=0).T


def _casual(reading: Reading) -> float:
    """Chat spellings mark a post as casual. Jargon and typos don't: careful writers have them too."""
    if reading.ambiguous or reading.informal < _CHAT or reading.category == "typo":
        return 0.0
    kind = reading.meanings[0].kind if reading.meanings else None
    return 1.0 if kind == "respelling" else 0.5 if reading.stay or kind == "initialism" else 0.0


@lru_cache(1 << 12)
def _hold(before: str, after: str, letter: bool) -> int:
    """By the two characters on either side, and whether the word is a single letter or digit."""
    before, after = _SPACE.split(before)[-1], _SPACE.split(after)[0]
    if _CODE_BEFORE.search(before) or _CODE_AFTER.match(after):
        return FIXED
    if letter and before[-1:] in ('"', "“") and after[:1] in ('"', "”"):  # a letter that is mentioned
        return ATTACHED
    closes = not after or _FREE_AFTER.match(after) or after[0] == ")" and not letter
    return FREE if closes and (not before or _FREE_BEFORE.search(before)) else ATTACHED
