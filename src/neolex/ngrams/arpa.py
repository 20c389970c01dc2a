"""ARPA files, the text form of backoff models that KenLM and SRILM share."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from neolex.errors import InputError
from neolex.ngrams.model import NEVER, SPECIAL, LanguageModel, Level
from neolex.tables.files import open_input
from neolex.text.tokens import key_of, type_of

_LN_10 = math.log(10)
_UNLISTED = -8.0  # log10, for <unk> and <num> in a file that has neither
_ROWS_AT_ONCE = 100_000
_SECTION = re.compile(r"\\(\d+)-grams:")
_FIELD = re.compile(r"[^ \t\r\n]+")


def write_arpa(model: LanguageModel, file: IO[str]) -> None:
    levels = (model.unigrams, model.bigrams, model.trigrams)
    file.write("\\data\\\n" + "".join(f"ngram {n}={len(level.keys)}\n" for n, level in enumerate(levels, 1)))
    words = np.array(model.words, object)
    for level, ids in zip(levels, [(model.unigrams.keys,), model.bigram_ids(), model.trigram_ids()], strict=True):
        file.write(f"\n\\{len(ids)}-grams:\n")
        has_backoffs = len(ids) < 3
        line = "%.6f\t" + " ".join(["%s"] * len(ids)) + ("\t%.6f\n" if has_backoffs else "\n")
        for start in range(0, len(level.keys), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            columns = [_in_base_10(level.logprobs[rows]), *(words[column[rows]] for column in ids)]
            if has_backoffs:
                columns.append(_in_base_10(level.backoffs[rows]))
            file.writelines(line % row for row in zip(*columns, strict=True))
    file.write("\n\\end\\\n")


def _in_base_10(logs: np.ndarray) -> list[float]:
    return (logs.astype(np.float64) / _LN_10).tolist()


def read_arpa(path: str | Path) -> LanguageModel:
    """The file's first three orders. Of n-grams that differ only in letter case, the likeliest stands for all."""
    index = {word: number for number, word in enumerate(SPECIAL)}
    ids = {order: array("q") for order in (1, 2, 3)}
    values = {order: array("d") for order in (1, 2, 3)}
    numbers: dict[str, int] = {}
    for line, words, logprob, backoff in _entries(path):
        if len(words) == 1:
            numbers[words[0]] = index.setdefault(_key(words[0]), len(index))
        try:
            ids[len(words)].extend([numbers[word] for word in words])
        except KeyError as error:
            raise InputError(f"{error.args[0]!r} is not among the 1-grams", path, line) from None
        values[len(words)].extend((logprob, backoff))
    for number in set(range(len(SPECIAL))) - set(ids[1]):
        ids[1].append(number)
        values[1].extend((_UNLISTED, 0))

    levels: list[Level] = []
    for order in ids:
        columns = np.array(ids[order], np.int64).reshape(-1, order).T
        keys = columns[0]
        for below, column in zip(levels, columns[1:], strict=True):
            keys = below.find(keys) * len(index) + column  # negative if the file lacks the context
        logprobs, backoffs = np.maximum(np.array(values[order]).reshape(-1, 2).T * _LN_10, NEVER).astype(np.float32)
        rows = np.lexsort((-logprobs, keys))
        rows = rows[keys[rows] >= 0]
        rows = rows[np.diff(keys[rows], prepend=-1) > 0]
        levels.append(Level(keys[rows], logprobs[rows], backoffs[rows] if order < 3 else np.empty(0, np.float32)))
    return LanguageModel(list(index), levels[0].logprobs, *levels)


def _key(word: str) -> str:
    """The tokenizer doesn't change a symbol's case, and some, such as Ⓜ, have one."""
    key = key_of(word)
    return word if key != word and type_of(word) is not None else key


def _entries(path: str | Path) -> Iterator[tuple[int, list[str], float, float]]:
    order = 0
    with open_input(path) as file:
        for line, text in enumerate(file, 1):
            if text.startswith("\\"):
                section = _SECTION.match(text)
                order = int(section[1]) if section else order
                if order > 3 or (order and text.startswith("\\end\\")):
                    return
            elif order and (fields := _FIELD.findall(text)):
                try:
                    logprob, backoff, *_ = map(float, [fields[0], *fields[order + 1 :], 0])
                except ValueError:
                    logprob = backoff = math.nan
                if not order < len(fields) <= order + 2 or not (logprob <= 0 and backoff < math.inf):
                    cause = f"expected a log probability, {order} word(s) and perhaps a backoff weight"
                    raise InputError(cause, path, line)
                yield line, fields[1 : order + 1], logprob, backoff
    cause = "the ARPA file stops before \\end\\; it may be cut short" if order else "not an ARPA file: no \\1-grams:"
    raise InputError(cause, path)
