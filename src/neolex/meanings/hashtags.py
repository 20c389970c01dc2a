"""Splitting a hashtag into words, by the language model, general frequencies, names and the writer's capitals.

A split's score is a weighted sum of signals: those of each word, of each pair of neighbours, and of each place where it
cuts. scripts/measure_hashtags.py fits the weights, so that a split's share is the chance that it is right.
"""

from __future__ import annotations

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from neolex.english.wordlists import wordlists
from neolex.labels import Kind
from neolex.learning.forests import softmax
from neolex.meanings.meaning import Meaning
from neolex.ngrams.model import END, NOTHING, START, LanguageModel
from neolex.ngrams.walker import Walker
from neolex.spelling.letters import surprise_as_unlisted
from neolex.spelling.speller import speller
from neolex.spelling.splitting import Split, best_splits

WEIGHTS = Path(__file__).parent / "data" / "hashtags.json"

Signals = dict[str, float]

_COMMON = {1: 7.0, 2: 5.5, 3: 4.0}  # the Zipf frequency, for each length, below which a word is a scrap
_ESTABLISHED = 3.3  # the Zipf frequency from which a word with a capital inside it is one word, as YouTube is
_TAKES_S = 2.5  # the Zipf frequency from which a word's plural or possessive is to be expected
_CEILING = 0.98  # the right split may be none of those found
_NUMERAL = re.compile(r"\d+(?:st|nd|rd|th|s)?")
_SHORT_CODE = re.compile(r"[a-z]{1,2}\d{1,4}|\d[a-z]")  # g20, n97, 3d
_BEAM = 5
_LONGEST = 80  # letters
_WORTH_SHOWING = 0.03
_REMEMBERED = 1 << 16

# What the writer's capitals say of a place between two characters. The first pattern that matches there holds.
_MARKS = {
    "after_prefix": re.compile(r"(?<=\b[a-z])(?=[A-Z][a-z])|(?<=Mc)(?=[A-Z])"),  # i|Phone, Mc|Kinney
    "at_capital": re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=\d)(?=[A-Z][a-z])"),
    "at_last_capital": re.compile(r"(?<=[A-Z])(?=[A-Z][a-z])(?![A-Z]s\b)"),  # NBA|Finals, but not DV|Ds
    "after_capitals": re.compile(r"(?<=[A-Z]{2})(?=[a-z]{2})"),  # SEO|advice
    "in_capitals": re.compile(r"(?<=[A-Z])(?=[A-Za-z])"),
    "in_long_run": re.compile(r"(?<=[a-z]{5})(?=[a-z]{2})|(?<=[a-z])(?=[a-z]{7})"),  # not every word is marked
    "in_short_run": re.compile(r"(?<=[a-z])(?=[a-z])"),
}
_STARTS = ("underscore", "at_capital", "at_last_capital")
_INNER_CAPITAL = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]")


