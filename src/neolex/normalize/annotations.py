"""Text with its right normalization: MultiLexNorm files, and pairs of words or sentences."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from neolex.english.wordlists import wordlists
from neolex.errors import InputError
from neolex.tables import read_pairs
from neolex.tables.files import open_input
from neolex.text.tokens import BREAK, PUNCT, WORDLIKE, Token, key_of, tokenize

_RAW = "raw|original|source|input|informal|word|text|from|noisy|slang|term|abbreviation|acronym|before"
_NORMAL = (
    "normal|normalized|normalised|normalization|norm|target|output|standard|replacement|meaning|to|gold|clean"
    "|formal|expansion|definition|translation|after"
)
_TABLES = {".csv", ".xlsx", ".json", ".jsonl"}
_UNCHANGED_IN_POSTS = 0.3  # a file of tokens leaves at least this share alone; a list of word pairs doesn't
_LONGEST_EXPANSION = 8  # words
_LONGEST_REWRITE = 40  # words in a row with nothing in common: a rewrite, which teaches nothing about single words


class Row(NamedTuple):
    """A span of the text and what it should be. If that is empty, the row before took it in."""

    start: int
    end: int
    normal: str


@dataclass(frozen=True)
class Annotated:
    text: str
    rows: tuple[Row, ...]
    in_context: bool = True  # False for an entry of a word list


def read_annotations(source: Any) -> list[Annotated]:
    """From a path, a mapping or a two-column data frame, or an iterable of paths, (raw, normal) pairs or rows."""
    if isinstance(source, str | os.PathLike):
        source = [source]
    elif hasattr(source, "columns"):
        source = zip(*(source[column] for column in source.columns), strict=True)
    elif isinstance(source, Mapping):
        source = source.items()
    elif not isinstance(source, Iterable):
        raise InputError(f"give annotated files or (raw, normal) pairs, not {type(source).__name__}")
    found: list[Annotated] = []
    for number, item in enumerate(source, 1):
        if isinstance(item, str | os.PathLike):
            found += _read_file(item)
        elif isinstance(item, Annotated):
            found.append(item)
        else:
            found.append(_from_pair(item, number))
    if not any(annotated.rows for annotated in found):
        raise InputError("there are no pairs; give a MultiLexNorm file, or two columns of raw and normal text")
    return found


def _from_pair(pair: Any, number: int) -> Annotated:
    sides = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, Mapping) else []
    if len(sides) == 2 and all(isinstance(side, str) for side in sides):
        return _aligned(*sides)
    are_tokens = all(isinstance(side, list | tuple) and all(isinstance(t, str) for t in side) for side in sides)
    if len(sides) == 2 and are_tokens and len(sides[0]) == len(sides[1]):
        return _from_tokens(zip(*sides, strict=True))
    raise InputError(f"pair {number} is {pair!r:.60}; give two strings, or two lists of tokens of one length")


def _read_file(path: str | os.PathLike[str]) -> list[Annotated]:
    suffixes = set(Path(str(path).lower()).suffixes)
    if suffixes.isdisjoint(_TABLES):
        with open_input(path) as file:
            lines = [line.rstrip("\r\n").split("\t") for line in file]
        if ".norm" in suffixes or _look_like_tokens(lines):
            return _multilexnorm(lines, path)
    pairs = read_pairs(path, _RAW, _NORMAL, _look_swapped)
    found = [_aligned(raw, normal) for raw, normal in pairs if raw and normal]
    if not found:
        raise InputError("there are no pairs; give a MultiLexNorm file, or two columns of raw and normal text", path)
    return found


def _look_like_tokens(lines: list[list[str]]) -> bool:
    """Whether these are the lines of a MultiLexNorm file, which has its raw column first."""
    filled = [cells for cells in lines if any(map(str.strip, cells))]
    pairs = [(cells[0], cells[1]) for cells in filled if len(cells) > 1]
    unchanged = sum(raw == normal and " " not in raw for raw, normal in pairs)
    return bool(filled) and unchanged >= _UNCHANGED_IN_POSTS * len(filled) and not _look_swapped(pairs)


def _look_swapped(pairs: list[tuple[str, str]]) -> bool:
    """Whether most of the pairs that differ would make standard text less standard."""
    changed = [(raw, normal) for raw, normal in pairs if raw != normal]
    return 2 * sum(_unknown_words(normal) > _unknown_words(raw) for raw, normal in changed) > len(changed)


def _unknown_words(text: str) -> int:
    """Capitalized words aren't counted, since names are in no dictionary."""
    words = (token for token in tokenize(text) if token.type in WORDLIKE)
    return sum(not text[word.start : word.end].istitle() and not wordlists().is_standard(word.key) for word in words)