class HashtagSplitter:
    def __init__(self, model: LanguageModel, weights: Mapping[str, float] | None = None) -> None:
        self._model, self._walker = model, Walker(model)
        self._weights = defaultdict(float, weights or _shipped_weights())
        self._word_score = lru_cache(_REMEMBERED)(self._scored_word)

    def meanings(self, tag: str, spellings: Iterable[str] = ()) -> list[Meaning]:
        """The likeliest splits, among which the whole tag may be. `spellings` are the tag as writers typed it."""
        written = _as_written(tag.removeprefix("#"), spellings)
        if not (splits := self.splits(written)):
            return []
        shares = softmax(np.array([score for score, _ in splits])).tolist()
        return [
            Meaning(" ".join(words), round(share * _CEILING, 3), Kind.COMPOUND.value, _evidence(words, written))
            for (_, words), share in zip(splits, shares, strict=True)
            if share >= _WORTH_SHOWING
        ]

    def splits(self, written: str, most: int = _BEAM) -> list[Split]:
        """Of a tag without its #, best first."""
        body = written.lower().replace("_", "")
        if not 0 < len(body) <= _LONGEST:
            return []
        marks = _marks(written)

        @cache
        def in_place(start: int, end: int) -> tuple[str, float]:
            word, score = self._word_score(body[start:end])
            score += self._score(_of_place(word, marks, start, end))
            return word, score + (self._score(self._of_pair(word, "")) if end == len(body) else 0.0)

        def read_part(start: int, end: int, before: str) -> tuple[str, float] | None:
            if body[end - 1].isdigit() and body[end : end + 1].isdigit() and marks[end] != "underscore":
                return None
            if "underscore" in marks[start + 1 : end]:
                return None
            word, score = in_place(start, end)
            return word, score + self._score(self._of_pair(before, word))

        return best_splits(len(body), read_part, most)

    def signals(self, written: str, parts: Sequence[str]) -> Signals:
        """Those of one split, whose score in `splits` is their weighted sum."""
        parts, marks = [part.replace("'", "") for part in parts], _marks(written)
        words = [_spelt(part) for part in parts]
        places = pairwise([0, *accumulate(map(len, parts))])
        total: Signals = defaultdict(float)
        for signals in (
            *map(self._of_word, words),
            *(_of_place(word, marks, *place) for word, place in zip(words, places, strict=True)),
            *(self._of_pair(*pair) for pair in pairwise(["", *words, ""])),
        ):
            for name, value in signals.items():
                total[name] += value
        return total

    def _score(self, signals: Signals) -> float:
        return sum([self._weights[name] * value for name, value in signals.items()]) if signals else 0.0

    def _scored_word(self, part: str) -> tuple[str, float]:
        word = _spelt(part)
        return word, self._score(self._of_word(word))

    def _of_word(self, word: str) -> Signals:
        lists, size = wordlists(), len(word.replace("'", ""))
        if _NUMERAL.fullmatch(word):
            return {"number": 1, "number_with_ending": not word.isdigit()}
        if not word.replace("'", "").isalpha():
            return {"code": 1, "code_characters": size, "short_code": bool(_SHORT_CODE.fullmatch(word))}
        zipf = lists.zipf(word)
        if (number := self._model.index.get(word)) is not None:
            zipf = max(zipf, 9 + float(self._model.frequencies[number]) / math.log(10))
        if not zipf:
            return {
                "unknown": 1,
                "unknown_short": size <= 3,
                "unknown_letters": size,
                "unknown_surprise": surprise_as_unlisted(word),
                "unknown_with_s": size > 4 and word.endswith("s") and lists.zipf(word[:-1]) > _TAKES_S,
            }
        signals = {"known": 1, "known_letters": size, "log_probability": (zipf - 9) * math.log(10)}
        if size in _COMMON:
            signals[f"{'scrap' if zipf < _COMMON[size] else 'common'}_of_{size}"] = 1
        elif size > 6 and word not in lists.standard and not lists.name_level(word):
            signals["long_unlisted"] = 1  # often a hashtag itself
        return signals

    def _of_pair(self, before: str, word: str) -> Signals:
        """How much likelier the word is after this one than anywhere. An empty word is the tag's start or end."""
        first = self._model.index.get(before) if before else START
        second = self._model.index.get(word) if word else END
        if first is None or second is None:
            is_scrap = first is None and 0 < len(word) <= 2 or second is None and 0 < len(before) <= 2
            return {"scrap_beside_rare_word": 1} if is_scrap else {}
        gain = self._walker.walk((first, NOTHING), [second])[0] - self._walker.alone([second])
        return {"opening" if not before else "closing" if not word else "following": gain}


@cache
def _shipped_weights() -> dict[str, float]:
    return json.loads(WEIGHTS.read_bytes())


def _spelt(part: str) -> str:
    """The word that these letters spell, which may have an apostrophe."""
    return part if part in wordlists().standard else speller().contraction(part) or part


def _of_place(word: str, marks: Sequence[str], start: int, end: int) -> Signals:
    signals: Signals = {} if marks[start] in ("", "underscore") else {marks[start]: 1}
    if end - start == len(marks):
        signals["whole_dictionary_word" if word in wordlists().standard else "whole"] = 1
    if "at_capital" in marks[start + 1 : end] and wordlists().zipf(word) >= _ESTABLISHED:
        signals["established_with_capital"] = 1
    return signals


def _as_written(body: str, spellings: Iterable[str]) -> str:
    """The commonest spelling that has a capital inside it, or else the key."""
    bodies = (spelling.strip().removeprefix("#") for spelling in spellings)
    marked = Counter(written for written in bodies if written.lower() == body and _INNER_CAPITAL.search(written))
    return next((written for written, _ in marked.most_common() if len(written) == len(body)), body)


def _marks(written: str) -> list[str]:
    """For each character but the underscores, what the writer's marks say of a cut before it.

    >>> _marks("NBAFinals")[3], _marks("SEOadvice")[3], _marks("go_team")[2], _marks("goteam")[2]
    ('at_last_capital', 'after_capitals', 'underscore', '')
    """
    marks: list[str] = []
    for run in filter(None, written.split("_")):
        marks.append("underscore" if marks else "")
        patterns = _MARKS if _INNER_CAPITAL.search(run) else {}
        marks += [next((n for n, found in patterns.items() if found.match(run, at)), "") for at in range(1, len(run))]
    return marks


def _evidence(words: tuple[str, ...], written: str) -> tuple[str, ...]:
    if len(words) == 1:
        return ("one word, without its #",)
    starts = set(accumulate(len(word.replace("'", "")) for word in words))
    marked = {place for place, mark in enumerate(_marks(written)) if mark in _STARTS}
    split = f"splits into {' + '.join(words)}"
    return (split, "the writer marks where the words start") if marked and marked <= starts else (split,)