def _multilexnorm(lines: list[list[str]], path: object) -> list[Annotated]:
    for number, cells in enumerate(lines, 1):
        if any(map(str.strip, cells[2:])) or not cells[0].strip() and any(map(str.strip, cells)):
            raise InputError("expected a token, a tab and its normal form", path, number)
    if not any(len(cells) > 1 and cells[1].strip() for cells in lines):
        raise InputError("there is no second column; each line needs a token, a tab and its normal form", path)
    return [
        _from_tokens((cells[0].strip(), "".join(cells[1:]).strip()) for cells in post)
        for filled, post in groupby(lines, lambda cells: bool(cells[0].strip()))
        if filled
    ]


def _from_tokens(tokens: Iterable[tuple[str, str]]) -> Annotated:
    raws, rows, at = [], [], 0
    for raw, normal in tokens:
        raws.append(raw)
        rows.append(Row(at, at + len(raw), normal))
        at += len(raw) + 1
    return Annotated(" ".join(raws), tuple(rows))


def _aligned(raw: str, normal: str) -> Annotated:
    """Find which words became which. Changes of punctuation, and words only added or dropped, are ignored."""
    left, right = ([token for token in tokenize(text) if token.type not in (PUNCT, BREAK)] for text in (raw, normal))
    if len(left) == 1 and right or len(left) == 2 and len(right) == 1:
        word, *rest = left
        rows = [Row(word.start, word.end, normal[right[0].start : right[-1].end])]
        return Annotated(raw, (*rows, *(Row(token.start, token.end, "") for token in rest)), in_context=False)
    normals = [raw[token.start : token.end] for token in left]
    steps = Levenshtein.opcodes([token.key for token in left], [token.key for token in right])
    for same, run in groupby(steps, lambda step: step.tag == "equal"):
        block = list(run)
        first, stop = block[0].src_start, block[-1].src_end
        targets = right[block[0].dest_start : block[-1].dest_end]
        if not same and targets and 0 < stop - first <= _LONGEST_REWRITE >= len(targets):
            for at, share in enumerate(_shares(left[first:stop], targets), first):
                merged = at > first and key_of(normals[at - 1]).replace("'", "").endswith(left[at].key)
                normals[at] = normal[share[0].start : share[-1].end] if share else "" if merged else normals[at]
    return Annotated(raw, tuple(Row(t.start, t.end, text) for t, text in zip(left, normals, strict=True)))


def _shares(raws: Sequence[Token], normals: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Deal the normal words out to the raw ones, in order, so that the spellings are most alike."""
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, (0,))}
    for raw in raws:
        reached: dict[int, tuple[float, tuple[int, ...]]] = {}
        for start, (score, cuts) in best.items():
            for stop in range(start, min(start + _LONGEST_EXPANSION, len(normals)) + 1):
                total = score + _likeness(raw.key, [token.key for token in normals[start:stop]])
                if stop not in reached or total >= reached[stop][0]:
                    reached[stop] = total, (*cuts, stop)
        best = reached
    cuts = best[max(best)][1]
    return (normals[start:stop] for start, stop in zip(cuts, cuts[1:], strict=False))


def _likeness(raw: str, words: list[str]) -> float:
    if not words:
        return 0.0
    joined = "".join(words)
    forms = (joined, "".join(word[0] for word in words))
    return 0.5 + max(Indel.normalized_similarity(raw, form) for form in forms) + 0.2 * (raw[0] == joined[0])
